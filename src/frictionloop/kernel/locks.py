"""Locks that die with their process. filelock takes several times as long to import as a hook has."""

import sys
import time

from frictionloop.kernel.hook_files import create, live_path
from frictionloop.kernel.system import native


def acquire(name: str, wait: float = 0) -> int | None:
    return acquire_file(live_path(f"{name}.lock"), wait)


def acquire_file(path: str, wait: float) -> int | None:
    """A file descriptor that holds the lock until it is closed, or None if the lock stayed with another."""
    descriptor = create(path, native.O_RDWR)
    deadline = time.monotonic() + wait
    while not _try(descriptor):
        if time.monotonic() >= deadline:
            native.close(descriptor)
            return None
        time.sleep(0.01)
    return descriptor


def release(descriptor: int | None) -> None:
    if descriptor is not None:
        native.close(descriptor)


def _try(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
