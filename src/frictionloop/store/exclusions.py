"""What must never be stored: times when the person had opted out, and what they had us forget."""

from collections.abc import Callable
from functools import cache, cached_property

from msgspec import Struct

from frictionloop.folders import paths_around
from frictionloop.kernel import hook_files
from frictionloop.kernel.redaction import redact
from frictionloop.model import host_session
from frictionloop.store.database import Store

DISABLED = "disabled"


class Span(Struct):
    project: str  # empty for every project
    session: str  # empty for every session
    since: float
    until: float | None  # None while it lasts
    # It also covers what is inside the project's folder, and the folder once moved. With a session, it stands for a
    # conversation that has worked in that folder, and covers it in any project.
    follows_folder: bool = False

    def holds_at(self, time: float) -> bool:
        # Some agents record only the minute. What may have been typed after an opt-out is treated as if it was.
        latest = time + 60 if time % 60 == 0 else time
        return self.since <= latest and (self.until is None or time <= self.until)


class Exclusions(Struct, dict=True):
    spans: list[Span]
    events: frozenset[str]

    def of(self, project: str, session: str, folder: str = "") -> list[Span]:
        """`folder` is where the conversation began. It may have been a project of its own when it was excluded."""
        sessions = ("", session, host_session(session))
        if not (spans := [span for span in self.spans if span.session in sessions]):
            return []
        outer = paths_around(project)
        own = {"", project, redact(project)} | (paths_around(folder) - outer)
        return [s for s in spans if s.project in own or (s.follows_folder and (s.session or s.project in outer))]

    def covers(self, project: str, session: str, time: float) -> bool:
        return any(span.holds_at(time) for span in self._of_once(project, session))

    @cached_property
    def _of_once(self) -> Callable[[str, str], list[Span]]:
        """`of` reads the disk, and `covers` is asked about every action or event of a conversation."""
        return cache(self.of)

    def differ(self, other: "Exclusions", sessions: set[str]) -> bool:
        """In a way that matters to these conversations."""
        names = {"", *sessions, *map(host_session, sessions)}
        ours, theirs = ([span for span in each.spans if span.session in names] for each in (self, other))
        return ours != theirs or self.events != other.events


def load(store: Store) -> Exclusions:
    rows = store.rows("SELECT project, session, since, until, reason FROM exclusions")
    spans = [Span(project, session, since, until, why == DISABLED) for project, session, since, until, why in rows]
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
    publish(store)


def end(store: Store, project: str, reason: str, until: float) -> bool:
    """Close a project's open spans, and say whether there were any. The time that they covered stays excluded."""
    statement = "UPDATE exclusions SET until = ? WHERE project = ? AND reason = ? AND until IS NULL"
    ended = store.write(statement, until, project, reason)
    publish(store)
    return ended > 0


def leave_out_visit(store: Store, visit: Span) -> None:
    """A conversation has gone to work in a disabled folder. It is left out from the message that sent it there."""
    asked = store.value("SELECT max(time) FROM turns WHERE session = ? AND time <= ?", visit.session, visit.since)
    opt_outs = (span for span in load(store).spans if span.follows_folder and span.project == visit.project)
    visit.since = max(asked or visit.since, min(span.since for span in opt_outs if span.holds_at(visit.since)))
    exclude(store, visit, DISABLED)
    during = "session = ?1 AND time >= ?2 AND (?3 ISNULL OR time <= ?3)"
    for table, unless_judged in (("turns", ""), ("actions", ""), ("events", "AND verdict ISNULL AND decision ISNULL")):
        store.write(f"DELETE FROM {table} WHERE {during} {unless_judged}", visit.session, visit.since, visit.until)


def pass_on(store: Store, former: str, project: str) -> None:
    """To a project's new path. They stay on the former too, which transcripts still name."""
    copy = """INSERT INTO exclusions SELECT ?, session, since, until, reason FROM exclusions WHERE project = ?
              EXCEPT SELECT * FROM exclusions"""
    store.write(copy, project, former)
    publish(store)


def publish(store: Store) -> tuple[list[str], list[str]]:
    """The folders and the conversations that are opted out now, also in a file for those who cannot open the store."""
    with store.transaction():  # so that the last to change them is the last to write
        rows = store.rows("SELECT project, session FROM exclusions WHERE until IS NULL")
        lasting = [project for project, session in rows if not session], [session for _, session in rows if session]
        hook_files.save(str(store.folder / hook_files.OPT_OUTS), lasting)
    return lasting
