"""The instruction files of a checkout, whichever agents load them, and the items written in them."""

import os
from functools import cache
from pathlib import Path, PurePosixPath

from msgspec import Struct

from frictionloop.errors import FrictionError
from frictionloop.files import is_inside
from frictionloop.hosts.instructions import instruction_hosts
from frictionloop.rules.document import printable, read_document
from frictionloop.rules.markdown import leads_an_entry, outline

_TEXT_SUFFIXES = (".md", ".mdc", ".markdown", ".txt")


class Source(Struct):
    """One file, however many links and imports lead to it."""

    name: str  # relative to the checkout; absolute for a personal file
    path: Path  # with links followed
    hosts: list[str]  # the agents that load it
    personal: bool
    always: bool


class Item(Struct, frozen=True):
    document: str
    line: int
    text: str
    listed: bool  # a list item, not a paragraph


class Problem(Struct, frozen=True):
    """A file that was passed over. The message names it."""

    file: str
    message: str


def documents(checkout: Path | str) -> list[Source]:
    """Every existing file that some agent loads there, the person's own included."""
    root = Path(os.path.realpath(checkout))
    if not os.path.isabs(checkout) or not os.path.isdir(root):
        return []
    found: dict[Path, Source] = {}
    everywhere = cache(holds_everywhere)  # most hosts name the same files
    for host, instructions in instruction_hosts().items():
        for file in instructions.loaded(root):
            path = Path(os.path.realpath(file.path))
            if (file.personal and not file.path.is_relative_to(root)) or _may_hold_instructions(path, root):
                personal = file.personal or everywhere(path, root)
                name = str(path) if personal else path.relative_to(root).as_posix()
                source = found.setdefault(path, Source(name, path, [], personal, file.always))
                source.always |= file.always
                if host not in source.hosts:
                    source.hosts.append(host)
    return list(found.values())


def holds_everywhere(path: Path, checkout: Path) -> bool:
    """Whether a file is the person's own for all projects. It may lie in the checkout, when that is their home."""
    if not path.is_relative_to(checkout):
        return True
    own = [Path(os.path.realpath(file)) for host in instruction_hosts().values() if (file := host.personal_file())]
    return any(checkout in file.parent.parents and path.is_relative_to(file.parent) for file in own)


def instruction_items(checkout: Path | str, personal: bool = True) -> list[Item]:
    """What the agents are told there. A file that cannot be read is left out; `fl lint` names it."""
    items = []
    for source in documents(checkout):
        if personal or not source.personal:
            try:
                items += read_items(source.path, source.name)
            except FrictionError:
                continue
    return items


def read_items(path: Path, name: str) -> list[Item]:
    paragraphs = outline(read_document(path, name).text).paragraphs()
    return [Item(name, block.start + 1, printable(block.text), leads_an_entry(block)) for block in paragraphs]


def team_document(checkout: Path | str, name: str) -> Path:
    """The real path of a document that a rule file or a model named. It never leads out of the checkout."""
    root = Path(os.path.realpath(checkout))
    written = PurePosixPath(name)
    if not name.isprintable() or written.is_absolute() or ".." in written.parts or not is_inside(root / name, root):
        raise FrictionError(f"{name!r} is not a file inside the project.")
    path = Path(os.path.realpath(root / name))
    if not _may_hold_instructions(path, root):
        raise FrictionError(f"{name} is not a Markdown or text document.")
    return path


def _may_hold_instructions(path: Path, root: Path) -> bool:
    """Not a script, a setting or anything of git's, to which an import or a link might lead."""
    is_text = path.suffix.lower() in _TEXT_SUFFIXES or (path.name.startswith(".") and path.name.endswith("rules"))
    return is_text and path.is_relative_to(root) and ".git" not in map(str.lower, path.relative_to(root).parts)
