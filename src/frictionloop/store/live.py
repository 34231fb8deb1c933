"""Queries behind the hooks."""

from frictionloop.model import Event, stable_id
from frictionloop.store import events
from frictionloop.store.database import Store

_OPEN = "source = 'person' AND decision IS NULL"


def watch(store: Store, path: str, project: str, now: float) -> None:
    store.write("INSERT OR REPLACE INTO watched VALUES (?, ?, ?)", path, project, now)


def watched(store: Store) -> list[str]:
    return store.column("SELECT path FROM watched")


def note_heard(store: Store, event: Event) -> None:
    store.write("INSERT OR IGNORE INTO heard VALUES (?, ?, ?, ?)", event.id, event.project, event.time, _opening(event))


def event_heard_as(store: Store, id: str, session: str) -> Event | None:
    """The event that a hook handed over under this id, whatever it is called now."""
    for project, time, words in store.rows("SELECT project, time, words FROM heard WHERE id = ?", id):
        span = (time - events.SAME_MESSAGE_SECONDS, time + events.SAME_MESSAGE_SECONDS)
        nearby = events.select(store, "project = ? AND time BETWEEN ? AND ? AND session = ?", project, *span, session)
        if same := {abs(event.time - time): event for event in nearby if _opening(event) == words}:
            return same[min(same)]
    return None


def forget_before(store: Store, time: float) -> None:
    store.write("DELETE FROM watched WHERE seen < ?", time)
    store.write("DELETE FROM heard WHERE time < ?", time)


def to_recall(store: Store, project: str, limit: int) -> list[Event]:
    """What the person confirmed or asked to have remembered, until review has decided on it. Newest first."""
    confirmed = "id IN (SELECT id FROM events INDEXED BY events_with_verdict WHERE verdict = 'yes' AND project = ?)"
    remembered = """id IN (SELECT id FROM events INDEXED BY events_to_remember WHERE quote LIKE 'remember:%'
                    AND (project = ? OR quote LIKE 'remember: personal:%'))"""
    where = f"({confirmed} OR {remembered}) AND +{_OPEN} AND {events.NOT_DISMISSED}"
    return events.select(store, where, project, project, limit=limit)


def verdicts_on_nudges(store: Store, least_durable: float, limit: int) -> list[str]:
    """The newest verdicts on messages that were, or nearly were, worth a nudge."""
    return store.column(
        """SELECT verdict FROM events INDEXED BY events_with_verdict
           WHERE verdict IS NOT NULL AND source = 'person' AND durable >= ? AND durable < 1
           ORDER BY time DESC LIMIT ?""",
        least_durable,
        limit,
    )


def conversations_to_review(store: Store, project: str, since: float) -> int:
    count: int = store.value(
        f"""SELECT count(DISTINCT session) FROM (SELECT session FROM events WHERE project = ? AND time > ?
            AND decision IS NULL AND {events.NOT_DISMISSED} AND (confidence != 'low' OR verdict = 'yes')
            ORDER BY time DESC LIMIT 5000)""",
        project,
        since,
    )
    return count


def last_action(store: Store, project: str, session: str, before: float) -> tuple[str, str, str] | None:
    """The tool, command and path of the agent's last change in the hour before."""
    found = store.rows(
        """SELECT tool, command, path FROM actions WHERE project = ? AND time BETWEEN ? AND ? AND session = ?
           AND kind != 'other' AND NOT by_person ORDER BY time DESC LIMIT 1""",
        project,
        before - 3600,
        before,
        session,
    )
    return found[0] if found else None


def an_agent_may_have_touched(store: Store, project: str, path: str, name: str, since: float) -> bool:
    query = """SELECT 1 FROM actions WHERE project = ? AND time > ? AND NOT by_person
               AND (path = ? OR instr(command, ?) OR instr(command, 'git '))"""
    return bool(store.value(query, project, since, path, name))


def conversations_since(store: Store, host: str, project: str | None, since: float) -> int:
    query = "SELECT count(*) FROM conversations WHERE host = ? AND project = coalesce(?, project) AND started > ?"
    count: int = store.value(query, host, project, since)
    return count


def _opening(event: Event) -> str:
    return stable_id(" ".join(event.quote.split())[:40])
