"""The `@path` lines with which an instruction file takes in another, as Claude Code and Gemini CLI follow them."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from frictionloop.files import is_inside
from frictionloop.hosts.instructions import InstructionFile, peek

_IMPORT = re.compile(r"(?<!\S)@((?:\\ |[^\s`])+)")
_IMPORT_DEPTH = 5
_IMPORTS_FOLLOWED = 1000  # in one file


def import_names(text: str) -> Iterator[tuple[int, str]]:
    """Each `@path` outside code and comments, with the number of its line."""
    return islice(_all_import_names(text), _IMPORTS_FOLLOWED)


def _all_import_names(text: str) -> Iterator[tuple[int, str]]:
    if not _IMPORT.search(text):
        return
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark")
    for block in parser.disable("inline").parse(text):
        if block.type == "inline" and block.map and "@" in block.content:
            for offset, line in enumerate(block.content.split("\n")):
                for name in _IMPORT.findall(re.sub(r"`[^`]*`", "`", line)):
                    yield block.map[0] + offset + 1, name.replace("\\ ", " ").partition("#")[0]


def with_imports(files: Iterable[InstructionFile], checkout: Path) -> list[InstructionFile]:
    """Those of the files that exist, each followed by what it imports. A team's file stays inside the checkout."""
    found: dict[str, InstructionFile] = {}

    def visit(file: InstructionFile, depth: int) -> None:
        if not os.path.isfile(file.path):
            return
        # A cloned repository can commit a file under a personal name, so the test is where the file lies.
        confined = not file.personal or file.path.is_relative_to(checkout)
        real = os.path.realpath(file.path)
        if real in found or (confined and not is_inside(file.path, checkout)):
            return
        found[real] = file
        for _, name in import_names(peek(file.path)) if depth < _IMPORT_DEPTH else ():
            target = Path(os.path.normpath(file.path.parent / os.path.expanduser(name)))
            if not confined or is_inside(target, checkout):
                visit(InstructionFile(target, file.personal, file.always), depth + 1)

    for file in files:
        visit(file, 0)
    return list(found.values())
