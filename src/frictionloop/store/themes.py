"""The theme cache. Counts, verdicts and decisions are read from the events, so they are never out of date."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import astuple

from frictionloop.model import Event, Source, WordedBy
from frictionloop.store import events
from frictionloop.store.database import Store


class Row(Struct):
    id: str
    project: str
    source: Source
    worded_by: WordedBy
    title: str
    rule: str
    signature: str = ""
    cause: str = ""
    fix: str = ""
    strength: float = 1.0
    subject: str = ""  # the rule's terms, the unwanted ones marked with a minus


class Tally(Struct):
    """A theme's counts within a time window."""

    theme_id: str
    strength: float
    worded_by: WordedBy
    sessions: int
    last: float
    adopted: bool
    people: int = 1


_INSERT = f"INSERT OR REPLACE INTO themes VALUES ({', '.join('?' * len(Row.__struct_fields__))})"
_NOT_JUDGED = "id NOT IN (SELECT event_id FROM judged)"
_NOT_PINNED = "(theme_id ISNULL OR theme_id NOT IN (SELECT id FROM themes WHERE worded_by = 'model'))"


def stale_projects(store: Store) -> list[str]:
    return store.column("SELECT project FROM stale_themes")


def stale_version(store: Store, project: str) -> int:
    return int(store.value("SELECT version FROM stale_themes WHERE project = ?", project) or 0)


def ungrouped_events(store: Store, project: str) -> list[Event]:
    """What is left for us to group: a model has the last word on the people's words that it has seen."""
    where = f"project = ? AND {events.NOT_DISMISSED} AND {_NOT_PINNED} AND (signature != '' OR {_NOT_JUDGED})"
    return events.select(store, where, project)


def replace(store: Store, project: str, found: list[tuple[Row, list[Event]]], version: int) -> None:
    with store.transaction():
        if stale_version(store, project) == 0:  # another process did it, or the project was forgotten
            return
        before = dict(store.rows(f"SELECT id, theme_id FROM events WHERE project = ? AND {_NOT_PINNED}", project))
        after = {event.id: row.id for row, members in found for event in members}
        moved = [(after.get(id), id) for id in before | after if before.get(id) != after.get(id)]
        store.write_many(f"UPDATE events SET theme_id = ? WHERE id = ? AND {_NOT_PINNED}", moved)
        store.write("DELETE FROM themes WHERE project = ? AND worded_by != 'model'", project)
        store.write_many(_INSERT, [astuple(row) for row, _ in found])
        store.write("DELETE FROM stale_themes WHERE project = ? AND version = ?", project, version)


def pin(store: Store, row: Row, event_ids: Sequence[str]) -> None:
    store.write(_INSERT, *astuple(row))
    store.write_many("UPDATE events SET theme_id = ? WHERE id = ?", [(row.id, id) for id in event_ids])


def rows(store: Store, where: str = "1", *values: str) -> list[Row]:
    return [Row(*row) for row in store.rows(f"SELECT * FROM themes WHERE {where}", *values)]


def tallies(store: Store, since: float, where: str = "1", *values: str) -> list[Tally]:
    """Of every theme that has events since then, and none that the person rejected in review."""
    query = f"""
        SELECT theme_id, strength, worded_by, count(DISTINCT session), max(time),
               theme_id IN (SELECT theme_id FROM events WHERE decision = 'adopted' AND theme_id NOTNULL)
        FROM themes JOIN events INDEXED BY events_by_theme ON theme_id = themes.id
        WHERE time >= ? AND {events.NOT_DISMISSED} AND {where}
          AND themes.id NOT IN (SELECT theme_id FROM events WHERE decision = 'rejected' AND theme_id NOTNULL)
        GROUP BY themes.id"""
    return [Tally(*row) for row in store.rows(query, since, *values)]
