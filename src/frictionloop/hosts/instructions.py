"""What a host says about its instruction files: which it loads, which it passes over, and how much it takes."""

import re
from pathlib import Path
from typing import Literal, Protocol

from msgspec import Struct

from frictionloop.hosts import parts

MAX_FILE_BYTES = 2_000_000


class InstructionFile(Struct, frozen=True):
    path: Path  # as the host names it, so it may be a link
    personal: bool = False  # the person's own, not the team's
    always: bool = True  # False when it loads only for some paths, or on request


class Unread(Struct, frozen=True):
    """A file that looks as if it were meant for the host, which does not load it."""

    path: Path
    why: str  # a sentence with the cause and the remedy


class Budget(Struct, frozen=True):
    """The host cuts these files once they hold more than this together."""

    paths: tuple[Path, ...]
    limit: int
    unit: Literal["bytes", "characters"]


class Instructions(Protocol):
    PROJECT_FILE: str  # the file to create in a checkout that has none, and the name that counts in subfolders

    def personal_file(self) -> Path | None:
        """Where the person's own rules for every project go, whether or not it exists."""

    def used_in(self, checkout: Path) -> bool:
        """Whether the checkout holds a file or folder that only this agent's users would have."""

    def loaded(self, checkout: Path) -> list[InstructionFile]:
        """The existing files that the agent loads when started there, the person's own and imports included."""

    def unread(self, checkout: Path) -> list[Unread]: ...

    def budgets(self, checkout: Path) -> list[Budget]: ...


def instruction_hosts() -> dict[str, Instructions]:
    return parts("instructions")


def peek(path: Path) -> str:
    """A file's text, to look for imports and front matter; "" when it is missing, unreadable or over the limit."""
    try:
        if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
            return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        pass
    return ""


def front_matter(text: str) -> str:
    """The lines between a leading `---` and the next, both included; "" when there are none."""
    match = re.match(r"---[ \t]*\r?\n(?:.*\n)*?---[ \t]*(?:\r?\n|\Z)", text)
    return match[0] if match else ""
