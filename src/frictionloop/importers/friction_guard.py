"""friction-guard's profiles and incident logs. Anyone's become a tone profile; only the owner's words become events."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from frictionloop.errors import FrictionError
from frictionloop.hosts.lines import seconds
from frictionloop.importers.loading import Report, judged, made_event, read_json, store_events
from frictionloop.kernel.scoring import judge
from frictionloop.store import Store
from frictionloop.tone.imported import adopt

NAME = "friction-guard"
_NO_SENDER = "default"  # whoever types at this machine


class _Incident(Struct):
    id: str
    timestamp: str
    source: str = "user"
    text: str = ""
    markers: list[str] = []

    @property
    def fault(self) -> str:
        """Why this is not a person's friction, or ""."""
        if "USER-FORCED-REPEAT" in self.markers:
            return "a message that was compared with itself and taken for a repeat"
        return "" if self.source == "user" else "about the agent's habit, which the profile holds already"


class _IncidentLog(Struct):
    fragments: list[_Incident] = []


def sources(checkouts: list[Path]) -> list[Path]:
    return sorted(_workspace().glob("memory/interaction-profiles/*.json"))


def take(store: Store, source: Path, report: Report) -> None:
    profile, log = read_json(source, dict[str, Any]), _log_of(source.stem)
    incidents = read_json(log, _IncidentLog).fragments if log.is_file() else []
    as_written = read_json(log, dict[str, Any])["fragments"] if incidents else []
    is_new = adopt(str(profile.get("userId") or source.stem), profile, as_written)
    report.count("tone profile", is_new, 1)
    for incident in incidents:
        if incident.fault:
            report.skip(incident.fault)
        else:
            report.count("incident", is_new, 1)
    if source.stem == _NO_SENDER and incidents:
        take_words(store, _NO_SENDER, report)
    elif not report.notes:
        report.notes.append("If one of these users is you, --owner USER makes your own corrections count in themes.")


def take_words(store: Store, owner: str, report: Report) -> None:
    """The owner's incidents as events of the workspace."""
    if not (log := _log_of(owner)).is_file():
        raise FrictionError(f"friction-guard has no incident log for {owner} in {log.parent}.")
    folder = str(_workspace())
    found = [
        made_event(store, NAME, each.id, folder, time, each.text, host="openclaw", **judged(each.text))
        for each in read_json(log, _IncidentLog).fragments
        if not each.fault and (time := seconds(each.timestamp)) and judge(each.text).likely
    ]
    store_events(store, found, report)


def _workspace() -> Path:
    return Path.home() / ".openclaw" / "workspace"


def _log_of(user: str) -> Path:
    return _workspace() / "memory" / "incident-logs" / f"{user}.json"
