"""The digests that have been written, and the counts that go into one."""

from msgspec import Struct
from msgspec.structs import astuple

from frictionloop.store.database import Store
from frictionloop.store.events import COUNTED, PENDING


class Entry(Struct):
    name: str  # of its file
    project: str  # empty when it covers all
    made: float
    events: int
    drafts: int
    acked: float | None = None


def entries(store: Store) -> list[Entry]:
    """Newest first."""
    rows = store.rows("SELECT name, project, made, events, drafts, acked FROM digests ORDER BY made DESC")
    return [Entry(*row) for row in rows]


def unread(store: Store) -> Entry | None:
    """The latest digest, unless it has been read."""
    return next((entry for entry in entries(store)[:1] if entry.acked is None), None)


def save(store: Store, entry: Entry) -> None:
    store.write("INSERT OR REPLACE INTO digests VALUES (?, ?, ?, ?, ?, ?)", *astuple(entry))


class Span:
    """Counts over a stretch of time, in one project or in all."""

    def __init__(self, store: Store, project: str | None, start: float, end: float) -> None:
        self._store = store
        self._where = "time > ? AND time <= ?" + (" AND project = ?" if project else "")
        self._values: tuple[float | str, ...] = (start, end, *([project] if project else []))

    def turns(self) -> int:
        return self._count("turns")

    def conversations(self) -> int:
        return self._count("turns", what="DISTINCT session")

    def turns_with_friction(self) -> int:
        return self._count("events", f"{COUNTED} AND source = 'person' AND id IN (SELECT id FROM turns)")

    def pending(self) -> int:
        return self._count("events", PENDING)

    def tally(self, column: str, condition: str = COUNTED) -> dict[str, int]:
        """Events by one of their columns, commonest first."""
        query = f"SELECT {column}, count(*) FROM events WHERE {self._where} AND {condition} GROUP BY 1 ORDER BY 2 DESC"
        return dict(self._store.rows(query, *self._values))

    def _count(self, table: str, condition: str = "1", what: str = "*") -> int:
        query = f"SELECT count({what}) FROM {table} WHERE {self._where} AND {condition}"
        return int(self._store.value(query, *self._values))
