"""The theme cache. Verdicts and decisions stay with the events, and every grouping counts those anew."""

from collections.abc import Sequence

from msgspec import Struct, json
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


class Tally(Struct, gc=False):
    """A theme's counts within a time window."""

    theme_id: str
    strength: float
    worded_by: WordedBy
    sessions: int
    last: float
    adopted: bool
    people: int = 1


_COLUMNS = ", ".join(Row.__struct_fields__)
_INSERT = f"INSERT OR REPLACE INTO themes ({_COLUMNS}) VALUES ({', '.join('?' * len(Row.__struct_fields__))})"
_NOT_JUDGED = "id NOT IN (SELECT event_id FROM judged)"
_NOT_PINNED = "(theme_id ISNULL OR theme_id NOT IN (SELECT id FROM themes WHERE worded_by = 'model'))"
_DECIDED = "SELECT theme_id FROM events WHERE theme_id NOTNULL AND decision ="
_MOVE = f"UPDATE events SET theme_id = ? WHERE id = ? AND {_NOT_PINNED}"
# A project with more events than this is grouped anew only when a tenth of them have changed, or very many at once.
_LARGE = 1000
_MOST_PLACED = 300


def stale_projects(store: Store) -> list[str]:
    return store.column("SELECT project FROM stale_themes")


def stale_version(store: Store, project: str) -> int:
    return int(store.value("SELECT version FROM stale_themes WHERE project = ?", project) or 0)


def few_changed(store: Store, project: str) -> list[Event] | None:
    """The events to place among the themes as they are, or None when the project is to be grouped anew."""
    count = size(store, project)
    if count <= _LARGE or store.value("SELECT wholly FROM stale_themes WHERE project = ?", project):
        return None
    if store.value("SELECT count(*) FROM events WHERE project = ? AND grouping NOTNULL", project) > count / 10:
        return None
    where = "id IN (SELECT id FROM events WHERE project = ? AND grouping = 'changed')"
    changed = events.select(store, where, project)
    return changed if len(changed) <= _MOST_PLACED else None


def ungrouped_events(store: Store, project: str, ids: Sequence[str] | None = None) -> list[Event]:
    """What is left for us to group: a model has the last word on the people's words that it has seen."""
    where = f"{events.NOT_DISMISSED} AND {_NOT_PINNED} AND (signature != '' OR {_NOT_JUDGED})"
    if ids is None:
        return events.select(store, f"project = ? AND {where}", project)
    return events.select(store, f"id IN (SELECT value FROM json_each(?)) AND {where}", json.encode(ids).decode())


def lower_case_quotes(store: Store, project: str) -> dict[str, str]:
    """What the person said there, by event, newest first."""
    query = f"""SELECT id, quote FROM events
                WHERE project = ? AND source = 'person' AND {events.NOT_DISMISSED} ORDER BY time DESC"""
    return {id: quote.lower() for id, quote in store.rows(query, project)}


def members(store: Store, theme_id: str) -> list[Event]:
    return events.select(store, f"theme_id = ? AND {events.NOT_DISMISSED}", theme_id)


def replace(store: Store, project: str, found: list[tuple[Row, list[Event]]], version: int) -> None:
    """Store the themes of a whole grouping."""
    with store.transaction():
        if stale_version(store, project) == 0:  # another process did it, or the project was forgotten
            return
        before = dict(store.rows(f"SELECT id, theme_id FROM events WHERE project = ? AND {_NOT_PINNED}", project))
        after = {event.id: row.id for row, members in found for event in members}
        store.write_many(_MOVE, [(after.get(id), id) for id in before | after if before.get(id) != after.get(id)])
        store.write("DELETE FROM themes WHERE project = ? AND worded_by != 'model'", project)
        store.write_many(_INSERT, [astuple(row) for row, _ in found])
        if _finish(store, project, version) and size(store, project) > _LARGE:
            store.write("UPDATE events SET grouping = NULL WHERE project = ? AND grouping NOTNULL", project)


def extend(store: Store, project: str, found: list[tuple[Row, list[Event]]], version: int) -> None:
    """Store new or revised themes, and keep all others."""
    with store.transaction():
        if stale_version(store, project) == 0:
            return
        moved = [(row.id, event.id) for row, members in found for event in members if event.theme_id != row.id]
        store.write_many(_MOVE, moved)
        store.write_many(_INSERT, [astuple(row) for row, _ in found])
        if _finish(store, project, version):
            store.write("UPDATE events SET grouping = 'placed' WHERE project = ? AND grouping = 'changed'", project)


def _finish(store: Store, project: str, version: int) -> bool:
    """Count the themes' conversations. False when events changed meanwhile, which leaves the project stale."""
    recount = f"""
        UPDATE themes SET sessions = now.sessions, last = now.last
        FROM (SELECT themes.id, count(DISTINCT session) AS sessions, coalesce(max(time), 0) AS last
              FROM themes LEFT JOIN events INDEXED BY events_by_theme
                ON theme_id = themes.id AND theme_id NOTNULL AND {events.NOT_DISMISSED}
              WHERE themes.project = ? GROUP BY themes.id) AS now
        WHERE themes.id = now.id AND (themes.sessions, themes.last) != (now.sessions, now.last)"""
    store.write(recount, project)
    return bool(store.write("DELETE FROM stale_themes WHERE project = ? AND version = ?", project, version))


def size(store: Store, project: str) -> int:
    return int(store.value("SELECT count(*) FROM events WHERE project = ?", project))


def pin(store: Store, row: Row, event_ids: Sequence[str]) -> None:
    store.write(_INSERT, *astuple(row))
    store.write_many("UPDATE events SET theme_id = ? WHERE id = ?", [(row.id, id) for id in event_ids])


def rows(store: Store, where: str = "1", *values: str) -> list[Row]:
    return [Row(*row) for row in store.rows(f"SELECT {_COLUMNS} FROM themes WHERE {where}", *values)]


def tallies(store: Store, since: float, where: str = "1", *values: str) -> list[Tally]:
    """Of every theme that has events since then, and none that the person rejected in review."""
    if store.value("SELECT 1 FROM events WHERE time < ?", since):
        counts, source = "count(DISTINCT session), max(time)", "JOIN events INDEXED BY events_by_theme"
        lately = f"theme_id = themes.id AND time >= {since:f} AND {events.NOT_DISMISSED} GROUP BY themes.id"
    else:
        counts, source, lately = "sessions, last", "", "sessions > 0"
    query = f"""
        SELECT themes.id, strength, worded_by, {counts}, themes.id IN ({_DECIDED} 'adopted') FROM themes {source}
        WHERE {where} AND themes.id NOT IN ({_DECIDED} 'rejected') AND {lately}"""
    return [Tally(*row) for row in store.rows(query, *values)]


def among(ids: list[str]) -> tuple[str, str]:
    """A condition for `tallies`, and its value."""
    return "themes.id IN (SELECT value FROM json_each(?))", json.encode(ids).decode()


def leading(project: str, limit: int, certain: float) -> tuple[str, str, str]:
    """A condition for `tallies`, and its values: a project's stumbles, and its best few other recurring themes."""
    best = f"""SELECT id FROM themes
               WHERE project = ? AND worded_by != 'stumble' AND sessions > 1 AND id NOT IN ({_DECIDED} 'rejected')
               ORDER BY sessions * min(strength, {certain}) DESC, worded_by = 'quote', last DESC, id LIMIT {limit:d}"""
    return f"themes.project = ? AND (worded_by = 'stumble' OR themes.id IN ({best}))", project, project


def in_several_projects(store: Store, limit: int) -> list[list[str]]:
    """The ids of the themes that share a subject across projects: for every stumble, and for the commonest others."""
    decided = "SELECT theme_id FROM events WHERE theme_id NOTNULL AND decision NOTNULL"
    undecided = f"FILTER (WHERE sessions > 0 AND id NOT IN ({decided}))"
    shared = "GROUP BY signature, cause, subject HAVING min(project) != max(project)"
    commonest = f"""SELECT subject FROM themes WHERE signature = '' AND subject != '' {shared}
                    AND count(*) {undecided} > 1 ORDER BY sum(sessions) {undecided} DESC, min(rowid) LIMIT ?"""
    groups = "SELECT min(rowid), json_group_array(id) FROM themes WHERE"
    query = f"""{groups} signature > '' {shared} UNION ALL
                {groups} signature = '' AND cause = '' AND subject IN ({commonest}) {shared} ORDER BY 1"""
    return [json.decode(ids) for _, ids in store.rows(query, limit)]
