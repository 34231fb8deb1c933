"""Finding events by their words."""

import re

from frictionloop.errors import UsageError
from frictionloop.model import Event
from frictionloop.store import events
from frictionloop.store.database import Store

STATES = {"counted": events.COUNTED, "pending": events.PENDING, "dismissed": f"NOT {events.NOT_DISMISSED}"}
MAX_WORDS, MAX_CHARS = 12, 300


def search(
    store: Store, project: str | None, words: str = "", *, kind: str = "", state: str = "", skip: int = 0, limit: int
) -> list[Event]:
    """Events that hold every word, in the quote or in what it answered; newest first."""
    if len(words) > MAX_CHARS or len(words.split()) > MAX_WORDS:
        raise UsageError(f"Search for at most {MAX_WORDS} words, of {MAX_CHARS} characters in all.")
    given = {name: value for name, value in (("project", project), ("kind", kind or None)) if value is not None}
    conditions, values = [STATES.get(state, "1"), *(f"{name} = ?" for name in given)], list(given.values())
    for word in words.split():
        # SQLite ignores case in ASCII only.
        forms = [word] if word.isascii() else list({word, word.lower(), word.upper(), word.capitalize()})
        patterns = ["%" + re.sub(r"[\\%_]", r"\\\g<0>", form) + "%" for form in forms]
        either = [rf"{column} LIKE ? ESCAPE '\'" for column in ("quote", "action") for _ in patterns]
        conditions.append(f"({' OR '.join(either)})")
        values += patterns * 2
    return events.select(store, " AND ".join(conditions), *values, limit=skip + limit)[skip:]
