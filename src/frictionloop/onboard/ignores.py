"""Our block of lines in one of git's ignore files."""

import re
from collections.abc import Sequence
from pathlib import Path

from frictionloop.files import write_atomically

_BEGIN, _END = b"# frictionloop: begin", b"# frictionloop: end"
# A file that had no final line end gets the block without one, so that removing it gives the same bytes back.
_BLOCK = re.compile(rb"%s.*?%s\r?\n|(?:\r?\n)?%s.*?%s\Z" % (_BEGIN, _END, _BEGIN, _END), re.DOTALL)


def lines_in(file: Path) -> list[str]:
    block = _BLOCK.search(file.read_bytes()) if file.is_file() else None
    return block[0].decode().strip().splitlines()[1:-1] if block else []


def write(file: Path, lines: Sequence[str]) -> None:
    """With no lines the block goes, and so does a file that held nothing else."""
    if list(lines) == lines_in(file):
        return
    text = _BLOCK.sub(b"", file.read_bytes()) if file.is_file() else b""
    if lines:
        newline = b"\r\n" if b"\r\n" in text else b"\n"
        block = newline.join([_BEGIN, *(line.encode() for line in lines), _END])
        text += newline + block if text and not text.endswith(b"\n") else block + newline
    if text:
        write_atomically(file, text)
    else:
        file.unlink()


def literal(name: str) -> str:
    """A pattern that matches this path from the top of the checkout, and no other."""
    return "/" + re.sub(r"([\\*?\[ ])", r"\\\1", name)
