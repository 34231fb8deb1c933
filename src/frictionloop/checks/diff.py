"""A git diff against the rules, for pre-commit and CI."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from frictionloop.checks.compile import CheckError, compile_check, moment_of
from frictionloop.checks.describe import remedy
from frictionloop.checks.worktree import Worktree
from frictionloop.errors import FrictionError
from frictionloop.git import git, try_git
from frictionloop.kernel.check_engine import Judge, occurrences, selects
from frictionloop.kernel.hook_call import Change
from frictionloop.model import Check, Mode, Rule


class Violation(Struct):
    rule_id: str
    mode: Mode
    rule: str
    path: str  # empty when something is missing from the diff
    line: int
    remedy: str


class Diff:
    """The staged changes, or those since the branch left `base`, or else all that is uncommitted."""

    def __init__(self, checkout: Path, staged: bool = False, base: str = "") -> None:
        if try_git(checkout, "rev-parse", "--git-dir") is None:
            raise FrictionError(f"{checkout} is not a git repository, so it has no diff to check.")
        self.work = work = Worktree(str(checkout), lambda _: {})
        self.is_branch = bool(base)
        work.base = _merge_base(checkout, base) if base else work.head()
        self._range = [work.base, "HEAD"] if base else ["--cached", work.base] if staged else [work.base]
        entries = self._diff("-z", "--name-status", "--no-renames").split("\0")
        self.statuses = dict(zip(entries[1::2], entries[::2], strict=False))
        self._untracked = set() if base or staged else work.files.untracked
        self.statuses |= dict.fromkeys(self._untracked, "A")
        self.to_commit = set(self.statuses) if base else work.files.staged
        work.files.deleted = {path for path, status in self.statuses.items() if status == "D"}
        entries = self._diff("-z", "--name-status", "--diff-filter=R", "-M").split("\0")
        self._renamed_from = dict(zip(entries[2::3], entries[1::3], strict=False))

    def lines(self, path: str) -> tuple[dict[int, str], list[str]]:
        """A file's added lines by number, and its removed ones."""
        if path in self._untracked:
            text = self.work.text(path)
            return {} if "\0" in text else dict(enumerate(text.split("\n"), 1)), []
        added, removed, number = {}, [], 0
        names = [f":(literal){name}" for name in (path, self._renamed_from.get(path, path))]
        for line in self._diff("-U0", "-M", "--inter-hunk-context=0", paths=names).split("\n"):
            if line.startswith("@@"):
                number = max(int(line.split()[2].partition(",")[0]), 1)
            elif number and line.startswith("+"):
                added[number] = line[1:]
                number += 1
            elif number and line.startswith("-"):
                removed.append(line[1:])
        return added, removed

    def holding(self, texts: Sequence[str]) -> set[str]:
        """The changed files that may have gained one of the texts."""
        found = (self._diff("-z", "--name-only", "--no-renames", f"-S{text}").split("\0") for text in texts)
        return {path for paths in found for path in paths if path} | self._untracked

    def _diff(self, *options: str, paths: Sequence[str] = ()) -> str:
        plain = ("--no-color", "--no-ext-diff", "--no-textconv")
        return git(self.work.root, "diff", *plain, *options, *self._range, "--", *paths)


def violations(diff: Diff, rules: Sequence[Rule]) -> list[Violation]:
    found = []
    for rule in rules:
        if rule.check and applies(diff, rule.check):
            try:
                places = _places(diff, rule, rule.check)
            except CheckError as error:
                raise CheckError(f"Rule {rule.id} cannot be checked: {error}") from error
            found += [Violation(rule.id, rule.mode, rule.text, *place, remedy(rule.check)) for place in places]
    return found


def applies(diff: Diff, check: Check) -> bool:
    """A diff shows which files changed, but not which commands ran."""
    if check.kind == "before":
        return not check.commands and (diff.is_branch or moment_of(check) == "commit")
    return check.kind != "command"


def _places(diff: Diff, rule: Rule, check: Check) -> list[tuple[str, int]]:
    guard = compile_check(check, rule.id, rule.document)
    changed = set(diff.statuses) if guard["on"] == "edit" else diff.to_commit
    if guard["when_changed"] and not any(selects(guard["when_changed"], path) for path in changed):
        return []
    guard["when_changed"] = []  # judged above, on the whole diff

    def fires(paths: set[str], change: Change | None = None) -> bool:
        judge = Judge([guard], lambda _: None, "")
        judge.follows_files = False
        if change:
            judge.change(diff.work, change.path, change)
        else:
            judge.moment(diff.work, guard["on"], paths)
        return bool(judge.firings)

    if check.kind == "before":
        return [("", 0)] if fires(changed) else []
    places = []
    for path in sorted(changed & diff.holding(check.texts) if check.texts else changed):
        if check.kind == "path":
            places += [(path, 0)] if fires({path}, Change("edit", path) if guard["on"] == "edit" else None) else []
        elif selects(guard["paths"], path):
            added, removed = diff.lines(path)
            if fires({path}, Change("edit", path, "\n".join(added.values()), "\n".join(removed))):
                numbers = [at for at, line in added.items() if any(occurrences(text, line) for text in check.texts)]
                places += [(path, number) for number in numbers or [0]]
    return places


def _merge_base(checkout: Path, base: str) -> str:
    if not (found := try_git(checkout, "merge-base", "--end-of-options", base, "HEAD")):
        raise FrictionError(
            f"{base} is not a commit that this branch shares history with. In CI, fetch the whole history first."
        )
    return found
