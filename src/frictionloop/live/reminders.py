"""What the reminder at the start of a conversation is about."""

import time

from frictionloop.phrasing import DAY
from frictionloop.store import Store, digests, live

_RECENT_DAYS = 30


def snapshot_part(store: Store, project: str) -> tuple[int, bool]:
    """The conversations with friction that review has not shown, and whether a digest is unread."""
    since = max(time.time() - _RECENT_DAYS * DAY, float(store.meta(f"reviewed {project}") or 0))
    return live.conversations_to_review(store, project, since), digests.unread(store) is not None
