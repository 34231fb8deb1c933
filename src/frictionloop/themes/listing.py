"""Themes as people see them: ranked, with their evidence, and with what the instruction files already say."""

import os
import time
from collections.abc import Collection

from frictionloop.model import Theme
from frictionloop.phrasing import DAY
from frictionloop.store import Store, events
from frictionloop.store import themes as stored
from frictionloop.store.themes import Tally
from frictionloop.themes.cache import refresh
from frictionloop.themes.teammates import with_teammates

EVIDENCE_LIMIT = 200
_HEADLINE_EVIDENCE = 25  # enough to choose a few plain quotes from
# Of people's candidates, one that recurs often but loosely ranks below one that recurs plainly.
_CERTAIN = 0.5


def top(
    store: Store,
    project: str | None,
    *,
    days: float | None = None,
    limit: int | None = None,
    min_sessions: int = 2,
    undecided: bool = False,
    even_once: Collection[str] = (),
    ids: Collection[str] | None = None,
) -> list[Theme]:
    """A project's themes, or every project's, best first. `undecided` leaves out those that have a rule.

    Those of `even_once` that fall short of `min_sessions` are listed all the same, and first. `ids` lists no others.
    """
    since = time.time() - days * DAY if days else 0.0
    chosen = [
        tally
        for tally in _tallies(store, project, since)
        if (tally.sessions >= min_sessions or tally.theme_id in even_once)
        and (ids is None or tally.theme_id in ids)
        and not (undecided and tally.adopted)
    ]
    chosen.sort(key=lambda tally: (tally.sessions >= min_sessions, _rank(tally)))
    return _themes(store, chosen[:limit], since)


def headlines(store: Store, project: str, each: int) -> list[Theme]:
    """A project's best few stumbles, then its best few themes of what was said, over all history."""
    refresh(store, project)
    # Teammates can move a stumble up, so those are all read.
    leading = with_teammates(store, stored.tallies(store, 0.0, *stored.leading(project, each, _CERTAIN)), 0.0)
    ranked = sorted((tally for tally in leading if tally.sessions > 1), key=_rank)
    stumbles = [tally for tally in ranked if tally.worded_by == "stumble"]
    said = [tally for tally in ranked if tally.worded_by != "stumble"]
    return _themes(store, stumbles[:each] + said[:each], 0.0, _HEADLINE_EVIDENCE)


def met_by_teammates(store: Store, project: str) -> list[Theme]:
    return _themes(store, sorted((each for each in _tallies(store, project, 0.0) if each.people > 1), key=_rank), 0.0)


def older_than(store: Store, project: str | None, days: float) -> int:
    """How many recurring themes a window of so many days hides."""
    windows = (0.0, time.time() - days * DAY)
    if not store.value("SELECT 1 FROM events WHERE time < ?", windows[1]):
        return 0
    ever, lately = (sum(tally.sessions > 1 for tally in _tallies(store, project, since)) for since in windows)
    return ever - lately


def spanning(store: Store, limit: int) -> list[list[Theme]]:
    """Subjects met in several projects, if only once in each: candidates for a personal rule. Each has one quote."""
    refresh(store)
    subjects = stored.in_several_projects(store, limit)
    own = stored.tallies(store, 0.0, *stored.among([id for ids in subjects for id in ids]))
    tallies = {tally.theme_id: tally for tally in with_teammates(store, own, 0.0) if not tally.adopted}
    spans = [[tallies[id] for id in ids if id in tallies] for ids in subjects]
    spans = sorted((span for span in spans if len(span) > 1), key=lambda span: -sum(each.sessions for each in span))
    ranked = (sorted(span, key=lambda each: -each.sessions) for span in spans[:limit])
    return [[_theme(store, tally, 0.0, evidence=1) for tally in span] for span in ranked]


def _tallies(store: Store, project: str | None, since: float) -> list[Tally]:
    refresh(store, project)
    own = stored.tallies(store, since, *(("themes.project = ?", project) if project is not None else ()))
    return with_teammates(store, own, since)


def _rank(tally: Tally) -> tuple[float, bool, float, str]:
    """`stored.leading` follows this order."""
    return -tally.sessions * min(tally.strength, _CERTAIN), tally.worded_by == "quote", -tally.last, tally.theme_id


def _themes(store: Store, tallies: list[Tally], since: float, evidence: int = EVIDENCE_LIMIT) -> list[Theme]:
    themes = [_theme(store, tally, since, evidence) for tally in tallies]
    if on_disk := [theme for theme in themes if os.path.isdir(theme.project)]:
        from frictionloop.themes.written import note_what_is_written

        note_what_is_written(on_disk)
    return themes


def _theme(store: Store, tally: Tally, since: float, evidence: int) -> Theme:
    row = stored.rows(store, "id = ?", tally.theme_id)[0]
    where = f"theme_id = ? AND time >= ? AND {events.NOT_DISMISSED}"
    alike = "SELECT DISTINCT project FROM themes WHERE signature = ? AND cause = ? AND subject = ? AND project != ?"
    has_subject = row.signature or row.subject
    return Theme(
        id=row.id,
        project=row.project,
        source=row.source,
        title=row.title,
        rule=row.rule,
        sessions=tally.sessions,
        last=tally.last,
        evidence=events.select(store, where, row.id, since, limit=evidence),
        worded_by=row.worded_by,
        signature=row.signature,
        cause=row.cause,
        fix=row.fix,
        adopted=bool(tally.adopted),
        people=tally.people,
        other_projects=store.column(alike, row.signature, row.cause, row.subject, row.project) if has_subject else [],
    )
