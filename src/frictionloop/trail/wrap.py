"""Gathering what happened in a stretch of work."""

import time
from pathlib import Path

from msgspec import Struct

from frictionloop import themes
from frictionloop.errors import FrictionError
from frictionloop.model import Event
from frictionloop.phrasing import project_name
from frictionloop.projects import Place
from frictionloop.store import Store, events
from frictionloop.trail import crumbs, decisions, friction, likely_secrets, repository, runs, saved
from frictionloop.trail.crumbs import HOUR, Crumb
from frictionloop.trail.decisions import Decision
from frictionloop.trail.logs import OWN_NAME, RUNS, WINS, Logs, Record, text_of
from frictionloop.trail.repository import Change, Repository


class Activity(Struct):
    """What the transcripts show."""

    conversations: int
    turns: int
    commands: int
    edited_files: int


class Trail(Struct, kw_only=True):
    """All that is known without asking git."""

    project: str
    session: str
    start: float
    end: float
    opened_by: str
    crumbs: list[Crumb]
    runs: list[Record]
    wins: list[Record]
    logged: list[Record]  # friction that tools logged
    noticed: list[Event]  # friction in the transcripts, oldest first
    decisions: list[Decision]
    activity: Activity
    warnings: list[str]


class Wrap(Struct, kw_only=True):
    trail: Trail
    current: Repository | None
    neighbours: list[Repository]
    changes: list[Change]
    other_branches: dict[str, int]  # unpushed commits, by branch
    obstacle: str  # why committing and pushing are off
    recurring: dict[str, int]  # event id -> conversations in which its subject came up, when no rule covers it yet


def trail_of(store: Store, place: Place, session: str = "", hours: float = 4, start: float = 0) -> Trail:
    """One conversation from its beginning or, with no id, the project's last hours."""
    logs, now = Logs(), time.time()
    opened_by = "as given"
    if session:
        found = crumbs.of_session(store, logs, session, now)
        began = store.value("SELECT min(started) FROM conversations WHERE session = ?", session)
        planted = found[0].time if any(crumb.session for crumb in found) else 0
        if not start and (began or planted):
            beginnings = ((began, "the conversation began"), (planted, "first breadcrumb"))
            start, opened_by = min(each for each in beginnings if each[0])
    if not start:
        start, opened_by = now - hours * HOUR, f"the last {hours:g} h"
    start = int(start)  # the logs keep whole seconds
    if not session:
        found = crumbs.of_project(store, logs, place.project, start)

    stored = events.select(store, f"project = ? AND time >= ? AND {events.NOT_DISMISSED}", place.project, start)
    ids = {event.id for event in stored}
    names = (project_name(place.project), project_name(place.checkout), Path.cwd().name)
    belongs = friction.is_of(store, place.project, names)

    def here(records: list[Record]) -> list[Record]:
        return [
            each for each in records if not text_of(each, "project_dir") or belongs(each) or friction.id_of(each) in ids
        ]

    # How earlier wraps were used is for `fl evolve`; it is no part of the day's work.
    logged = [
        entry
        for entry in here(friction.believed(store, logs, start))
        if (entry.get("plugin"), entry.get("command")) != (OWN_NAME, "wrap") or friction.id_of(entry) in ids
    ]
    shown = {friction.id_of(entry) for entry in logged}
    problems = []
    try:
        made = decisions.made_since(logs, place, start)
    except FrictionError as error:
        made, problems = [], [f"Decisions are left out. {error}"]
    return Trail(
        project=place.project,
        session=session,
        start=start,
        end=now,
        opened_by=opened_by,
        crumbs=[crumb for crumb in found if crumb.time >= start],
        runs=here(runs.latest(logs.every_tool(RUNS, start))),
        wins=here(logs.every_tool(WINS, start)),
        logged=logged,
        noticed=[e for e in reversed(stored) if e.id not in shown and (e.confidence != "low" or e.verdict)],
        decisions=made,
        activity=_activity(store, place.project, start),
        warnings=problems + logs.warnings(),
    )


def wrap_of(store: Store, place: Place, trail: Trail, other_folders: list[Path]) -> Wrap:
    checkout = Path(place.checkout)
    current = repository.read(checkout, trail.start)
    open_themes = themes.top(store, place.project, undecided=True) if trail.noticed else []
    return Wrap(
        trail=trail,
        current=current,
        neighbours=repository.neighbours(place, other_folders, trail.start),
        changes=uncommitted(checkout) if current else [],
        other_branches=repository.unpushed_branches(current) if current else {},
        obstacle=repository.obstacle(checkout) if current else "this is not a git repository",
        recurring={event.id: theme.sessions for theme in open_themes for event in theme.evidence},
    )


def uncommitted(checkout: Path) -> list[Change]:
    """The person's uncommitted files, with likely secrets marked. Wrap pages quote them, and are never offered."""
    changes = saved.without_pages(repository.changes(checkout))
    likely_secrets.flag(checkout, changes)
    return changes


def other_folders(place: Place, names: list[str], roots: list[Path]) -> list[Path]:
    """Where to look for other repositories: the ones named, else every folder in the roots."""
    roots = roots or [Path(place.project).parent]
    if not names:
        return [folder for root in roots for folder in sorted(root.glob("*/"))]
    folders = []
    for name in names:
        candidates = [base / Path(name).expanduser() for base in (*roots, Path.cwd())]
        if not (found := [each.resolve() for each in candidates if (each / ".git").exists()]):
            raise FrictionError(f"--repos: {name} is not a git repository in {roots[0]}.")
        folders.append(found[0])
    return folders


def _activity(store: Store, project: str, start: float) -> Activity:
    query = """SELECT (SELECT count(*) FROM conversations WHERE project = ?1 AND ended >= ?2),
                      (SELECT count(*) FROM turns WHERE project = ?1 AND time >= ?2),
                      count(CASE WHEN kind = 'shell' THEN 1 END),
                      count(DISTINCT CASE WHEN kind IN ('edit', 'write', 'delete') THEN path END)
               FROM actions WHERE project = ?1 AND time >= ?2"""
    return Activity(*store.rows(query, project, start)[0])
