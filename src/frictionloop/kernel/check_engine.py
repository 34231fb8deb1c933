"""The one judge of checks. Hooks, backtests and `fl check` differ only in the worktrees that they give it."""

from frictionloop.kernel import shell_files
from frictionloop.kernel.command_patterns import like, matches
from frictionloop.kernel.git_commands import moment_in, new_worktree, working_folder
from frictionloop.kernel.shell import parse, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, TypedDict

    from frictionloop.kernel.check_work import Work
    from frictionloop.kernel.command_patterns import Pattern
    from frictionloop.kernel.hook_call import Change
    from frictionloop.kernel.shell import Command

    Globs = list[tuple[str, bool]]  # expressions, and whether each includes. The last that matches decides
    # The worktree around an absolute path, and the path within it.
    Locate = Callable[[str], tuple[Work, str] | None]

    class Guard(TypedDict):
        """A check, compiled to plain values."""

        id: str
        everywhere: bool  # a personal rule, which holds in any repository
        kind: str
        on: str
        commands: list[Pattern]
        unless: list[Pattern]
        paths: Globs
        texts: list[str]
        branches: list[str]
        tracked: bool | None
        when_changed: Globs
        proof: str  # names what a `before` check waits for, whichever rule asks


_expressions: "dict[str, Any]" = {}


class Firing:
    """A guard that a call would break, and the command or path that breaks it."""

    def __init__(self, guard: "Guard", subject: str) -> None:
        self.guard = guard
        self.subject = subject


class Judge:
    """Follows one tool call. Give it the call, then read `firings`."""

    def __init__(self, guards: "Sequence[Guard]", locate: "Locate", cwd: str, away: bool = False) -> None:
        """When `away`, the call starts in another repository, and a ban holds only for what it runs in ours."""
        self._away = away
        self.firings: list[Firing] = []  # at most one a guard
        self.chances = 0  # how often a guard's moment came, whether or not it fired
        self._guards, self._locate, self._cwd = guards, locate, cwd
        # The worktree's files cost a run of git, so they are followed only for a guard that looks at them.
        self.follows_files = any(g["when_changed"] or g["kind"] == "before" or g["on"] == "commit" for g in guards)
        self.commits: list[Work] = []  # where the line commits
        self._elsewhere: list[tuple[Work, str]] = []  # folders that the line turns into worktrees of their own
        self._required: list[tuple[Guard, Command, Work, int]] = []  # with the number of edits before each

    def changes(self, changes: "Iterable[Change]") -> None:
        for change in changes:
            if place := self._place("", change.path):
                self.change(*place, change)

    def shell(self, line: str) -> None:
        for command in parse(line):
            folder = working_folder(command)
            work = place[0] if (place := self._place(folder, ".")) else None
            self._shell_changes(command)
            moment = moment_in(command)
            changed: set[str] | None = None
            if work and command.program == "git" and self.follows_files:
                committed = self._stage(work, command, folder)
                changed = committed if moment == "commit" else None
            self._banned(command, work, changed, folder)
            if work:
                if moment:
                    self.moment(work, moment, changed, command)
                if moment == "commit":
                    self.commits.append(work)
                if command.program == "git":
                    work.switch(command)
                if (made := new_worktree(command)) and (inside := self._place(folder, made)) and inside[1]:
                    self._elsewhere.append(inside)
                for guard in self._guards:
                    if guard["kind"] == "before" and any(matches(each, command) for each in guard["commands"]):
                        self._required.append((guard, command, work, len(work.edits)))

    def proofs(self) -> "list[tuple[Guard, Work]]":
        """The `before` checks that are met if the whole line succeeds."""
        return [(g, work) for g, ran, work, at in self._required if ran.decisive and not touches(g, work.edits[at:])]

    def change(self, work: "Work", path: str, change: "Change") -> None:
        for guard in self._guards:
            if guard["on"] != "edit" or not selects(guard["paths"], path):
                continue
            self.chances += 1
            if guard["kind"] == "content":
                old = work.text(path) if change.kind == "write" else change.old
                added = [text for text in guard["texts"] if occurrences(text, change.new) > occurrences(text, old)]
                if added and self._applies(guard, work, None, path):
                    self._fire(guard, f"{added[0]} in {path}")
            elif self._applies(guard, work, None, path):
                self._fire(guard, path)
        if self.follows_files:
            work.edit(path, change)

    def moment(self, work: "Work", moment: str, changed: set[str] | None, command: "Command | None" = None) -> None:
        """A commit of the changed files, a pull request, or the end of a turn."""
        for guard in self._guards:
            if guard["on"] != moment:
                continue
            self.chances += 1
            if changed is None:
                changed = work.files.on_branch if moment == "pr" else work.files.all
            present = sorted(path for path in changed - work.files.deleted if selects(guard["paths"], path))
            if guard["kind"] == "path":
                if barred := [path for path in present if self._applies(guard, work, changed, path)]:
                    self._fire(guard, ", ".join(barred[:5]))
            elif (
                (changed or (command and guard["commands"]))
                and self._applies(guard, work, changed)
                and not (guard["paths"] and present)
                and not (guard["commands"] and self._has_succeeded(guard, work, command))
            ):
                self._fire(guard, " ".join(command.argv) if command else "finishing")

    def in_another_project(self, folder: str, work: "Work | None") -> bool:
        """A folder that cannot be known, or is in no project, is not: a ban still holds there."""
        return bool(work and not work.ours)

    def _banned(self, command: "Command", work: "Work | None", changed: set[str] | None, folder: str) -> None:
        for guard in self._guards:
            if bans(guard, command) and (
                guard["everywhere"] or not self.in_another_project(within(self._cwd, folder or "."), work)
            ):
                conditional = guard["branches"] or guard["when_changed"] or self._away
                if not conditional or (work and self._applies(guard, work, changed)):
                    self._fire(guard, " ".join(word for part in (*command.wrappers, command.argv) for word in part))

    def _shell_changes(self, command: "Command") -> None:
        if not self.follows_files and all(guard["on"] != "edit" for guard in self._guards):
            return
        folder = working_folder(command)

        def is_folder(word: str) -> bool:
            place = self._place(folder, word)
            return bool(place and place[0].is_folder(place[1]))

        for change in shell_files.changes(command, is_folder):
            if place := self._place(folder, change.path):
                work, path = place
                for each in work.expand(path) if change.kind == "delete" or "*" in path else [path]:
                    self.change(work, each, change)

    def _stage(self, work: "Work", command: "Command", folder: str) -> set[str]:
        return work.stage(command, lambda word: place[1] if (place := self._place(folder, word)) else None)

    def _has_succeeded(self, guard: "Guard", work: "Work", command: "Command | None") -> bool:
        for required, ran, where, at in self._required:
            chained = required is guard and where is work and command and ran in command.after
            if chained and not touches(guard, work.edits[at:]):
                return True
        return work.is_proven(guard)

    def _applies(self, guard: "Guard", work: "Work", changed: set[str] | None, path: str = "") -> bool:
        """Whether the guard's conditions hold."""
        if not work.ours and not guard["everywhere"]:
            return False
        if guard["branches"] and not any(like(work.branch, branch) for branch in guard["branches"]):
            return False
        if guard["when_changed"] and not touches(guard, work.files.all if changed is None else changed):
            return False
        return guard["tracked"] is None or work.is_committed(path) == guard["tracked"]

    def _place(self, folder: str, word: str) -> "tuple[Work, str] | None":
        path = within(self._cwd, within(folder, word))
        place = None if path.startswith("$") else self._locate(path)
        if place and any(work is place[0] and f"{place[1]}/".startswith(f"{made}/") for work, made in self._elsewhere):
            return None
        return place

    def _fire(self, guard: "Guard", subject: str) -> None:
        if all(firing.guard is not guard for firing in self.firings):
            self.firings.append(Firing(guard, subject))


def bans(guard: "Guard", command: "Command") -> bool:
    """Whether the command's words break the guard, wherever it applies."""
    return (
        guard["kind"] == "command"
        and any(matches(each, command, banned=True) for each in guard["commands"])
        and not any(matches(each, command, as_written=True) for each in guard["unless"])
    )


def selects(globs: "Globs", path: str) -> bool:
    for expression, include in reversed(globs):
        if expression not in _expressions:
            import re2  # patterns come from repositories, so they must not backtrack

            _expressions[expression] = re2.compile(expression.encode())
        if _expressions[expression].search(path.encode("utf-8", "replace")):
            return include
    return False


def touches(guard: "Guard", paths: "Iterable[str]") -> bool:
    """Whether any of the paths is one whose change matters to the guard."""
    return any(not guard["when_changed"] or selects(guard["when_changed"], path) for path in paths)


def occurrences(text: str, source: str) -> int:
    """How often the text occurs, other than inside a longer word: `print(` is not in `pprint(`."""
    count, at = 0, source.find(text)
    while at >= 0:
        end = at + len(text)
        count += not (_joins(source[max(at - 1, 0) : at], text[0]) or _joins(text[-1], source[end : end + 1]))
        at = source.find(text, end)
    return count


def _joins(left: str, right: str) -> bool:
    return all(side.isascii() and (side.isalnum() or side == "_") for side in (left, right))
