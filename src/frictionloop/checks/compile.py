"""Checks as the engine and the hook's first filter want them: plain values, with all the slow work done."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from frictionloop.errors import FrictionError
from frictionloop.kernel import command_patterns, shell_files
from frictionloop.kernel.check_triggers import searchable
from frictionloop.kernel.git_commands import MOMENTS
from frictionloop.kernel.shell import parse
from frictionloop.model import Check, stable_id

if TYPE_CHECKING:
    from frictionloop.kernel.check_engine import Globs, Guard
    from frictionloop.kernel.check_triggers import Trigger
    from frictionloop.kernel.command_patterns import Pattern

_REMOVES = tuple(f" {program} " for program in shell_files.REMOVERS)
_WRITES = (">", *(f" {program} " for program in shell_files.WRITERS))


class CheckError(FrictionError):
    """A check that cannot be used."""


def moment_of(check: Check) -> str:
    return check.on or {"command": "", "before": "commit"}.get(check.kind, "edit")


def compile_check(check: Check, rule_id: str = "", document: str = "", everywhere: bool = False) -> "Guard":
    commands = [_pattern(words) for words in check.commands]
    paths = check.paths
    if check.kind == "content":
        # The rule itself has to name the text.
        paths = [*(paths or ["**"]), "!/.frictionloop/", *([f"!/{document}"] if document else [])]
    return {
        "id": rule_id,
        "everywhere": everywhere,
        "kind": check.kind,
        "on": moment_of(check),
        "commands": commands,
        "unless": [*map(_pattern, check.unless), *_replacement(check)],
        "paths": globs(paths),
        "texts": check.texts,
        "branches": check.branches,
        "tracked": check.tracked,
        "when_changed": globs(check.when_changed),
        "proof": stable_id(*sorted(check.commands), "", *check.when_changed),
    }


def usable(check: Check) -> Check | None:
    try:
        compile_check(check)
    except CheckError:
        return None
    return check


def globs(patterns: Sequence[str]) -> "Globs":
    """Patterns as in .gitignore."""
    if not patterns:
        return []
    from pathspec import GitIgnoreSpec

    compiled = []
    for pattern in patterns:
        line = pattern.removeprefix(".") if pattern.startswith("./") else pattern
        try:
            found, *_ = GitIgnoreSpec.from_lines([line], backend="simple").patterns
        except (ValueError, re.error) as error:
            raise CheckError(f"{pattern!r} is not a path pattern") from error
        if found.regex is None or found.include is None:
            raise CheckError(f"{pattern!r} is not a path pattern")
        compiled.append((str(found.regex.pattern), found.include))
    return compiled


def triggers(check: Check) -> "Iterator[tuple[str, Trigger]]":
    """When the check is worth the engine's time: at a "shell" or "edit" call, a command's "success", or a "finish"."""
    moment = moment_of(check)
    for words in check.commands:
        yield "shell" if check.kind == "command" else "success", command_trigger(words)
    if moment == "finish":
        yield "finish", ()
        yield "shell", command_trigger("git commit")  # work that is committed is still this conversation's
    for words in MOMENTS.get(moment, ()):
        yield "shell", command_trigger(words)
    if check.kind == "content":
        texts = tuple(searchable(text.partition("\\")[0])[1:] for text in check.texts)
        yield "edit", (texts,)
        yield "shell", (texts, _WRITES)
    elif moment == "edit":
        # A folder that is removed, or a `*`, can hide any name.
        yield "shell", (_REMOVES,)
        yield "shell", (("*",), (" sed ", " gsed ", " perl "))
        for pattern in check.paths:
            if not pattern.startswith("!"):
                pieces = tuple(
                    (searchable(piece)[1:],) for piece in re.split(r"\[.*\]|\\.|[*?/]", pattern) if piece.strip(".")
                )
                yield "edit", pieces
                yield "shell", (*pieces, _WRITES)


def command_trigger(words: str) -> "Trigger":
    found = command_patterns.needles(_pattern(words))
    # The longest is the likeliest to be missing.
    return tuple((searchable(needle)[1:],) for needle in sorted(found, key=len, reverse=True))


@lru_cache(maxsize=64)  # a check asks for each of its patterns several times
def _pattern(words: str) -> "Pattern":
    if problem := command_patterns.problem(words):
        raise CheckError(problem)
    return command_patterns.pattern(words)


def _replacement(check: Check) -> "list[Pattern]":
    """What the rule recommends is never refused, even where it is a form of the banned command: `pip3` for `pip`."""
    if not check.instead or command_patterns.problem(check.instead):
        return []
    instead, matches = command_patterns.pattern(check.instead), command_patterns.matches
    is_banned = any(matches(_pattern(words), parse(check.instead)[0], banned=True) for words in check.commands)
    lifts_the_ban = any(matches(instead, parse(words)[0], as_written=True) for words in check.commands)
    return [instead] if is_banned and not lifts_the_ban else []
