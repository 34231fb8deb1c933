"""The commands, paths and code that a sentence names, in backticks or plainly."""

import re
from itertools import takewhile

from frictionloop.kernel import command_patterns

# Names that can only be programs. Those that are also English, such as `make`, need backticks.
_PROGRAMS = """
    alembic apt apt-get aws brew bun bunx cargo claude cmake composer conda curl deno docker docker-compose dotnet
    eslint flake8 gcloud gh git glab gofmt golangci-lint gradle grep helm jest kubectl mise mvn mypy npm npx pip pip3
    pipenv pipx pnpm podman poetry pre-commit prettier prisma psql pyright pytest python python3 rg rm ruff sed sudo
    terraform tox tsc tsx turbo uv uvx vitest wget yarn"""
_AMBIGUOUS = "awk biome black bundle cat cd chmod cp find go just kill killall ls make mv node pkill rake sleep swift"
_ENDS_A_COMMAND = (
    "a|after|again|all|always|an|and|anywhere|as|at|because|before|but|by|commands?|directly|ever|first|for|from|here|"
    "in|instead|is|it|locally|manually|must|never|not|on|only|or|over|pass(?:es)?|please|rather|should|since|so|"
    "sure|that|the|then|this|to|unless|when|which|with|without|yourself"
)
_PLAIN_WORD = rf"(?!(?:{_ENDS_A_COMMAND})(?![\w-]))(?:(?:[\w:=/@*-]|\.(?=[\w/]))+|\.(?<= \.))"
_EXTENSIONS = "md|json|ya?ml|toml|lock|txt|sql|py|[cm]?[jt]sx?|go|rs|sum|env|cfg|ini|xml|html|css|log|pem|key|snap|sh"
_PATH = re.compile(rf"[\w.*@-]*/[\w./*@-]*|\.\w[\w.*-]*|[\w.*-]+\.(?:{_EXTENSIONS})")
_FOLDERS = {"plans": "plans/", "plan files": "plans/", "node_modules": "node_modules/", "changelog": "CHANGELOG.md"}

# Parts of larger expressions. Each has one group.
THING = rf"(`[^`]+`|{_PLAIN_WORD}(?: {_PLAIN_WORD}){{0,4}})"
_FILE = r"(?:`[^`]+`|plan files|(?:[\w/*@-]|\.(?=[\w/*]))+)"
_BEFORE_FILES = "the|any|an?|existing|generated|files?|anything|code|in|under|inside|local|your"
FILES = rf"((?:(?:{_BEFORE_FILES}) )*{_FILE}(?:(?:,? (?:or|and)|,) (?:the )?{_FILE})*)"


def command_in(thing: str, ran: bool = False) -> str:
    """The command that these words are, or "". `ran`: the sentence says to run it, so any code span will do."""
    words = thing.strip("`").partition(" && ")[0]
    words = re.sub(r" (?:<[^>]*>|\.\.\.|…).*", "", words).strip()  # placeholders
    first = words.partition(" ")[0]
    known = first in _PROGRAMS.split() or first.startswith(("./", "--"))
    if thing.startswith("`") or (ran and words != "make"):  # as in "make sure"
        known = known or first in _AMBIGUOUS.split()
    if thing.startswith("`") and re.fullmatch(r"[a-z][\w./-]*", first):
        known = known or ran or " -" in words
    return words if known and not command_patterns.problem(words) else ""


def commands_in(text: str, ran: bool = False, adjacent: bool = False) -> list[str]:
    """The commands in a text; with `adjacent`, only those of a list at its start."""
    if adjacent:
        listed = re.match(rf"{THING}(?:(?:,? (?:or|nor)|,) {THING})*", text)
        text = listed[0] if listed else ""
    things = re.findall(
        rf"(?<![\w-]){THING}",
        re.sub(r"(?i)^[^`]*?(?<!\S)(?:run|running) ", "", text, count=1) if not adjacent else text,
    )
    commands = [command_in(thing, ran) for thing in things]
    return list(takewhile(bool, commands) if adjacent else filter(None, commands))


def paths_in(text: str) -> list[str]:
    found = []
    for word in re.findall(_FILE, text):
        name = word.strip("`")
        if _PATH.fullmatch(name) and name != "and/or":
            found.append(name)
        elif name.lower() in _FOLDERS:
            found.append(_FOLDERS[name.lower()])
    return found


def is_code(thing: str) -> bool:
    """A code span that would not also turn up as an ordinary word or a file's name."""
    code = thing.strip("`")
    distinctive = re.search(r"\w[.(:]\w|\w\(|^@\w|^(?:#|//) ?\w|\w!$|^(?:as any|debugger)$", code)
    return thing.startswith("`") and bool(distinctive) and (code.startswith("console.") or not _PATH.fullmatch(code))
