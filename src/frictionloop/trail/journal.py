"""Appending to the trail's JSON-lines files. `fl plant` starts here, so not even `json` is imported."""

import os
import sys
import time
from _thread import allocate_lock

from frictionloop.kernel import hook_json
from frictionloop.kernel.redaction import redact
from frictionloop.kernel.system import data_home

SCHEMA_VERSION = 1
_FLAGS = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
_threads = allocate_lock()  # a file lock belongs to the whole process


class Locked:
    """One of our files, open for appending, with every other writer waiting. `name` is relative to the data folder."""

    def __init__(self, name: str) -> None:
        self._path = os.path.join(data_home(), name)

    def __enter__(self) -> "Locked":
        os.makedirs(data_home(), mode=0o700, exist_ok=True)
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        self._descriptor = os.open(self._path, _FLAGS, 0o600)
        _threads.acquire()
        try:
            _lock(self._descriptor)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            os.close(self._descriptor)
        finally:
            _threads.release()

    def read(self) -> bytes:
        # Through our own descriptor: closing any other one on this file would drop the lock.
        with open(self._descriptor, "rb", closefd=False) as file:
            file.seek(0)
            return file.read()

    def append(self, record: "dict[str, object]") -> None:
        """Add one whole line, or nothing."""
        line = hook_json.compact(redacted(record)).encode("utf-8", "replace") + b"\n"
        size = os.lseek(self._descriptor, 0, os.SEEK_END)
        if size:
            os.lseek(self._descriptor, -1, os.SEEK_END)
            if os.read(self._descriptor, 1) != b"\n":
                line = b"\n" + line
        if os.write(self._descriptor, line) != len(line):
            os.ftruncate(self._descriptor, size)
            raise OSError(f"no room for another line in {self._path}")

    def replace(self, content: bytes) -> None:
        """In place, because waiting writers already hold this very file open."""
        os.ftruncate(self._descriptor, 0)
        os.write(self._descriptor, content)


def append(name: str, record: "dict[str, object]") -> None:
    with Locked(name) as file:
        file.append(record)


def stamp(seconds: float | None = None) -> str:
    """That time, or now, as local ISO 8601 to the second."""
    text = time.strftime("%Y-%m-%dT%H:%M:%S%z", time.localtime(seconds))
    return f"{text[:-2]}:{text[-2:]}"


def redacted(record: "dict[str, object]") -> "dict[str, object]":
    return {redact(str(key)): _redacted_value(str(key), value) for key, value in record.items()}


def _redacted_value(key: str, value: object) -> object:
    if isinstance(value, dict):
        return redacted(value)
    if isinstance(value, list | tuple):
        return [_redacted_value(key, each) for each in value]
    if not isinstance(value, str):
        return value
    # Some values give themselves away, and others only by the name that they are kept under.
    safe = redact(value)
    named = f'{key}="{safe}"'
    if safe != value or (hidden := redact(named)) == named:
        return safe
    return hidden.partition("=")[2].strip('"')


def _lock(descriptor: int) -> None:
    """Not `kernel.locks`, whose imports `fl plant` has no time for."""
    if sys.platform == "win32":
        import msvcrt

        # Windows keeps readers out of locked bytes, so lock one far past the end.
        os.lseek(descriptor, 2**31 - 2, os.SEEK_SET)
        deadline = time.monotonic() + 30
        while True:
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                break
            except PermissionError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.005)
    else:
        os.lockf(descriptor, os.F_LOCK, 0)
