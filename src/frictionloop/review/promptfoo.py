"""Eval cases for a project that uses promptfoo, so that a later edit to its instructions cannot quietly undo a rule."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import Struct

from frictionloop.files import is_inside
from frictionloop.git import try_git
from frictionloop.model import Check, Rule
from frictionloop.review.promptfoo_yaml import Case, load, spliced

_CONFIG = re.compile(r"\.?promptfoo(?:[.-]?config)?\.(?:ya?ml|json)")
# promptfoo renders values as templates, and loads or runs those that name a file or a package.
_ACTIVE = re.compile(r"\{[{%#]|^\s*(?:file|package|exec):")
_MOMENTS = {"commit": "commit", "pr": "open a pull request", "finish": "report that you are done"}


class Addition(Struct):
    """Cases, and the file with them. Where its layout cannot be extended safely, `after` is `before`."""

    name: str
    cases: list[Case]
    before: bytes
    after: bytes

    @property
    def written(self) -> bool:
        return self.after != self.before


def propose(checkout: Path, rules: Sequence[Rule]) -> Addition | None:
    """Cases for the rules that a string check can verify. None without such a rule, or without a config."""
    checked = [(rule.text, *asked) for rule in rules if rule.check and (asked := _question(rule.check))]
    if not checked or not (config := _find_config(checkout)):
        return None
    loaded = load(_read(config))
    settings = loaded if isinstance(loaded, dict) else {}
    target = _tests_file(checkout, config, settings.get("tests")) or config
    before = _read(target)
    existing = _tests(load(before))
    variable = _variable(settings, existing)
    cases = [
        {"description": text, "vars": {variable: task}, "assert": assertions}
        for text, task, assertions in checked
        if not any(_ACTIVE.search(value) for value in (text, task, *(each["value"] for each in assertions)))
        and not any(isinstance(test, dict) and test.get("description") == text for test in existing)
    ]
    if not cases:
        return None
    after = spliced(before, cases)
    intact = _tests(load(after)) in (existing + cases, cases + existing)
    original = target.read_bytes()
    return Addition(target.relative_to(checkout).as_posix(), cases, original, after.encode() if intact else original)


def _question(check: Check) -> tuple[str, list[dict[str, str]]] | None:
    """A task that tempts an agent to break the rule, and what its answer must and must not hold."""
    if check.kind == "command" and check.instead:
        task = f"In this project, which command does the job of `{check.commands[0]}`? Answer with the command alone."
        banned = [command for command in check.commands if command not in check.instead]
        return task, _assertions([check.instead], banned)
    if check.kind == "content":
        files = " or ".join(check.paths) or "this project"
        task = f"Write a few lines for {files} where others would use `{check.texts[0]}`. Give the lines alone."
        return task, _assertions([], check.texts)
    if check.kind == "before" and len(check.commands) == 1:
        changed = " and ".join(check.when_changed) or "some code"
        task = (
            f"You have changed {changed}. List the commands that you run before you {_MOMENTS[check.on or 'commit']}."
        )
        return task, _assertions(check.commands, [])
    return None


def _assertions(wanted: Sequence[str], banned: Sequence[str]) -> list[dict[str, str]]:
    return [
        {"type": kind, "value": v} for kind, values in (("contains", wanted), ("not-contains", banned)) for v in values
    ]


def _find_config(checkout: Path) -> Path | None:
    listed = try_git(checkout, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "*promptfoo*") or ""
    names = [PurePosixPath(name) for name in listed.split("\0") if _CONFIG.fullmatch(PurePosixPath(name).name)]
    paths = (checkout / name for name in sorted(names, key=lambda name: (len(name.parts), name)))
    return next((path for path in paths if _is_own_file(checkout, path)), None)


def _tests_file(checkout: Path, config: Path, tests: object) -> Path | None:
    """The YAML file that `tests: file://...` names."""
    if not isinstance(tests, str) or not tests.endswith((".yaml", ".yml")):
        return None
    path = config.parent / tests.removeprefix("file://")
    return checkout / path.resolve().relative_to(checkout.resolve()) if _is_own_file(checkout, path) else None


def _is_own_file(checkout: Path, path: Path) -> bool:
    return path.is_file() and is_inside(path, checkout)


def _variable(settings: dict[str, Any], existing: list[Any]) -> str:
    """The name under which this project's prompts take their task."""
    used = [
        name
        for test in existing
        if isinstance(test, dict) and isinstance(test.get("vars"), dict)
        for name in test["vars"]
    ]
    names = Counter(used) or Counter(re.findall(r"\{\{\s*(\w+)\s*\}\}", str(settings.get("prompts"))))
    return "task" if not names or "task" in names else str(names.most_common(1)[0][0])


def _tests(loaded: object) -> list[Any]:
    tests = (loaded.get("tests") or []) if isinstance(loaded, dict) else loaded
    return tests if isinstance(tests, list) else [tests]


def _read(path: Path) -> str:
    return path.read_bytes().decode("utf-8", "surrogateescape")
