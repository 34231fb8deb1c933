"""What has been sent to a model, and what it said."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from frictionloop.model import HISTORY_KINDS, Event
from frictionloop.store import events
from frictionloop.store.database import Store

# Stumbles are exact without a model, and logged events are about tools rather than about the project.
_FOR_A_MODEL = f"signature = '' AND kind IN {HISTORY_KINDS!r}"
_UNASKED = (
    f"{events.PENDING} AND {_FOR_A_MODEL} AND origin != 'model' AND id NOT IN (SELECT event_id FROM second_opinions)"
)


class KnownTheme(NamedTuple):
    id: str
    title: str
    rule: str


def unjudged(store: Store, project: str) -> list[Event]:
    """The events and likely turns that no model has grouped yet. Such a turn comes as the event that it would be."""
    new = "project = ? AND id NOT IN (SELECT event_id FROM judged)"
    found = events.select(store, f"{new} AND {_FOR_A_MODEL} AND {events.NOT_DISMISSED} AND decision IS NULL", project)
    names = ("id", "turn_id", "session", "project", "host", "time", "score", "durable", "quote", "action", "reply")
    turns = store.rows(
        f"""SELECT {", ".join(names)} FROM turns WHERE {new} AND quote != ''
            AND id NOT IN (SELECT id FROM events) AND id NOT IN (SELECT id FROM forgotten_events)""",
        project,
    )
    fields = (dict(zip(names, row, strict=True)) for row in turns)
    return found + [Event(**f, kind="correction", source="person", confidence="low", origin="model") for f in fields]


def mark_judged(store: Store, project: str, ids: Iterable[str]) -> None:
    store.write_many("INSERT OR IGNORE INTO judged VALUES (?, ?)", [(id, project) for id in ids])
    events.mark_stale(store, [project])


def forget_judgements(store: Store, project: str) -> None:
    """Make everything undecided new again."""
    with store.transaction():
        store.write("DELETE FROM judged WHERE project = ?", project)
        store.write(
            "DELETE FROM events WHERE project = ? AND origin = 'model' AND coalesce(verdict, decision) IS NULL", project
        )
        store.write(
            """UPDATE events SET theme_id = NULL WHERE project = ? AND decision IS NULL
               AND theme_id IN (SELECT id FROM themes WHERE worded_by = 'model')""",
            project,
        )
        events.mark_stale(store, [project])


def known_themes(store: Store, project: str) -> list[KnownTheme]:
    """Themes that new items may join, the most recurrent first. Rejected ones are among them, so that they stay so."""
    rows = store.rows(
        """SELECT themes.id, title, rule FROM themes JOIN events ON theme_id = themes.id
           WHERE themes.project = ? AND (worded_by = 'model' OR (worded_by = 'quote' AND decision = 'rejected'))
           GROUP BY themes.id ORDER BY count(DISTINCT session) DESC, max(time) DESC""",
        project,
    )
    return [KnownTheme(*row) for row in rows]


def save_advice(store: Store, project: str, theme_id: str, advice: str) -> None:
    store.write("INSERT OR REPLACE INTO theme_advice VALUES (?, ?, ?)", theme_id, project, advice)


def advice(store: Store, project: str) -> dict[str, str]:
    return dict(store.rows("SELECT theme_id, advice FROM theme_advice WHERE project = ?", project))


def hand_out(store: Store, project: str, labels: Mapping[str, str]) -> None:
    with store.transaction():
        store.write("DELETE FROM handed_out WHERE project = ?", project)
        store.write_many("INSERT INTO handed_out VALUES (?, ?, ?)", [(project, *pair) for pair in labels.items()])


def handed_out(store: Store, project: str) -> dict[str, str]:
    return dict(store.rows("SELECT label, meaning FROM handed_out WHERE project = ?", project))


def unasked(store: Store, projects: Sequence[str], limit: int) -> list[Event]:
    """The newest pending events that the background pass has not asked about."""
    return events.select(store, f"{_UNASKED} AND project IN ({', '.join('?' * len(projects))})", *projects, limit=limit)


def count_unasked(store: Store) -> int:
    return int(store.value(f"SELECT count(*) FROM events WHERE {_UNASKED}"))


def settle(store: Store, asked: Iterable[Event], real: Iterable[str], dismissed: Iterable[str]) -> None:
    """Record a model's opinion. "yes" and "no" are a person's verdicts, so neither is given or overruled here."""
    with store.transaction():
        store.write_many("INSERT OR IGNORE INTO second_opinions VALUES (?, ?)", [(e.id, e.project) for e in asked])
        for change, ids in (("confidence = 'high'", real), ("verdict = 'ignore'", dismissed)):
            store.write_many(f"UPDATE events SET {change} WHERE id = ? AND {events.PENDING}", [(id,) for id in ids])
        events.mark_stale(store, {event.project for event in asked})
