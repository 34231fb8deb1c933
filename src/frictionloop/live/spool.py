"""Records that wait for the worker: a file for each hook run, so that writers never meet."""

import time

from frictionloop.kernel import hook_files
from frictionloop.kernel.system import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NEW = "spool"
SET_ASIDE = "set-aside"  # what the worker could not use yet. It wakes nobody, and joins the next pass


def add(records: "list[dict[str, Any]]", pile: str = NEW) -> None:
    hook_files.save(hook_files.live_path(f"{pile}/{time.time_ns()}-{native.getpid()}"), records)


def waiting(pile: str = NEW) -> list[str]:
    """The files' paths, oldest first."""
    folder = hook_files.live_path(pile)
    try:
        names = native.listdir(folder)
    except OSError:
        return []
    return [f"{folder}/{name}" for name in sorted(names) if not name.endswith(".tmp")]
