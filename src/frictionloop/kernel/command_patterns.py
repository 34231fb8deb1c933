"""Whether a command is the one that a few words, such as `git push --force`, describe."""

from frictionloop.kernel.shell import Command, parse
from frictionloop.kernel.shell_words import Arguments, letters, program_name, run_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import TypedDict

    class Pattern(TypedDict):
        """Plain values, so that a snapshot can hold it."""

        program: str  # empty for any
        wrappers: list[str]
        assignments: dict[str, str]
        subcommands: list[str]  # these come first, in this order
        operands: list[str]  # these come anywhere after them
        flags: list[str]
        values: dict[str, str]


# Other spellings of a flag or a subcommand, by the command that they belong to.
_SPELLINGS = {
    "git add": {"-A": "--all", "-f": "--force", "-u": "--update"},
    "git branch": {"-d": "--delete"},
    "git clean": {"-f": "--force", "-n": "--dry-run"},
    "git commit": {"-n": "--no-verify", "-a": "--all", "-m": "--message"},
    "git pull": {"-r": "--rebase"},
    "git push": {"-f": "--force", "-d": "--delete", "-u": "--set-upstream", "-n": "--dry-run"},
    "git rebase": {"-i": "--interactive"},
    "docker": {"-v": "--volumes"},
    "gh": {"-R": "--repo"},
    "npm": {"i": "install", "add": "install", "t": "test", "-g": "--global", "-D": "--save-dev"},
    "pnpm": {"i": "install", "t": "test", "-g": "--global", "-D": "--save-dev"},
    "rm": {"-R": "-r", "--recursive": "-r", "--force": "-f"},
    "sed": {"--in-place": "-i"},
}
_WITHOUT_SUBCOMMANDS = "rm cp mv cat chmod chown kill pkill killall make sed grep find curl touch ls pytest"
_GIT_GROUPS = ("stash", "worktree", "remote", "submodule", "notes", "bisect", "lfs", "reflog")
_LISTS_OPERANDS = ("install", "add", "remove", "uninstall")
# With one of these, a command does not do what its name says.
_IDLE_FLAGS = ("--help", "--dry-run", "--abort")
_IDLE_WORDS = ("list", "show")  # as in `git stash list`


def problem(words: str) -> str:
    """Why these words cannot describe a command; "" when they can."""
    commands = parse(words)
    if not commands:
        return f"{words!r} is not a shell command"
    if len(commands) > 1:
        return f"{words!r} holds several commands; name the one that matters"
    if commands[0].redirects:
        return f"{words!r} holds a redirection; give the command's words alone"
    return ""


def pattern(words: str) -> "Pattern":
    command = parse(words)[0]
    argv = ["", *command.argv] if not command.argv or command.argv[0].startswith("-") else command.argv
    given = _Spelt(argv)
    depth = 0
    while depth < len(given.words) and _may_be_subcommand(program_name(argv[0]), given.words[: depth + 1]):
        depth += 1
    return {
        "program": argv[0].removeprefix("./"),
        "wrappers": [program_name(wrapper[0]) for wrapper in command.wrappers],
        "assignments": command.assignments,
        "subcommands": given.words[:depth],
        "operands": given.words[depth:],
        "flags": sorted(given.flags),
        "values": {flag: value for flag, value in given.values.items() if value},
    }


def needles(wanted: "Pattern") -> list[str]:
    """Text that every matching line holds, however it is spelt."""
    variable = {word for table in _SPELLINGS.values() for pair in table.items() for word in pair} | {"run"}
    flags = [flag for flag in wanted["flags"] if flag.startswith("--")]
    words = [word for word in (*wanted["subcommands"], *flags) if word not in variable]
    program = program_name(wanted["program"])
    return [text for text in (f" {program}", *words, *wanted["assignments"]) if "*" not in text]


def required_words(wanted: "Pattern") -> "Iterator[list[str]]":
    """For each flag and operand, its spellings. A matching command's words hold one of each."""
    usual = [*(pair for table in _SPELLINGS.values() for pair in table.items()), ("+", "--force")]  # `git push +main`
    for word in (*wanted["flags"], *map(_plain, wanted["operands"])):
        if "*" not in word and word != "run":
            yield [word, *{other: None for other, meaning in usual if meaning == word}]


def matches(wanted: "Pattern", command: Command, *, banned: bool = False, as_written: bool = False) -> bool:
    """A ban on a bare program is about how it is started, so `uv run pytest` does not break one on `pytest`."""
    wrappers = [program_name(wrapper[0]) for wrapper in command.wrappers]
    if not all(name in wrappers for name in wanted["wrappers"]):
        return False
    if not all(like(command.assignments.get(name, ""), value) for name, value in wanted["assignments"].items()):
        return False
    bare = not (wanted["subcommands"] or wanted["operands"] or wanted["flags"])
    forms = [command.argv] if as_written else _forms(command.argv, through_runners=not (banned and bare))
    return any(_fits(wanted, argv) for argv in (*command.wrappers, *forms))


def like(word: str, wanted: str) -> bool:
    """Equal, or matched by its `*`. A `*` alone stands for itself, as in `git add *`."""
    if "*" not in wanted or wanted == "*":
        return word == wanted
    from fnmatch import fnmatchcase

    return fnmatchcase(word, wanted)


class _Spelt(Arguments):
    """Arguments in their usual spelling, each short flag by itself."""

    def __init__(self, argv: "Sequence[str]") -> None:
        super().__init__(argv)
        program = program_name(argv[0])
        command = " ".join([program, *self.words[:1]])
        usual = _SPELLINGS.get(command) or _SPELLINGS.get(program, {})
        self.words[:1] = [usual.get(word, word) for word in self.words[:1]]
        self.flags = [usual.get(each, each) for flag in self.flags for each in letters(program, flag)]
        self.values = {usual.get(flag, flag): value for flag, value in self.values.items()}
        if command == "git push":
            self.flags += ["--force" for word in self.words if word.startswith("+")]
            self.words[2:] = [word.lstrip("+").rpartition(":")[2] for word in self.words[2:]]


def _may_be_subcommand(program: str, words: list[str]) -> bool:
    """Whether the last of these words names an action, rather than something to act on."""
    if program in _WITHOUT_SUBCOMMANDS.split() or not words[-1].replace("-", "").replace(":", "").isalnum():
        return False
    if len(words) == 2:
        return words[0] in _GIT_GROUPS if program == "git" else words[0] not in _LISTS_OPERANDS
    return len(words) == 1


def _forms(argv: "Sequence[str]", through_runners: bool) -> "Iterator[Sequence[str]]":
    """The command, and the other commands that it amounts to."""
    yield argv
    if not argv:
        return
    program, rest = program_name(argv[0]), argv[1:]
    if program.startswith("pip3"):
        yield ["pip", *rest]
    elif program.startswith("python") and len(rest) > 1 and rest[0] == "-m":
        yield rest[1:]
    elif program in ("npm", "pnpm", "yarn") and (words := Arguments(argv).words):
        # pnpm and yarn run a script by its name alone; npm does so for a few.
        script = words[1:2] if words[0] == "run" else words[:1]
        if program != "npm" or script in (["test"], ["start"]):
            at = argv.index(words[0], 1)
            yield [*argv[:at], *argv[at + 1 :]] if words[0] == "run" else [*argv[:at], "run", *argv[at:]]
    if through_runners and (inner := run_by(argv)):
        yield from _forms(inner, through_runners=False)


def _fits(wanted: "Pattern", argv: "Sequence[str]") -> bool:
    if not argv:
        return not wanted["program"] and not wanted["flags"]
    if not _is_program(argv[0], wanted["program"]):
        return False
    given = _Spelt(argv)
    if any(flag in given.flags and flag not in wanted["flags"] for flag in _IDLE_FLAGS):
        return False
    if list(argv[1:]) == ["--version"] and "--version" not in wanted["flags"]:
        return False
    at = 0
    for subcommand in wanted["subcommands"]:
        while at in given.doubtful and given.words[at : at + 1] != [subcommand]:
            at += 1
        if given.words[at : at + 1] != [subcommand]:
            return False
        at += 1
    operands = [_plain(word) for word in given.words[at:]]
    if at == 1 and given.words[0] in _GIT_GROUPS and operands and operands[0] in _IDLE_WORDS:
        return False
    return (
        all(flag in given.flags for flag in wanted["flags"])
        and all(like(given.values.get(flag, ""), value) for flag, value in wanted["values"].items())
        and all(any(like(word, _plain(operand)) for word in operands) for operand in wanted["operands"])
    )


def _is_program(word: str, wanted: str) -> bool:
    if "/" in wanted:
        return like(word, wanted) or word.endswith(f"/{wanted}")
    return not wanted or like(program_name(word), wanted)


def _plain(operand: str) -> str:
    """`./dist/` is `dist`."""
    return operand.rstrip("/").removeprefix("./") or operand
