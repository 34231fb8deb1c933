"""Reading the files that people edit, and replacing a file so that a kill leaves it whole."""

import glob
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from frictionloop.errors import FrictionError

T = TypeVar("T")


def read_text(path: Path) -> str:
    """A UTF-8 file's text, without its byte-order mark and with "\\n" line ends."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise FrictionError(f"{path} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from error


def read_as(path: Path, shape: type[T]) -> T:
    """A TOML or JSON file, by its suffix. One that has another shape is an error that names it."""
    decode = msgspec.toml.decode if path.suffix == ".toml" else msgspec.json.decode
    try:
        return decode(read_text(path), type=shape)
    except msgspec.DecodeError as error:
        raise FrictionError(f"{path}: {error}") from error


def is_inside(path: Path, folder: Path) -> bool:
    """Whether the path is in the folder once every link has been followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def write_atomically(path: Path, data: bytes | Iterator[bytes], mode: int = 0o666, drafts: Path | None = None) -> None:
    """Replace a file in one step. A link stays a link, and an existing file keeps its permissions.

    It is first written beside its place, or in the folder `drafts`, which must be on the same file system.
    """
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = (drafts or target.parent) / f".{target.name}.{os.urandom(4).hex()}.tmp"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def discard_drafts(path: Path, drafts: Path | None = None) -> None:
    """Delete what a `write_atomically` with these arguments left when it was killed."""
    target = path.resolve()
    for draft in (drafts or target.parent).glob(f".{glob.escape(target.name)}.{'[0-9a-f]' * 8}.tmp"):
        draft.unlink(missing_ok=True)
