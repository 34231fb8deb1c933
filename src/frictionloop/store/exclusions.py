"""What must never be stored: times when the person had opted out, and what they had us forget."""

from msgspec import Struct

from frictionloop.model import host_session
from frictionloop.store.database import Store


class Span(Struct):
    project: str  # empty for every project
    session: str  # empty for every session
    since: float
    until: float | None  # None while it lasts


class Exclusions(Struct):
    spans: list[Span]
    events: frozenset[str]

    def of(self, project: str, session: str) -> list[Span]:
        sessions = ("", session, host_session(session))
        return [span for span in self.spans if span.project in ("", project) and span.session in sessions]

    def covers(self, project: str, session: str, time: float) -> bool:
        # Some agents record only the minute. What may have been typed after an opt-out is treated as if it was.
        latest = time + 60 if time % 60 == 0 else time
        return any(s.since <= latest and (s.until is None or time <= s.until) for s in self.of(project, session))


def load(store: Store) -> Exclusions:
    spans = [Span(*row) for row in store.rows("SELECT project, session, since, until FROM exclusions")]
    return Exclusions(spans, frozenset(store.column("SELECT id FROM forgotten_events")))


def exclude(store: Store, span: Span, reason: str) -> None:
    """Bind every later scan and import. Repeating it changes nothing."""
    store.write(
        """INSERT INTO exclusions SELECT ?1, ?2, ?3, ?4, ?5 WHERE NOT EXISTS (
           SELECT 1 FROM exclusions WHERE project = ?1 AND session = ?2 AND since <= ?3 AND until IS ?4 AND reason = ?5)
        """,
        span.project,
        span.session,
        span.since,
        span.until,
        reason,
    )


def end(store: Store, project: str, reason: str, until: float) -> bool:
    """Close a project's open span, and say whether there was one. The time that it covered stays excluded."""
    statement = "UPDATE exclusions SET until = ? WHERE project = ? AND session = '' AND reason = ? AND until IS NULL"
    return store.write(statement, until, project, reason) > 0
