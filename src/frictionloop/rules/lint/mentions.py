"""The paths and commands that a page names, each with how firmly it claims that the thing is there."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING
from urllib.parse import unquote

from msgspec import Struct

from frictionloop.hosts.imports import import_names
from frictionloop.rules.document import printable
from frictionloop.rules.lint import hedges
from frictionloop.rules.lint.findings import Page
from frictionloop.rules.markdown import Block
from frictionloop.rules.wording import CODE_SPAN

if TYPE_CHECKING:
    from frictionloop.kernel.shell import Command

_SHELLS = ("", "bash", "sh", "shell", "zsh", "console", "fish")
_INTERPRETERS = ("bash", "sh", "zsh", "python", "python3", "node", "ruby", "tsx", "source")
_LINK = re.compile(r"\]\(\s*(?:<([^>\n]{1,300})>|([^\s()]{1,300}))(?:\s+\"[^\"\n]*\")?\s*\)")
_PATH = re.compile(r"[\w.@+-][\w.@+\-/\[\]() ]{0,300}")
_BARE_PATH = re.compile(r"(?<![^\s(])[\w.][\w.\-/]{0,200}/[\w.\-]{1,100}\.\w{1,8}(?![^\s,.;:)])")
_POSITION = re.compile(r"(::.*|:\d+(?:[-:]\d+)?|#.*)$")
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+|。")
_ELSEWHERE = re.compile(r"`(~|\$\w+|<[\w -]+>)/")  # the sentence is about some folder outside the repository
_LONGEST_PROSE = 20_000


class PathMention(Struct, frozen=True):
    line: int
    written: str
    candidates: tuple[str, ...]  # what it may mean, from the top of the checkout
    firm: bool  # missing is wrong even when git never knew the file
    exact: bool = False  # a link or an import, which no other folder can satisfy


class CommandMention(Struct):
    line: int
    command: "Command"
    firm: bool


def mentions(page: Page) -> Iterator[PathMention | CommandMention]:
    for line, name in import_names("".join(page.outline.lines)):
        if name.endswith(".md") and (mention := _path(page, line, name, firm=True, exact=True)):
            yield mention
    previous = ""
    for block in page.outline.blocks:
        if block.kind in ("paragraph", "row", "heading") and len(block.content) <= _LONGEST_PROSE:
            yield from _in_prose(page, block, previous)
            if not block.entry or block.text.endswith(":"):
                previous = block.text if block.text.rstrip("*").endswith(":") else ""
        elif block.kind == "fence" and block.language in _SHELLS:
            yield from _in_fence(page, block, previous)
            previous = ""


def _in_prose(page: Page, block: Block, lead_in: str) -> Iterator[PathMention | CommandMention]:
    content = printable(block.content)
    prose = _masked(CODE_SPAN, content)
    without_links = _masked(_LINK, prose)
    words = _masked(_BARE_PATH, without_links)
    setting = " ".join([*block.headings[-1:], lead_in])

    def line_at(offset: int) -> int:
        return block.start + content.count("\n", 0, offset) + 1

    for start, stop in pairwise([0, *(match.end() for match in _SENTENCE_END.finditer(prose)), len(prose)]):
        end = start + hedges.claimed_length(setting, words[start:stop])
        firm = hedges.is_firm(f"{setting} {words[start:stop]}") and not _ELSEWHERE.search(content, start, stop)
        found: list[PathMention | None] = []
        for link in _LINK.finditer(prose, start, end):
            found.append(_path(page, line_at(link.start()), unquote(link[1] or link[2]), firm, exact=True))
        for bare in _BARE_PATH.finditer(without_links, start, end):
            found.append(_path(page, line_at(bare.start()), bare[0], firm=False))
        for span in CODE_SPAN.finditer(content, start, end):
            code = " ".join(span[2].split())
            if not content.startswith("](", span.end()):
                found.append(_path(page, line_at(span.start()), code, firm and " " not in code))
            if " " in code:
                yield from _in_shell(page, line_at(span.start()), code, firm)
        yield from filter(None, found)


def _masked(pattern: re.Pattern[str], text: str) -> str:
    """The text with those parts blanked out, and every other character where it was."""
    return pattern.sub(lambda match: "`" * len(match[0]), text)


def _in_fence(page: Page, block: Block, lead_in: str) -> Iterator[PathMention | CommandMention]:
    setting = " ".join([*block.headings[-1:], lead_in])
    comment, elsewhere = "", False
    for offset, line in enumerate(printable(block.content).split("\n")):
        code, _, remark = f" {line}".partition(" #")
        if not code.strip():
            comment = remark
        elif hedges.claimed_length(setting, f"{comment} {remark}"):
            elsewhere |= bool(re.search(r"\b(cd|git clone|ssh|docker)\s", code))
            firm = bool(block.language) and not elsewhere and hedges.is_firm(f"{setting} {comment}")
            yield from _in_shell(page, block.start + offset + 2, code.strip().removeprefix("$ "), firm)


def _in_shell(page: Page, line: int, code: str, firm: bool) -> Iterator[PathMention | CommandMention]:
    from frictionloop.kernel.shell import parse

    for command in parse(code) if len(code) <= 1000 else ():
        if not command.argv:
            continue
        here = firm and not command.folder and not re.search(r"<\w|\{\w|\.\.\.", code)
        yield CommandMention(line, command, here)
        script = command.argv[1] if command.program in _INTERPRETERS and command.argv[1:] else command.argv[0]
        is_run = "/" in script or script != command.argv[0]
        if is_run and (mention := _path(page, line, script, here)):
            yield mention
        if command.program not in ("mkdir", "touch", "rm", "cp", "mv", "git", "echo"):
            arguments = (word for word in command.argv[1:] if word != script and "/" in word)
            yield from filter(None, (_path(page, line, word, firm=False) for word in arguments))


def _path(page: Page, line: int, written: str, firm: bool, exact: bool = False) -> PathMention | None:
    written = _POSITION.sub("", written)
    name = written if exact else written.removeprefix("@")
    if not _PATH.fullmatch(name) or name.startswith("-") or not re.search(r"/|.\.\w{1,10}$", name):
        return None
    bases = dict.fromkeys([page.folder, ""])
    candidates = [posixpath.normpath(posixpath.join(base, name)) for base in bases]
    if not (inside := tuple(each for each in candidates if each != "." and not each.startswith(".."))):
        return None
    return PathMention(line, written, inside, firm and not hedges.looks_made_up(name), exact)
