"""Reading digests, and for how many weeks in a row it has been done."""

import time

from frictionloop.phrasing import DAY
from frictionloop.store import Store, digests

GOAL = 4
_NEW_WEEK = 6 * DAY  # a weekly habit slips by some hours
_LAPSE = 14 * DAY


def ack(store: Store) -> digests.Entry | None:
    """Mark the latest digest as read. None when there is none to read."""
    if entry := digests.unread(store):
        entry.acked = time.time()
        digests.save(store, entry)
    return entry


def streak(store: Store) -> int:
    """Worked out from the digests themselves, so forcing and reading several in one week counts as one week."""
    weeks, counted_made, last_ack = 0, 0.0, 0.0
    for entry in reversed(digests.entries(store)):
        if entry.acked is None:
            continue
        if entry.acked - last_ack > _LAPSE:
            weeks, counted_made = 1, max(entry.made, entry.acked - _NEW_WEEK / 2)
        elif entry.made - counted_made >= _NEW_WEEK:
            weeks, counted_made = weeks + 1, entry.made
        last_ack = entry.acked
    return weeks if time.time() - last_ack <= _LAPSE else 0
