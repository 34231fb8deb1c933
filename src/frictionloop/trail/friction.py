"""The friction log: what tools report about their own commands, and the events that those entries become."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import msgspec
from msgspec import Struct

from frictionloop.detect.findings import QUOTE_CHARS
from frictionloop.errors import FrictionError
from frictionloop.kernel.redaction import redact
from frictionloop.model import LOGGED_KINDS, Confidence, Event, stable_id
from frictionloop.phrasing import clipped, project_name
from frictionloop.projects import known_projects, locate
from frictionloop.scan.places import Atlas
from frictionloop.store import Store, events, exclusions
from frictionloop.trail import journal
from frictionloop.trail.logs import CALIBRATION, FRICTION, OWN_NAME, Logs, Record, audit_fields, text_of, time_of
from frictionloop.trail.opt_out import is_opted_out
from frictionloop.trail.triggers import WEIGHTS, confidence_of

ABANDONED = "command_abandoned"
PATH = "project_path"  # beside "project_dir", which is often a name that several projects have
_NEED_A_QUOTE = ("repeat_question", "rephrase_requested")
_OWN_RUN = str(uuid4())  # one process is one run of one of our commands


class _Required(Struct):
    run: str = msgspec.field(name="sessionUUID")
    friction_type: str
    confidence: Confidence
    symptom: str
    command: str | None = None
    project_dir: str | None = None
    complement_involved: str | None = None
    key_decisions_at_log_time: list[str] | None = None


def check(given: Record) -> None:
    """Refuse an entry that breaks the contract: a miss is cheaper than a false event."""
    try:
        entry = msgspec.convert(given, _Required)
    except msgspec.ValidationError as error:
        raise FrictionError(f"Entry rejected: {error}") from error
    if entry.friction_type not in LOGGED_KINDS:
        raise FrictionError(f"Entry rejected: friction_type must be one of {', '.join(LOGGED_KINDS)}.")
    if not entry.run.strip() or not entry.symptom.strip():
        raise FrictionError("Entry rejected: sessionUUID and symptom must not be blank.")
    if entry.friction_type in _NEED_A_QUOTE and not (len(entry.symptom) > 20 and '"' in entry.symptom):
        raise FrictionError(
            f'Entry rejected: {entry.friction_type} needs a symptom of over 20 characters that quotes the "prior turn".'
        )


def complete(given: Record, tool: str = "") -> Record:
    """The line for what a caller gave."""
    check(given)
    tool = tool or text_of(given, "plugin") or OWN_NAME
    command = given.get("command") or "unknown"
    return {
        **given,
        "command": command,
        "confidence": confidence_of(tool, command, given["friction_type"], given["confidence"]),
        **audit_fields(tool, text_of(given, "plugin_version")),
        **named(text_of(given, "project_dir"), given),
    }


def log(store: Store, given: Record, tool: str = "") -> bool:
    """`fl log`: write the line and its event. False when the person has opted out here."""
    entry = complete(given, tool)
    if is_opted_out() or not not_excluded(store, [entry], exclusions.load(store)):
        return False
    journal.append(FRICTION, entry)
    events.add(store, as_events(store, [entry], "log"))
    return True


def note(command: str, friction_type: str, symptom: str, project: str = "", confidence: Confidence = "low") -> None:
    """Log friction with one of our own commands, for `fl evolve`. Never raises.

    It says nothing about the person's project, so it makes no event.
    """
    with suppress(FrictionError, OSError):
        given = {
            "sessionUUID": _OWN_RUN,
            "command": command,
            "friction_type": friction_type,
            "confidence": confidence,
            "symptom": clipped(redact(symptom), QUOTE_CHARS),
            **({"project_dir": project_name(project), PATH: project} if project else {}),
        }
        if not is_opted_out():
            journal.append(FRICTION, complete(given))


def named(name: str, earlier: Record | None = None) -> Record:
    """How a new record names its project. A name that is not this folder's may be an earlier record's."""
    name = name or Path.cwd().name
    same = earlier and earlier.get("project_dir") == name and PATH in earlier
    return {"project_dir": name, PATH: text_of(earlier, PATH) if earlier and same else _here_if_called(name)}


def is_of(store: Store, project: str, names: tuple[str, ...]) -> Callable[[Record], bool]:
    """Whether a record is a project's. One without a path, such as another tool's, goes by its event or its name."""
    atlas = Atlas(store)
    owners = dict(store.rows("SELECT id, project FROM events WHERE origin = 'log'"))

    def belongs(record: Record) -> bool:
        where = text_of(record, PATH) or owners.get(id_of(record)) or text_of(record, "project_dir")
        return atlas.place(where).project == project if os.path.isabs(where) else project_name(where) in names

    return belongs


def id_of(entry: Record) -> str:
    """The id of an entry and of its event, the same in every copy of the line."""
    parts = (text_of(entry, key) for key in ("sessionUUID", "timestamp", "command", "friction_type", "symptom"))
    return stable_id("log", *map(redact, parts))


def as_events(store: Store, entries: list[Record], origin: str) -> list[Event]:
    """The events of entries that have passed `check`."""
    return [
        Event(
            id=id_of(entry),
            turn_id=id_of(entry),
            session=entry["sessionUUID"],
            project=project,
            host=text_of(entry, "plugin") or OWN_NAME,
            time=time_of(entry),
            kind=entry["friction_type"],
            source="tool" if entry["friction_type"] == ABANDONED else "person",
            confidence=entry["confidence"],
            quote=clipped(redact(entry["symptom"]), QUOTE_CHARS),
            action=text_of(entry, "command"),
            score=WEIGHTS[entry["confidence"]],
            durable=WEIGHTS[entry["confidence"]],
            origin=origin,
        )
        for entry, project in zip(entries, _projects_of(store, entries), strict=True)
    ]


def _projects_of(store: Store, records: list[Record]) -> list[str]:
    names = [text_of(record, PATH) or text_of(record, "project_dir") for record in records]
    known, atlas = known_projects(store), Atlas(store)
    projects = {name: _project_called(atlas, name, known) for name in set(names)}
    return [projects[name] for name in names]


def not_excluded(store: Store, records: list[Record], excluded: exclusions.Exclusions) -> list[Record]:
    """The records of any of the trail's files, less those that the person had us forget or opted out of."""
    return [
        record
        for record, project in zip(records, _projects_of(store, records), strict=True)
        if id_of(record) not in excluded.events
        and not excluded.covers(project, text_of(record, "sessionUUID"), time_of(record))
    ]


def believed(store: Store, logs: Logs, since: float) -> list[Record]:
    """Every tool's entries since then, less those that were marked as false positives, dismissed or forgotten."""
    entries = not_excluded(store, logs.every_tool(FRICTION, since), exclusions.load(store))
    dismissed = {text_of(mark, "id") for mark in logs.ours(CALIBRATION)}
    dismissed |= set(store.column(f"SELECT id FROM events WHERE time >= ? AND NOT {events.NOT_DISMISSED}", since))
    return [
        entry
        for entry in entries
        if text_of(entry, "friction_type") in LOGGED_KINDS
        and text_of(entry, "confidence") in WEIGHTS
        and id_of(entry) not in dismissed
    ]


def mark_false_positive(store: Store, prefix: str) -> Record:
    """Stop counting the one entry whose id begins so."""
    entries = {id_of(entry): entry for entry in Logs().every_tool(FRICTION)}
    ids = [id for id in entries if prefix and id.startswith(prefix.lower())]
    if len(ids) != 1:
        problem = "Several entries have" if ids else "No entry has"
        raise FrictionError(f"{problem} an id that starts with {prefix!r}. `fl evolve` lists them.")
    journal.append(CALIBRATION, {**audit_fields(), "id": ids[0], "calibration": "false_positive"})
    events.set_verdict(store, ids, "no")
    return entries[ids[0]]


def _project_called(atlas: Atlas, name: str, known: list[str]) -> str:
    if os.path.isabs(name):
        return atlas.place(name).project
    matches = [project for project in known if project_name(project) == name]
    return _here_if_called(name) or (matches[0] if len(matches) == 1 else name)


def _here_if_called(name: str) -> str:
    here = locate(Path.cwd())
    names = (".", Path.cwd().name, project_name(here.checkout), project_name(here.project))
    return here.project if name in names else ""
