"""Placing a few changed events among a large project's themes, when grouping it anew would take seconds.

Stumbles come out exactly. A message is grouped with the few that share its rarest words, and no other message leaves
its theme. What this misses, the next whole grouping finds.
"""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from frictionloop.model import Event
from frictionloop.store import Store
from frictionloop.store import themes as stored
from frictionloop.themes.finding import Found, find_themes, theme_of
from frictionloop.themes.grouping import Group
from frictionloop.themes.subject import terms

_NEIGHBOURS = 12


def place(store: Store, project: str, changed: list[Event]) -> list[Found]:
    """The themes that are new or have changed, each with at least its new members."""
    ids = [event.id for event in changed]
    kept = stored.ungrouped_events(store, project, ids)
    stumbles = {event.id: event for event in kept if event.signature}
    for cause, signature in {(event.cause, event.signature) for event in changed if event.signature}:
        for row in stored.rows(store, "signature = ? AND cause = ? AND project = ?", signature, cause, project):
            stumbles |= {event.id: event for event in stored.members(store, row.id)}
    dismissed = [event for event in changed if event.verdict not in (None, "yes")]
    loose = [event for event in kept if not event.signature and not event.theme_id]
    return [
        *find_themes(project, list(stumbles.values())),
        *_joined(store, project, loose),
        *_reworded(store, dismissed),
    ]


def _joined(store: Store, project: str, loose: list[Event]) -> Iterator[Found]:
    if not loose:
        return
    quotes = stored.lower_case_quotes(store, project)
    ids = {event.id for event in loose}
    nearby = ids.union(*(_neighbours(event, quotes) for event in loose))
    for row, members in find_themes(project, stored.ungrouped_events(store, project, list(nearby))):
        if ids.isdisjoint(event.id for event in members):
            continue
        held = Counter(event.theme_id for event in members if event.theme_id)
        existing = stored.rows(store, "id = ?", held.most_common(1)[0][0]) if held else []
        yield existing[0] if existing else row, [event for event in members if not event.theme_id]


def _neighbours(event: Event, quotes: dict[str, str]) -> list[str]:
    nearness: dict[str, float] = {}
    for term in sorted(terms(event.quote)):
        holders = [id for id, quote in quotes.items() if term in quote]
        for id in holders:
            nearness[id] = nearness.get(id, 0.0) + len(holders) ** -0.5
    return sorted(nearness, key=nearness.__getitem__, reverse=True)[:_NEIGHBOURS]


def _reworded(store: Store, dismissed: list[Event]) -> Iterator[Found]:
    """A theme must not go on in the words of a message that the person has said is no friction."""
    for event in dismissed:
        for row in stored.rows(store, "id = ? AND worded_by = 'quote'", event.theme_id or ""):
            if terms(row.title) <= terms(event.quote) and (members := stored.members(store, row.id)):
                worded, _ = theme_of(row.project, Group(members, terms(row.rule), row.strength))
                yield replace(worded, id=row.id), []
