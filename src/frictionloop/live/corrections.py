"""Storing the corrections that a hook handed over, and the verdicts on them."""

from typing import Any

from frictionloop.detect.findings import QUOTE_CHARS
from frictionloop.kernel import hook_files
from frictionloop.kernel.redaction import redact
from frictionloop.live import nudge
from frictionloop.model import Event
from frictionloop.phrasing import clipped, one_line
from frictionloop.store import Store, events, live

# Of the corpus's turns that look this durable, more than half state a lasting rule.
USUAL_THRESHOLD = 0.35
_LOWEST, _HIGHEST, _STEP = 0.2, 0.95, 0.04


def add(store: Store, heard: dict[str, Any]) -> None:
    kind, confidence, score, durable, level = heard["judged"]
    answered = live.last_action(store, heard["project"], heard["session"], heard["time"])
    event = Event(
        **{name: heard[name] for name in ("id", "session", "project", "host", "time", "verdict")},
        turn_id=heard["turn"] or heard["id"],
        kind=kind,
        source="person",
        confidence=confidence,
        quote=clipped(redact(heard["quote"]), QUOTE_CHARS),
        action=clipped(f"{answered[0]}: {answered[1] or answered[2]}", 200) if answered else "",
        score=score,
        durable=durable,
        level=level,
        origin="hook",
    )
    events.add(store, [event])
    live.note_heard(store, event)


def settle(store: Store, answer: dict[str, Any]) -> str | None:
    """Record a verdict, and return the words that it was about. None if they are not stored yet."""
    event = live.event_heard_as(store, answer["id"], answer["session"])
    if not event:
        return None
    events.set_verdict(store, [event.id], answer["verdict"])
    return event.quote


def leave_receipt(name: str, quote: str) -> None:
    hook_files.save(nudge.receipt_path(name), clipped(one_line(quote), 200))


def threshold(store: Store) -> float:
    """How durable a correction must look to earn a nudge. Each no or ignore raises it, and each yes lowers it."""
    level = USUAL_THRESHOLD
    for verdict in reversed(live.verdicts_on_nudges(store, _LOWEST, limit=50)):
        level += {"yes": -_STEP / 2, "no": 2 * _STEP, "ignore": _STEP}[verdict]
        level = min(max(level, _LOWEST), _HIGHEST)
    return level
