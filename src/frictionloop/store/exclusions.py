"""What must never be stored: times when the person had opted out, and what they had us forget."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from frictionloop.model import host_session
from frictionloop.store.database import Store

DISABLED = "disabled"
# The paths under which a repository was disabled. It moves with the repository, and no clone brings one.
FORMER_PATHS = ".git/frictionloop-disabled"


class Span(Struct):
    project: str  # empty for every project
    session: str  # empty for every session
    since: float
    until: float | None  # None while it lasts
    follows_folder: bool = False  # it also covers what is inside the project's folder, and the folder once moved


class Exclusions(Struct):
    spans: list[Span]
    events: frozenset[str]

    def of(self, project: str, session: str) -> list[Span]:
        sessions = ("", session, host_session(session))
        spans = [span for span in self.spans if span.session in sessions]
        related = _paths_around(project) if any(span.follows_folder for span in spans) else ()
        return [s for s in spans if s.project in ("", project) or (s.follows_folder and s.project in related)]

    def covers(self, project: str, session: str, time: float) -> bool:
        # Some agents record only the minute. What may have been typed after an opt-out is treated as if it was.
        latest = time + 60 if time % 60 == 0 else time
        return any(s.since <= latest and (s.until is None or time <= s.until) for s in self.of(project, session))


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


def end(store: Store, project: str, reason: str, until: float) -> bool:
    """Close a project's open span, and say whether there was one. The time that it covered stays excluded."""
    statement = "UPDATE exclusions SET until = ? WHERE project = ? AND session = '' AND reason = ? AND until IS NULL"
    return store.write(statement, until, project, reason) > 0


def former_paths(folder: str) -> list[str]:
    with suppress(OSError, ValueError), open(os.path.join(folder, FORMER_PATHS), encoding="utf-8") as file:
        return file.read().splitlines()
    return []


def _paths_around(project: str) -> set[str]:
    """The present and former paths of a folder and of those that hold it. The home folder holds no project."""
    paths, home = set(), str(Path.home())
    while os.path.isabs(project) and project != home and project not in paths:
        paths.add(project)
        project = os.path.dirname(project)
    return paths.union(*map(former_paths, paths))
