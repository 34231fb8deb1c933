"""claude-reflect's queues of learnings, and the copies of them that it makes before compaction."""

from pathlib import Path

import msgspec
from msgspec import Struct

from frictionloop.hosts.claude_code.typed import typed_words
from frictionloop.hosts.lines import seconds
from frictionloop.importers.loading import MALFORMED, Report, judged, made_event, read_json, store_events
from frictionloop.model import Event
from frictionloop.store import Store

_QUEUES = ("learnings-queue.json", "projects/*/learnings-queue.json", "learnings-backups/*.json")


class _Item(Struct):
    message: str
    timestamp: str
    project: str
    type: str = "auto"
    sentiment: str = "correction"


def sources(checkouts: list[Path]) -> list[Path]:
    return [path for pattern in _QUEUES for path in sorted((Path.home() / ".claude").glob(pattern))]


def take(store: Store, source: Path, report: Report) -> None:
    found = []
    for given in read_json(source, list[object]):
        event = _event(store, given)
        if isinstance(event, str):
            report.skip(event)
        else:
            found.append(event)
    store_events(store, found, report)


def _event(store: Store, given: object) -> Event | str:
    """The item's event, or the reason to skip it."""
    try:
        item = msgspec.convert(given, _Item)
    except msgspec.ValidationError:
        return MALFORMED
    if not (time := seconds(item.timestamp)):
        return MALFORMED
    if "positive" in (item.type, item.sentiment):
        return "praise"
    if not (words := typed_words(item.message)):
        return "text that no person typed"
    fields = judged(words) | ({"kind": "preference", "confidence": "high"} if item.type == "explicit" else {})
    key = f"{item.project}\0{item.timestamp}\0{item.message}"
    return made_event(store, "claude-reflect", key, item.project, time, words, **fields)
