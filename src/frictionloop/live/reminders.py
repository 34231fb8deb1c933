"""What the reminder at the start of a conversation is about."""

import time

from frictionloop.model import stable_id
from frictionloop.phrasing import DAY
from frictionloop.store import Store, digests, live

_RECENT_DAYS = 30


def mark_reviewed(store: Store, projects: list[str]) -> None:
    """Friction that review has had its look at no longer counts, even if it made no theme."""
    for project in projects:
        store.set_meta(_key(project), str(time.time()))


def snapshot_part(store: Store, project: str) -> tuple[int, bool]:
    """The conversations with friction that review has not shown, and whether a digest is unread."""
    since = max(time.time() - _RECENT_DAYS * DAY, float(store.meta(_key(project)) or 0))
    return live.conversations_to_review(store, project, since), digests.unread(store) is not None


def _key(project: str) -> str:
    return f"reviewed {stable_id(project)}"
