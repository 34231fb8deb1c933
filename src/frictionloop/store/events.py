"""Reading events, adding those that no transcript gave, and recording what people decide about them."""

import time
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import astuple

from frictionloop.errors import FrictionError
from frictionloop.kernel.redaction import redact
from frictionloop.model import Event, Verdict, host_session
from frictionloop.phrasing import DAY
from frictionloop.store import exclusions
from frictionloop.store.database import Store
from frictionloop.store.gate import Value

FIELDS = Event.__struct_fields__
INSERT = f"INSERT INTO events ({', '.join(FIELDS)}) VALUES ({', '.join('?' * len(FIELDS))})"
# Conditions on the events table, so that every command counts alike.
COUNTED = "(verdict = 'yes' OR (verdict IS NULL AND confidence = 'high'))"
PENDING = "(verdict IS NULL AND confidence != 'high')"
NOT_DISMISSED = "(verdict IS NULL OR verdict = 'yes')"

# A hook or another tool stamps a message at a slightly different moment than the transcript does.
SAME_MESSAGE_SECONDS = 300


def select(store: Store, where: str = "1", *values: Value, limit: int | None = None) -> list[Event]:
    """Events that meet an SQL condition, newest first."""
    query = f"SELECT {', '.join(FIELDS)} FROM events WHERE {where} ORDER BY time DESC LIMIT ?"
    return [Event(*row) for row in store.rows(query, *values, -1 if limit is None else limit)]


class Recent(NamedTuple):
    events: list[Event]
    beyond_limit: int
    older: int


def recent(store: Store, project: str | None, days: float | None, kind: str | None, limit: int | None = None) -> Recent:
    where, values = _matching(project=project, kind=kind)
    since = time.time() - days * DAY if days else 0.0
    found = select(store, f"{where} AND time >= ?", *values, since, limit=limit)
    total, lately = store.rows(f"SELECT count(*), total(time >= ?) FROM events WHERE {where}", since, *values)[0]
    return Recent(found, int(lately) - len(found), total - int(lately))


def pending(store: Store, project: str | None, limit: int | None = None) -> list[Event]:
    where, values = _matching(project=project)
    return select(store, f"{where} AND {PENDING}", *values, limit=limit)


def pending_count(store: Store, project: str | None) -> int:
    where, values = _matching(project=project)
    return int(store.value(f"SELECT count(*) FROM events WHERE {where} AND {PENDING}", *values))


def _matching(**columns: str | None) -> tuple[str, list[str]]:
    given = {name: value for name, value in columns.items() if value is not None}
    return " AND ".join(f"{name} = ?" for name in given) or "1", list(given.values())


def find(store: Store, prefix: str) -> Event:
    """The one event whose id begins so."""
    found = select(store, "id >= ? AND id < ?", prefix.lower(), prefix.lower() + "~", limit=2) if prefix else []
    if not found:
        raise FrictionError(f"No event has an id that starts with {prefix!r}. `fl recent` lists them.")
    if len(found) > 1:
        raise FrictionError(f"Several events have an id that starts with {prefix!r}. Give more of it.")
    return found[0]


def add(store: Store, events: Iterable[Event]) -> int:
    """Store events from a hook, a log or an import; returns how many were new.

    Known, forgotten and opted-out events are skipped. One that a transcript already gave only lends its verdict.
    """
    added = 0
    with store.transaction():
        excluded = exclusions.load(store)
        for event in events:
            if event.id in excluded.events or excluded.covers(event.project, event.session, event.time):
                continue
            if twin := same_message(store, event, "origin = 'transcript'"):
                if event.verdict and not twin.verdict:
                    set_verdict(store, [twin.id], event.verdict)
            elif store.write(f"{INSERT} ON CONFLICT DO NOTHING", *astuple(event)):
                added += 1
                mark_stale(store, [event.project], wholly=False)
    return added


def same_message(store: Store, event: Event, where: str) -> Event | None:
    """The stored event, among those that meet the condition, that records the same typed words."""
    if event.source != "person":
        return None
    words = " ".join(redact(event.quote).split())
    span = (event.time - SAME_MESSAGE_SECONDS, event.time + SAME_MESSAGE_SECONDS)
    nearby = select(store, f"project = ? AND time BETWEEN ? AND ? AND {where}", event.project, *span)
    for other in sorted(nearby, key=lambda other: abs(other.time - event.time)):
        if "hook" in (event.origin, other.origin) and host_session(other.session) != host_session(event.session):
            continue
        # Other tools keep only the start of a message.
        shorter, longer = sorted((words, " ".join(other.quote.split())), key=len)
        if shorter == longer or (len(shorter) >= 40 and longer.startswith(shorter.rstrip("…."))):
            return other
    return None


def set_verdict(store: Store, ids: Sequence[str], verdict: Verdict | None) -> None:
    with store.transaction():
        statement = "UPDATE events SET verdict = ?, grouping = 'changed' WHERE id = ?"
        store.write_many(statement, [(verdict, id) for id in ids])
        projects = {project for id in ids for project in store.column("SELECT project FROM events WHERE id = ?", id)}
        mark_stale(store, projects, wholly=False)


def decide(store: Store, ids: Sequence[str], decision: Literal["adopted", "rejected"], rule_id: str | None) -> None:
    """Record review's decision on a theme's events, so that it holds however they are grouped later."""
    store.write_many(
        "UPDATE events SET decision = ?, rule_id = ? WHERE id = ?", [(decision, rule_id, id) for id in ids]
    )


def take_back_rejection(store: Store, theme_id: str) -> None:
    """A confirmed event that is in no theme goes by its own id."""
    store.write("UPDATE events SET decision = NULL WHERE decision = 'rejected' AND ? IN (theme_id, id)", theme_id)


def mark_stale(store: Store, projects: Iterable[str], wholly: bool = True) -> None:
    """Their themes are out of date: `wholly`, or only as far as new and revised events go."""
    statement = """INSERT INTO stale_themes (project, wholly) VALUES (?, ?)
                   ON CONFLICT DO UPDATE SET version = version + 1, wholly = max(wholly, excluded.wholly)"""
    store.write_many(statement, [(project, wholly) for project in projects])
