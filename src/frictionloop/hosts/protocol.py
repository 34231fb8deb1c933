"""What a history reader provides. Readers only translate: pairing, detection and storage are shared."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from frictionloop.hosts import parts
from frictionloop.model import Conversation

STEPS_PER_BATCH = 2000


class Bookmark(Struct):
    """Where a reader stopped in a file. It is stored, and handed back when the file has changed."""

    offset: int = 0  # bytes, or a database's row number. Leave it 0 to be given the whole file each time
    notes: dict[str, str] = {}  # what the header said, such as the folder; never conversation text
    bad_lines: int = 0
    long_lines: int = 0
    first_line: int | None = None  # its checksum, to notice that the file was replaced


class Reader(Protocol):
    def roots(self) -> list[Path]:
        """The usual places, whether or not they exist."""

    def find(self, root: Path) -> Iterator[Path]:
        """The files under one of the roots that should be transcripts."""

    def recognises(self, path: Path, head: bytes) -> bool:
        """Whether a file that begins with `head` (up to 64 KB) is one of this host's transcripts."""

    def read(self, path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
        """The steps after the bookmark, about STEPS_PER_BATCH at a time. Moves the bookmark, and counts bad lines.

        A scan may stop after any batch, so by then the bookmark is just past that batch, or still 0.
        A step that is read twice must have the same id both times.
        """


@cache
def readers() -> dict[str, Reader]:
    return parts("reader")
