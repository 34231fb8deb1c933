"""Reading breadcrumbs: those that tools planted, and the skills and slash commands that transcripts show."""

from msgspec import Struct

from frictionloop.model import INVOKING_TOOLS
from frictionloop.store import Store
from frictionloop.trail.logs import BREADCRUMBS, Logs, Record, text_of, time_of
from frictionloop.trail.plant import ORPHANS, OUTCOMES, PHASES, file_of

HOUR = 3600
_ORPHAN_REACH = 2 * HOUR
_ORPHANS_ALONE = 4 * HOUR
_SAME_CALL_SECONDS = 120
_THE_WRAP_ITSELF = ("wrap", "wrap-status", "vibe-wrap")


class Crumb(Struct):
    time: float
    session: str  # empty for an orphan
    source: str
    command: str
    phase: str = "fire"
    outcome: str | None = None
    skill: str = ""
    payload: Record = {}


def of_session(store: Store, logs: Logs, session: str, now: float) -> list[Crumb]:
    """A conversation's crumbs, with the orphans that are close to them in time."""
    planted = [_crumb(record) for record in logs.ours(file_of(session))]
    own = _merged(planted, _seen(store, "session = ?", session))
    first, last = (own[0].time - _ORPHAN_REACH, own[-1].time + _ORPHAN_REACH) if own else (now - _ORPHANS_ALONE, now)
    orphans = [crumb for crumb in map(_crumb, logs.ours(ORPHANS, first)) if crumb.time <= last]
    return _merged(planted + orphans, [crumb for crumb in own if crumb not in planted])


def of_project(store: Store, logs: Logs, project: str, since: float) -> list[Crumb]:
    """All crumbs since then, but for those of conversations that are known to belong to another project."""
    elsewhere = set(store.column("SELECT session FROM conversations WHERE project != ?", project))
    planted = [crumb for crumb in map(_crumb, logs.ours(BREADCRUMBS, since)) if crumb.session not in elsewhere]
    return _merged(planted, _seen(store, "project = ? AND time >= ?", project, since))


def _crumb(record: Record) -> Crumb:
    return Crumb(
        time_of(record),
        text_of(record, "sessionUUID"),
        text_of(record, "source") or "unknown",
        text_of(record, "command") or "unknown",
        record["phase"] if record.get("phase") in PHASES else "fire",
        record["outcome"] if record.get("outcome") in OUTCOMES else None,
        text_of(record, "skill"),
        record["payload"] if isinstance(record.get("payload"), dict) else {},
    )


def _seen(store: Store, where: str, *values: str | float) -> list[Crumb]:
    query = f"""SELECT time, session, command, outcome FROM actions
                WHERE {where} AND kind = 'other' AND tool IN {INVOKING_TOOLS!r}"""
    crumbs = []
    for time, session, name, outcome in store.rows(query, *values):
        plugin, _, command = name.lstrip("/").partition(" ")[0].rpartition(":")
        if command and command not in _THE_WRAP_ITSELF:
            failure = "failed" if outcome == "failed" else None
            crumbs.append(Crumb(time, session, plugin or "skills", command, outcome=failure))
    return crumbs


def _merged(planted: list[Crumb], seen: list[Crumb]) -> list[Crumb]:
    """Oldest first. A skill that planted its own crumb is not counted again from the transcript."""
    unplanted = [
        crumb
        for crumb in seen
        if not any(
            crumb.command in (other.command, other.skill) and abs(other.time - crumb.time) < _SAME_CALL_SECONDS
            for other in planted
        )
    ]
    return sorted((crumb for crumb in planted + unplanted if crumb.time), key=lambda crumb: crumb.time)
