"""Finding a rule and its project's history. Reading the rule's documents takes as long as searching the commands."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from frictionloop.checks.compile import usable
from frictionloop.checks.history import History
from frictionloop.model import Check, Rule
from frictionloop.projects import locate
from frictionloop.rules import registry
from frictionloop.store import Store, moves
from frictionloop.store import rules as stored

if TYPE_CHECKING:
    from frictionloop.kernel.check_triggers import Trigger


def find_with_history(
    store: Store, prefix: str, searches: "Callable[[Check], Iterable[Trigger]]"
) -> tuple[Rule, History]:
    """The searches for the check on record go on meanwhile. If its file now holds another, they are only wasted."""
    here = locate(Path.cwd()).project
    moves.recognise(store, here)  # or finding the rule could add to a history that has been searched already
    history = History(store, here)
    checks = [record.rule.check for record in stored.select(store, here) if record.rule.id.startswith(prefix)]
    if len(checks) == 1 and (check := checks[0]) and check.kind == "command" and usable(check):
        for trigger in filter(None, searches(check)):
            history.search_for(trigger)
    rule = registry.find(store, prefix)
    return rule, history if rule.project == here else History(store, rule.project or None)
