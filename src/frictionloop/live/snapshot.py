"""All that a hook needs to know about a checkout, worked out beforehand and stamped with what it was made from."""

import sys
import time

from frictionloop import __version__
from frictionloop.kernel import hook_files
from frictionloop.kernel.hook_call import Call
from frictionloop.kernel.system import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERSION = (__version__, sys.hexversion)
_WAIT_SECONDS = 3


def current(call: Call) -> "dict[str, Any]":
    """The snapshot for this call. One that is out of date is rebuilt first, so that a new rule holds at once."""
    folder = _worktree_around(call.cwd) if call.tool and call.cwd not in ("", call.folder) else ""
    folder = folder or call.folder
    if call.event in ("start", "subagent", "prompt"):
        wait_for_worker()
    found = load(folder)
    # A conversation's end needs only the project's name, and the host may not wait.
    if found and (call.event == "end" or is_fresh(found)):
        return found

    from frictionloop.live import locks

    try:
        lock = locks.acquire("snapshot", _WAIT_SECONDS)
    except OSError:
        lock = None
    try:
        found = load(folder)  # the hook that had the lock has probably built it
        if found and is_fresh(found):
            return found
        from frictionloop.live import snapshot_build

        return snapshot_build.for_hook(folder, found)
    finally:
        locks.release(lock)


def path_of(folder: str) -> str:
    return hook_files.live_path(f"snapshots/{hook_files.key(folder)}")


def load(folder: str) -> "dict[str, Any] | None":
    found = hook_files.load(path_of(folder))
    return found if isinstance(found, dict) and found.get("is") == (VERSION, folder) else None


def is_fresh(snapshot: "dict[str, Any]") -> bool:
    stamp = hook_files.stamp
    return time.time() < snapshot["expires"] and all(stamp(path) == was for path, was in snapshot["sources"])


def awaited() -> str:
    """A file that exists while the worker takes in something that the next conversation should recall."""
    return hook_files.live_path("awaited")


def wait_for_worker() -> None:
    while 0 <= hook_files.age(awaited()) < _WAIT_SECONDS:
        time.sleep(0.01)


def _worktree_around(folder: str) -> str:
    while folder and not native.access(f"{folder}/.git", native.F_OK):
        folder = hook_files.parent(folder)
    return folder
