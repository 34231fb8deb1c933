"""The small files that hooks keep in the data folder, through system calls alone."""

import marshal
import time

from frictionloop.kernel.system import WINDOWS, data_home, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OPT_OUTS = "live/opt-outs"  # in the data folder
_BINARY: int = getattr(native, "O_BINARY", 0)
_PRIME = (1 << 64) - 59


def live_path(name: str) -> str:
    """All that lies in this folder is short-lived or can be rebuilt."""
    return f"{data_home()}/live/{name}"


def key(text: str | bytes) -> str:
    """A short name for any text, that every file system allows. It is no protection for a secret."""
    raw = text.encode("utf-8", "replace") if isinstance(text, str) else text
    return f"{int.from_bytes(raw + b'frictionloop') % _PRIME:016x}"


def stamp(path: str) -> tuple[int, int]:
    """When a file last changed, in nanoseconds, and its size. Zeros if it is not there."""
    try:
        status = native.stat(path)
    except (OSError, ValueError):
        return (0, 0)
    return (status.st_mtime_ns, status.st_size)


def unchanged(stamps: "list[tuple[str, int, int]]") -> bool:
    """Whether each path still has this stamp. There may be hundreds, so this spares a call for each."""
    stat = native.stat
    for path, changed, size in stamps:
        try:
            status = stat(path)
        except (OSError, ValueError):
            if changed or size:
                return False
        else:
            if status.st_mtime_ns != changed or status.st_size != size:
                return False
    return True


def age(path: str) -> float:
    """Seconds since a file changed: decades, if it is not there."""
    return time.time() - stamp(path)[0] / 1e9


def read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def load(path: str) -> "Any":
    """A value that `save` wrote. None if the file is missing or damaged."""
    try:
        return marshal.loads(read(path))
    except (OSError, EOFError, ValueError, TypeError):
        return None


def save(path: str, value: "Any") -> None:
    replace(path, marshal.dumps(value))


def replace(path: str, data: bytes) -> None:
    """Write a file in one step, so that a hook beside us reads the old or the new."""
    draft = f"{path}.{native.getpid()}.tmp"
    try:
        with open(create(draft, native.O_WRONLY | native.O_TRUNC), "wb") as file:
            file.write(data)
        native.replace(draft, path)
    except OSError:
        discard(draft)
        raise


def touch(path: str) -> None:
    native.close(create(path, native.O_WRONLY))
    native.utime(path, ns=(time.time_ns(),) * 2)


def discard(path: str) -> None:
    try:  # noqa: SIM105 (importing contextlib costs more than the whole hook)
        native.unlink(path)
    except OSError:
        pass


def create(path: str, flags: int) -> int:
    """Open a private file, making it and its folders if need be."""
    flags |= native.O_CREAT | _BINARY
    try:
        return native.open(path, flags, 0o600)
    except FileNotFoundError:
        import os

        os.makedirs(data_home(), 0o700, exist_ok=True)
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        return native.open(path, flags, 0o600)


def parent(path: str) -> str:
    """The folder above, or "" at the top."""
    return path[: max(path.rfind("/"), path.rfind("\\") if WINDOWS else 0, 0)]
