"""An instruction file's bytes as text, in a form that turns back into exactly the same bytes."""

import codecs
import re
from pathlib import Path

from msgspec import Struct

from frictionloop.errors import FrictionError
from frictionloop.hosts.instructions import MAX_FILE_BYTES

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_FOREIGN_BYTE = re.compile("[\udc80-\udcff]")


class Document(Struct, frozen=True):
    text: str  # a byte that is not UTF-8 is kept as a lone surrogate
    mark: bytes = b""

    @classmethod
    def decode(cls, data: bytes, name: str) -> "Document":
        mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        try:
            text = data[len(mark) :].decode(_MARKS.get(mark, "utf-8"), "surrogateescape")
        except UnicodeDecodeError as error:
            raise FrictionError(f"{name} is damaged UTF-16 text. Save it as UTF-8.") from error
        if "\0" in text:
            raise FrictionError(f"{name} is not a text file. Save it as UTF-8.")
        return cls(text, mark)

    def encode(self, text: str) -> bytes:
        """Another text, as this file would hold it."""
        return self.mark + text.encode(_MARKS.get(self.mark, "utf-8"), "surrogateescape")

    @property
    def has_foreign_bytes(self) -> bool:
        return bool(_FOREIGN_BYTE.search(self.text))

    @property
    def is_utf8(self) -> bool:
        return self.mark in (b"", codecs.BOM_UTF8) and not self.has_foreign_bytes


def printable(text: str) -> str:
    return _FOREIGN_BYTE.sub("\ufffd", text)


def read_bytes(path: Path, name: str) -> bytes | None:
    """None when there is no such file."""
    try:
        if not path.exists():
            return None
        if not path.is_file():
            raise FrictionError(f"{name} is not a file.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise FrictionError(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB for an instruction file.")
        return path.read_bytes()
    except OSError as error:
        raise FrictionError(f"{name} cannot be read ({error.strerror}).") from error


def read_document(path: Path, name: str) -> Document:
    return Document.decode(read_bytes(path, name) or b"", name)
