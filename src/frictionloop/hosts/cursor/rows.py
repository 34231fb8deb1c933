"""The rows of a Cursor transcript, from JSON lines or from the older plain text."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.json import Decoder

from frictionloop.hosts.lines import LINE_LIMIT, records
from frictionloop.hosts.protocol import Bookmark

_SPEAKERS = {"user:": "user", "assistant:": "assistant", "A:": "assistant"}
_ASIDE = re.compile(r"\[(Thinking|Tool call|Tool result)\] ?(.*)")
_ARGUMENT = re.compile(r"  (\w+): ?(.*)")


class Block(Struct, gc=False):
    type: str = "text"
    text: str = ""
    name: str = ""
    input: Any = None


class Message(Struct, gc=False):
    content: list[Block] | str = ""


class Row(Struct, gc=False):
    role: str = ""
    message: Message | None = None
    status: str = ""  # of a turn that has ended
    error: Any = None

    def blocks(self) -> list[Block]:
        content = self.message.content if self.message else []
        return [Block(text=content)] if isinstance(content, str) else content


_ROWS = Decoder(Row)


def rows(path: Path, bookmark: Bookmark) -> Iterator[Row]:
    """Every row, whatever the bookmark says: Cursor rewrites these files."""
    whole = Bookmark()
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        plain = file.read(5) == "user:"
        if plain and path.stat().st_size > LINE_LIMIT:
            whole.long_lines = 1
        elif plain:
            file.seek(0)
            yield from _plain_rows(file)
    if not plain:
        yield from records(path, whole, _ROWS)
    bookmark.bad_lines, bookmark.long_lines = whole.bad_lines, whole.long_lines


def _plain_rows(lines: Iterable[str]) -> Iterator[Row]:
    role, inside_query = "", False
    said: list[str] = []
    for line in lines:
        if not inside_query and line.rstrip() in _SPEAKERS:
            yield _plain_row(role, said)
            role, said = _SPEAKERS[line.rstrip()], []
        else:
            said.append(line.rstrip("\n"))
            opened = inside_query or (role == "user" and "<user_query>" in line)
            inside_query = opened and "</user_query>" not in line
    yield _plain_row(role, said)


def _plain_row(role: str, lines: list[str]) -> Row:
    if role != "assistant":
        return Row(role, Message("\n".join(lines)))
    prose: list[str] = []
    calls: list[Block] = []
    section, argument = "", ""
    for line in lines:
        if aside := _ASIDE.match(line):
            section, argument = aside[1], ""
            if section == "Tool call":
                calls.append(Block("tool_use", name=aside[2].strip(), input={}))
        elif section == "Tool call" and (given := _ARGUMENT.match(line)):
            argument = given[1]
            calls[-1].input[argument] = given[2]
        elif argument:
            calls[-1].input[argument] += f"\n{line}"
        elif not (section and line.startswith("  ")):
            prose.append(line)
    for call in calls:
        call.input = {name: value.rstrip("\n") for name, value in call.input.items()}
    return Row(role, Message([Block(text="\n".join(prose).strip()), *calls]))
