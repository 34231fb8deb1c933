"""Firings and pauses of checks."""

from typing import Literal, NamedTuple

from frictionloop.model import Rule
from frictionloop.store import exclusions
from frictionloop.store.database import Store

# "overridden" went through a paused block; "unmet" is a turn that was let end with its check still failing.
Outcome = Literal["watched", "warned", "blocked", "overridden", "unmet"]


class Firing(NamedTuple):
    id: str
    project: str
    rule_id: str
    session: str
    time: float
    outcome: Outcome


def add_firing(store: Store, firing: Firing) -> None:
    if not exclusions.load(store).covers(firing.project, firing.session, firing.time):
        store.write("INSERT OR IGNORE INTO firings VALUES (?, ?, ?, ?, ?, ?)", *firing)


def firings(store: Store, rule: Rule) -> list[Firing]:
    """Oldest first."""
    query = "SELECT * FROM firings WHERE rule_id = ?1 AND ?2 IN ('', project) ORDER BY time"
    return [Firing(*row) for row in store.rows(query, rule.id, rule.project)]


def set_pause(store: Store, rule: Rule, until: float) -> None:
    store.write("INSERT OR REPLACE INTO pauses VALUES (?, ?, ?)", rule.project, rule.id, until)


def pauses(store: Store) -> dict[tuple[str, str], float]:
    """When each pause ends, by project and rule id."""
    return {(project, rule_id): until for project, rule_id, until in store.rows("SELECT * FROM pauses")}
