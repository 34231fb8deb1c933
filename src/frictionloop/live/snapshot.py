"""All that a hook needs to know about a checkout, worked out beforehand and stamped with what it was made from.

The file is a small header and then its parts, each read only when it is asked for.
"""

import marshal
import sys
import time

from frictionloop import __version__
from frictionloop.kernel import hook_files
from frictionloop.kernel.hook_call import Call
from frictionloop.kernel.system import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

VERSION = (__version__, sys.hexversion)
# The stamps of each rule's own file. Git replaces files, which shows in their folder's; only an editor writes in place.
RULE_FILES = "rule files"
LOCK = "snapshot"
_WAIT_SECONDS = 3


class DamagedError(Exception):
    """The file is not as it was written."""


class Snapshot:
    def __init__(self, file: "BinaryIO", path: str) -> None:
        self._file, self._path = file, path
        size = int.from_bytes(file.read(4)) % (1 << 24)
        self._start = 4 + size
        self._index, length, self.facts = marshal.loads(file.read(size))
        if file.seek(0, 2) != self._start + length:
            raise ValueError("cut short")

    def __del__(self) -> None:
        self._file.close()

    def has(self, name: str) -> bool:
        return name in self._index

    def part(self, name: str) -> "Any":
        if name not in self._index:
            return None
        offset, length = self._index[name]
        self._file.seek(self._start + offset)
        try:
            return marshal.loads(self._file.read(length))
        except (EOFError, ValueError, TypeError) as error:
            hook_files.discard(self._path)
            raise DamagedError("a snapshot was damaged, and will be rebuilt") from error

    def is_fresh(self, thorough: bool) -> bool:
        sources = self.facts["sources"] + ((thorough and self.part(RULE_FILES)) or [])
        return time.time() < self.facts["expires"] and hook_files.unchanged(sources)


def encode(facts: "dict[str, Any]", parts: "dict[str, Any]") -> bytes:
    index, body = {}, b""
    for name, value in parts.items():
        if value:
            encoded = marshal.dumps(value)
            index[name] = (len(body), len(encoded))
            body += encoded
    header = marshal.dumps((index, len(body), facts))
    return len(header).to_bytes(4) + header + body


def current(call: Call) -> Snapshot:
    """The snapshot for this call. One that is out of date is rebuilt first, so that a new rule holds at once."""
    folder = _worktree_around(call.cwd) if call.tool and call.cwd not in ("", call.folder) else ""
    return of_folder(folder or call.folder, call)


def of_folder(folder: str, call: Call) -> Snapshot:
    if call.event in ("start", "subagent", "prompt"):
        _wait_for_worker()
    thorough = call.event in ("start", "before_tool", "finish")
    found = load(folder)
    # A conversation's end needs only the project's name, and the host may not wait.
    if found and (call.event == "end" or found.is_fresh(thorough)):
        return found

    from frictionloop.kernel import locks

    try:
        lock = locks.acquire(LOCK, _WAIT_SECONDS)
    except OSError:
        lock = None
    try:
        found = load(folder)  # the hook that had the lock has probably built it
        if found and found.is_fresh(thorough):
            return found
        from frictionloop.live import snapshot_build

        return snapshot_build.for_hook(folder, found)
    finally:
        locks.release(lock)


def path_of(folder: str) -> str:
    return hook_files.live_path(f"snapshots/{hook_files.key(folder)}")


def load(folder: str) -> Snapshot | None:
    found = load_file(path_of(folder))
    return found if found and (found.facts.get("version"), found.facts.get("folder")) == (VERSION, folder) else None


def is_damaged(folder: str) -> bool:
    return native.access(path_of(folder), native.R_OK) and not load_file(path_of(folder))


def load_file(path: str) -> Snapshot | None:
    """None if it is missing or damaged."""
    try:
        return Snapshot(open(path, "rb", buffering=0), path)
    except (OSError, EOFError, ValueError, TypeError):
        return None


def awaited() -> str:
    """A file that exists while the worker takes in something that the next conversation should recall."""
    return hook_files.live_path("awaited")


def _wait_for_worker() -> None:
    while 0 <= hook_files.age(awaited()) < _WAIT_SECONDS:
        time.sleep(0.01)


def _worktree_around(folder: str) -> str:
    while folder and not native.access(f"{folder}/.git", native.F_OK):
        folder = hook_files.parent(folder)
    return folder
