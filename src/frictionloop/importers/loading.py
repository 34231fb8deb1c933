"""What importers share: making events of other tools' records, storing them, and saying what happened."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from frictionloop.detect.findings import QUOTE_CHARS
from frictionloop.errors import FrictionError
from frictionloop.files import read_text
from frictionloop.hosts.lines import decode
from frictionloop.kernel.redaction import redact
from frictionloop.kernel.scoring import judge
from frictionloop.model import Event, stable_id
from frictionloop.phrasing import clipped, counted
from frictionloop.scan.places import Atlas
from frictionloop.store import Store, events

T = TypeVar("T")

_USUAL_HOST = "claude-code"
MALFORMED = "malformed"


class Report(Struct):
    tool: str
    files: int = 0
    taken: dict[str, int] = {}  # by what they are
    known: int = 0  # imported before, given by a transcript, forgotten or opted out
    skipped: dict[str, int] = {}  # by reason
    problems: list[str] = []
    notes: list[str] = []

    def count(self, noun: str, new: int, offered: int) -> None:
        if new:
            self.taken[noun] = self.taken.get(noun, 0) + new
        self.known += offered - new

    def skip(self, reason: str, count: int = 1) -> None:
        if count:
            self.skipped[reason] = self.skipped.get(reason, 0) + count

    def summary(self) -> str:
        parts = [
            "took " + (", ".join(counted(count, noun) for noun, count in self.taken.items()) or "nothing new"),
            f"{self.known:,} known already" if self.known else "",
            f"skipped {sum(self.skipped.values()):,}" if self.skipped else "",
            f"could not read {counted(len(self.problems), 'file')}" if self.problems else "",
        ]
        return f"{self.tool}: {'; '.join(filter(None, parts))}"

    @contextmanager
    def reading(self, source: Path) -> Iterator[None]:
        try:
            yield
        except (FrictionError, OSError, sqlite3.DatabaseError) as error:
            self.problems.append(str(error) if str(source) in str(error) else f"{source}: {error}")


def read_json(path: Path, shape: type[T]) -> T:
    value = decode(read_text(path).encode(), msgspec.json.Decoder(shape))
    if value is None:
        raise FrictionError(f"{path} is not the JSON that this tool writes. It may be half-written.")
    return value


def made_event(store: Store, tool: str, key: str, folder: str, time: float, quote: str, **fields: Any) -> Event:
    """An event whose id comes from the tool's own key for the record."""
    project = Atlas(store).place(folder).project
    id = stable_id("import", tool, key)
    return Event(
        id=id,
        turn_id=id,
        project=project,
        time=time,
        quote=clipped(redact(quote), QUOTE_CHARS),
        origin=f"import:{tool}",
        **{"source": "person", "host": _USUAL_HOST, "session": _session_at(store, tool, project, time), **fields},
    )


def judged(words: str) -> dict[str, Any]:
    """Event fields for typed words. Our own detector sets them: the other tools' confidences rest on keywords."""
    verdict = judge(words)
    return {
        "kind": verdict.kind if verdict.friction else "correction",
        "confidence": verdict.confidence,
        "score": verdict.score,
        "durable": verdict.durable,
        "level": verdict.level,
    }


def store_events(store: Store, found: list[Event], report: Report) -> None:
    """A verdict that was given in the other tool since the last import comes along too."""
    with store.transaction():
        report.count("event", events.add(store, found), len(found))
        for event in found:
            if event.verdict and events.select(store, "id = ? AND verdict IS NULL", event.id):
                events.set_verdict(store, [event.id], event.verdict)


def _session_at(store: Store, tool: str, project: str, time: float) -> str:
    """The conversation that was going on. Without one a day stands in, so that a burst is not recurrence."""
    query = "SELECT session FROM conversations WHERE project = ?1 AND started <= ?2 AND ?2 <= ended"
    return str(store.value(query, project, time) or f"{tool}:{date.fromtimestamp(time)}")
