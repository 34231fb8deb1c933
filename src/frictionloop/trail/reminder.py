"""The one-line suggestion to wrap, at the end of a conversation."""

import time
from pathlib import Path

from frictionloop.errors import FrictionError
from frictionloop.phrasing import counted
from frictionloop.projects import locate
from frictionloop.trail import repository, saved
from frictionloop.trail.logs import WRAPS, Logs, own_folder, time_of
from frictionloop.trail.plant import file_of


def wrap_reminder(cwd: str, session: str) -> str:
    """Empty until the person has wrapped once, just after a wrap, and when nothing is left over. Never raises."""
    try:
        place = locate(cwd)
        if not (own_folder() / WRAPS).is_file() or saved.just_wrapped(place):
            return ""
        crumbs = Logs().ours(file_of(session), time_of(saved.last(place))) if session else []
        current = repository.read(Path(place.checkout), time.time())
        changes = saved.without_pages(repository.changes(Path(place.checkout))) if current else []
    except (FrictionError, OSError):
        return ""
    left = {
        "breadcrumb": len(crumbs),
        "uncommitted file": len(changes),
        "unpushed commit": current.ahead if current else 0,
    }
    summary = ", ".join(counted(count, noun) for noun, count in left.items() if count)
    return summary and f"{summary}. `fl wrap` sums up this session."
