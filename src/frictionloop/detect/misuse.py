"""Which failures are the misuse of a command, as opposed to a failing test, lint or build.

An error counts only when the word that it complains of stands in the command itself: a test run that prints
"unknown flag" is ordinary work.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from frictionloop.kernel.shell import Command, parse
from frictionloop.model import Action

_WORD = r"""[`'"‘]?([^\s`'"’,]+)[`'"’]?"""
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:_-]*")
# How many words name the subcommand; what follows them is an argument. Unknown programs get one.
_DEPTH = {"gh": 2, "glab": 2, "aws": 2, "az": 3, "gcloud": 3}
_NESTED = {"run", "exec", "compose", "pip", "stash", "worktree", "remote", "mod", "tool", "workspace"}
_PLAIN = {
    *("awk", "base64", "cat", "cp", "curl", "cut", "date", "diff", "du", "echo", "fd", "find", "grep", "head", "jq"),
    *("ln", "ls", "mkdir", "mktemp", "mv", "node", "ps", "pytest", "python", "python3", "readlink", "rg", "rm"),
    *("sed", "sort", "stat", "tail", "tar", "tree", "wc", "xargs"),
}
_DATABASES = ("sqlite3", "psql", "mysql", "mariadb", "duckdb")
_INTERPRETER = re.compile(r"python[\d.]*|node|bun|ruby")


class Misuse(NamedTuple):
    cause: str
    signature: str
    error: str
    command: Command


Culprit = Callable[[str, Command, Action, str], str | None]


def head(command: Command) -> list[str]:
    """The program and its subcommands: `gh pr diff 12 --stat` gives gh, pr, diff."""
    if "-m" in command.argv[1:2] and len(command.argv) > 2:
        return [command.program, *command.argv[1:3]]
    depth = 0 if command.program in _PLAIN else _DEPTH.get(command.program, 1)
    words = [command.program]
    for word in command.arguments.words:
        if len(words) > depth + (words[-1] in _NESTED) or not _SUBCOMMAND.fullmatch(word):
            break
        words.append(word)
    return words


def _flag(word: str, command: Command, action: Action, start: str) -> str | None:
    name = word.partition("=")[0].strip("-.:")
    for flag in command.arguments.flags:
        bundled = len(name) == 1 and not flag.startswith("--") and name in flag
        if flag.lstrip("-") == name or bundled:
            return " ".join([*head(command), f"-{name}" if bundled else flag])
    return None


def _subcommand(word: str, command: Command, action: Action, start: str) -> str | None:
    words = command.arguments.words[:3]
    if word not in words or not all(map(_SUBCOMMAND.fullmatch, words[: words.index(word) + 1])):
        return None
    return " ".join([command.program, *words[: words.index(word) + 1]])


def _program(word: str, command: Command, action: Action, start: str) -> str | None:
    started = [command.argv[0], *(wrapper[0] for wrapper in command.wrappers)]
    return word if word in started and re.fullmatch(r"[A-Za-z][\w.+-]*", word) else None


def _module(word: str, command: Command, action: Action, start: str) -> str | None:
    """Only of code given on the command line: a project file's missing import is a bug in the project."""
    inline = command.argv[1:2] in (["-c"], ["-e"], ["-m"], ["-"], [])
    if inline and _INTERPRETER.fullmatch(command.program) and not word.startswith((".", "/")):
        is_the_target = command.argv[1:2] != ["-m"] or word in command.argv
        return f"{command.program} {word.partition('.')[0]}" if is_the_target else None
    return None


def _folder(word: str, command: Command, action: Action, start: str) -> str | None:
    """A relative path that is missing because an earlier `cd` has left the shell somewhere else."""
    path = word.rstrip(":").removeprefix("./")
    if not any(path == argument.removeprefix("./") for argument in command.argv) or path.startswith(("/", "~", "$")):
        return None
    moved = action.cwd.startswith(f"{start}/") and not command.folder
    return (
        "cd"
        if moved and (command.program in ("cd", "git") or path.partition("/")[0] in action.cwd.split("/"))
        else None
    )


def _named(*programs: str, signature: str = "") -> Culprit:
    def culprit(word: str, command: Command, action: Action, start: str) -> str | None:
        return signature or " ".join(head(command)[:2]) if command.program in programs else None

    return culprit


def _field(word: str, command: Command, action: Action, start: str) -> str | None:
    asked = command.arguments.values.get("--json", "").split(",")
    return " ".join([*head(command), "--json", word]) if word in asked else None


def _database(word: str, command: Command, action: Action, start: str) -> str | None:
    return command.program if command.program in _DATABASES else None


def _pip(word: str, command: Command, action: Action, start: str) -> str | None:
    return "pip install" if "install" in command.argv and any(a.startswith("pip") for a in command.argv[:3]) else None


def _unquoted(word: str, command: Command, action: Action, start: str) -> str | None:
    """zsh stops at a pattern that matches nothing. If a name or an option was meant, quotes were missing."""
    meant_literally = word.startswith("-") or "[" in word or "?" in word
    return "zsh" if meant_literally and any(word in argument for argument in command.argv) else None


# The cause, lower-case words of which the output must hold one, the errors, and who is to blame.
_CAUSES: list[tuple[str, tuple[str, ...], tuple[str, ...], Culprit]] = [
    (
        "unknown flag",
        ("unknown ", "unrecogni", "invalid option", "illegal option", "no such option", "unexpected arg", "bad option"),
        (
            r"(?:unknown|unrecogni[sz]ed|invalid|illegal|no such|bad) (?:shorthand )?"
            rf"(?:flag|option|switch|arguments?|predicate)\b:? (?:-- )?{_WORD}",
            rf"unexpected argument {_WORD}",
        ),
        _flag,
    ),
    ("unknown flag", ("provided but not",), (rf"flag provided but not defined: {_WORD}",), _flag),
    (
        "unknown command",
        ("command", "missing script", "no rule to make", "no task", "script not found", "invalid choice", "recipe"),
        (
            rf"(?:unknown|no such|unrecogni[sz]ed) (?:sub)?command:? {_WORD}",
            rf"{_WORD} is not a \w+ command",
            rf"(?:missing script:|script not found|no rule to make target|invalid choice:|contain recipe) {_WORD}",
            rf"(?:command|no task) {_WORD} (?:not )?found",
        ),
        _subcommand,
    ),
    (
        "missing program",
        ("not found", "is not recognized"),
        (
            r"command not found: (\S+)",
            r"([^\s:]+): command not found",
            r"\d+: ([^\s:]+): not found",
            rf"{_WORD} is not recognized as",
        ),
        _program,
    ),
    ("missing module", (" module ",), (rf"(?:No module named|Cannot find module) {_WORD}",), _module),
    (
        "wrong folder",
        ("no such file", "pathspec", "ambiguous argument"),
        (
            r"no such file or directory: (\S+)",
            rf"{_WORD}: (?:open: )?No such file or directory",
            rf"(?:pathspec|ambiguous argument) {_WORD}",
        ),
        _folder,
    ),
    (
        "ignored path",
        ("are ignored by",),
        (r"paths are ignored by one of your \.gitignore files:\s+(\S+)",),
        _named("git", signature="git add"),
    ),
    ("unknown field", ("unknown json field",), (rf"Unknown JSON field: {_WORD}",), _field),
    (
        "unknown column",
        ("no such column", "no such table", "does not exist", "unknown column"),
        (rf"(?:no such (?:column|table):|Unknown column) {_WORD}", rf"(?:column|relation) {_WORD} does not exist"),
        _database,
    ),
    ("system Python", ("externally-managed",), (r"error: (externally-managed-environment)",), _pip),
    (
        "GNU syntax",
        ("sed: 1:",),
        (r"sed: 1: .{0,80}(invalid command code|undefined label|extra characters)",),
        _named("sed", signature="sed -i"),
    ),
    ("unquoted pattern", ("no matches found",), (r"no matches found: (\S+)",), _unquoted),
]
# A pipe or `|| true` hides the exit code, but these errors cannot be anything else.
_EVEN_ON_SUCCESS = ("unknown flag", "missing program")
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def diagnose(action: Action, output: str, failed: bool, start_folder: str) -> Misuse | None:
    lowered = output.lower()
    commands: list[Command] | None = None
    for cause, hints, errors, culprit in _CAUSES:
        if not (failed or cause in _EVEN_ON_SUCCESS) or not any(map(lowered.__contains__, hints)):
            continue
        for error in (found for pattern in errors for found in _compiled(pattern).finditer(_COLOURS.sub("", output))):
            if commands is None:
                commands = [command for command in parse(action.command) if command.argv]
            # When several commands fit, the one that the output names is the one that spoke.
            for command in sorted(commands, key=lambda each: " ".join(head(each)) not in output):
                if signature := culprit(error[1], command, action, start_folder):
                    return Misuse(cause, signature, " ".join(error[0].split()), command)
    return None


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\s:(]){pattern}", re.IGNORECASE)
