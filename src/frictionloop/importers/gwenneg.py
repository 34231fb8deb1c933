"""The gwenneg loop's `.claude/friction/<session>/<slug>.md` files."""

import re
import time
from datetime import UTC, date, datetime
from pathlib import Path

from frictionloop.files import is_inside, read_text
from frictionloop.hosts.lines import seconds
from frictionloop.importers.loading import MALFORMED, Report, made_event, store_events
from frictionloop.model import Event
from frictionloop.store import Store, events
from frictionloop.themes.subject import terms

_TYPES = ("correction", "clarification", "mistake", "denial")
# Not YAML: the values are a model's, written without quotes.
_FILE = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*\n(.*)", re.DOTALL)
_FIELD = re.compile(r"^(\w+):[ \t]*(.*?)[ \t]*$", re.MULTILINE)
_NO_SESSION = ("unkn", "unknown")
_LIKELY_DURABLE = 0.8  # its model kept only what a written rule would prevent


def sources(checkouts: list[Path]) -> list[Path]:
    return [
        path
        for checkout in checkouts
        for path in sorted(checkout.glob(".claude/friction/*/*.md"))
        if path.is_file() and is_inside(path, checkout)
    ]


def take(store: Store, source: Path, report: Report) -> None:
    parts = _FILE.match(read_text(source))
    fields = dict(_FIELD.findall(parts[1])) if parts else {}
    description = " ".join(parts[2].split()) if parts else ""
    dated = seconds(f"{fields.get('date')}T12:00")
    day = datetime.fromtimestamp(dated, UTC).date() if dated else date.fromtimestamp(source.stat().st_mtime)
    if fields.get("type") not in _TYPES or description in ("", "null"):
        report.skip(f"{MALFORMED}, in {source}")
        return
    session, document = source.parent.name, fields.get("doc_gap", "")
    event = made_event(
        store,
        "gwenneg",
        f"{session}/{source.name}/{description}",
        str(source.parents[3]),
        _time_on(day, source),
        description,
        session=f"gwenneg:{day}" if session in _NO_SESSION else session,
        kind=fields["type"],
        confidence="medium",
        action="" if document in ("", "null") else f"Missing from {document}",
        score=_LIKELY_DURABLE,
        durable=_LIKELY_DURABLE,
    )
    if _in_transcript(store, event):
        report.count("event", 0, 1)
    else:
        store_events(store, [event], report)


def _time_on(day: date, source: Path) -> float:
    """The file gives only a date. Its own time is better, unless it has been copied since."""
    written = source.stat().st_mtime
    return written if date.fromtimestamp(written) == day else time.mktime(day.timetuple())


def _in_transcript(store: Store, event: Event) -> bool:
    """The description is a model's paraphrase, so it is matched by conversation and subject."""
    subject = terms(event.quote)
    given = events.select(store, "project = ? AND session = ? AND origin = 'transcript'", event.project, event.session)
    return any(len(subject & terms(f"{other.quote} {other.action}")) >= 2 for other in given)
