"""Runs of a tool's commands: a start record, an end record, and what it means when the end never comes."""

import time
from contextlib import suppress
from datetime import date
from pathlib import Path
from uuid import uuid4

import msgspec

from frictionloop.errors import FrictionError
from frictionloop.files import read_text
from frictionloop.phrasing import DAY
from frictionloop.store import Store, events, exclusions
from frictionloop.trail import friction, journal
from frictionloop.trail.logs import FRICTION, OWN_NAME, RUNS, Logs, Record, audit_fields, parse, text_of, time_of
from frictionloop.trail.opt_out import is_opted_out

IN_PROGRESS = "in_progress"
OUTCOMES = ("completed", "abandoned", "error", "partial")


def new_run(command: str, project_dir: str, tool: str = "") -> Record:
    return {
        **audit_fields(tool or OWN_NAME),
        "command": command,
        **friction.named(project_dir),
        **_preferences(),
        "sessionUUID": str(uuid4()),
        "outcome": IN_PROGRESS,
    }


def end_of(run: str, given: Record, tool: str = "") -> Record:
    """The end record. It takes its tool and project from the start, when that was today or yesterday."""
    if not run.strip() or not text_of(given, "command") or "outcome" not in given:
        raise FrictionError('`fl run end` needs a run id, and JSON with "command" and "outcome" on stdin.')
    start: Record = {}
    with suppress(OSError):
        start = next((each for each in Logs().ours(RUNS, time.time() - 2 * DAY) if each.get("sessionUUID") == run), {})
    return {
        **given,
        "outcome": given["outcome"] if given["outcome"] in OUTCOMES else "error",
        "sessionUUID": run,
        **audit_fields(tool or text_of(given, "plugin") or text_of(start, "plugin") or OWN_NAME),
        **friction.named(text_of(given, "project_dir") or text_of(start, "project_dir"), start),
        **_preferences(),
    }


def write(record: Record) -> None:
    if not is_opted_out(project=text_of(record, friction.PATH) or text_of(record, "project_dir")):
        journal.append(f"sessions/{date.today().isoformat()}.jsonl", record)


def latest(records: list[Record]) -> list[Record]:
    """One record for each run: its end if it has one, else its start."""
    by_run: dict[str, Record] = {}
    for record in sorted(records, key=lambda record: record.get("outcome") != IN_PROGRESS):
        by_run[text_of(record, "sessionUUID")] = record
    by_run.pop("", None)
    return list(by_run.values())


def close_abandoned(store: Store) -> int:
    """Log one `command_abandoned` for each run that started over 24 hours ago and never ended; returns how many."""
    logs = Logs()
    overdue = [
        run
        for run in latest(logs.ours(RUNS))
        if run.get("outcome") == IN_PROGRESS and 0 < time_of(run) < time.time() - DAY
    ]
    if not overdue:
        return 0
    reported = _abandoned_runs(logs.ours(FRICTION))
    excluded = exclusions.load(store)
    unreported = [run for run in friction.not_excluded(store, overdue, excluded) if run["sessionUUID"] not in reported]
    entries = friction.not_excluded(store, list(map(_abandonment, unreported)), excluded)
    if not entries:
        return 0
    events.add(store, friction.as_events(store, entries, "log"))
    with journal.Locked(FRICTION) as file:
        reported = _abandoned_runs(parse(file.read())[0])  # another process may have come first
        new = [entry for entry in entries if entry["sessionUUID"] not in reported]
        for entry in new:
            file.append(entry)
    return len(new)


def _abandoned_runs(entries: list[Record]) -> set[str]:
    return {text_of(entry, "sessionUUID") for entry in entries if entry.get("friction_type") == friction.ABANDONED}


def _abandonment(run: Record) -> Record:
    command = text_of(run, "command") or "unknown"
    given = {
        "sessionUUID": run["sessionUUID"],
        "command": command,
        "friction_type": friction.ABANDONED,
        "confidence": "high",
        "symptom": f"{command} started at {text_of(run, 'timestamp')} and never ended",
        "project_dir": text_of(run, "project_dir") or "unknown",
        friction.PATH: text_of(run, friction.PATH),
    }
    # Dated by the run and not by the clock, so that every process that notices it makes the same event.
    return {**friction.complete(given, text_of(run, "plugin")), "timestamp": journal.stamp(time_of(run) + DAY)}


def _preferences() -> Record:
    """The profile that vibe-wrap's family of plugins shares."""
    try:
        profile = msgspec.json.decode(read_text(Path.home() / ".claude" / "profiles" / "builder.json"))
        preferences = dict(profile["shared"]["preferences"])
    except (OSError, FrictionError, ValueError, LookupError, TypeError):
        preferences = {}
    return {"mode": preferences.get("mode"), "persona": preferences.get("persona")}
