"""The slow half of guards: compiling rules for the hook, and storing what it did."""

from collections.abc import Sequence
from typing import Any

from frictionloop.checks.compile import CheckError, compile_check, triggers
from frictionloop.checks.describe import describe, remedy
from frictionloop.model import Rule, stable_id
from frictionloop.projects import Place
from frictionloop.store import Store, checks


def snapshot_parts(store: Store, place: Place, rules: Sequence[Rule]) -> dict[str, Any]:
    """The triggers, which every tool call reads, apart from the rules, which few need."""
    paused = checks.pauses(store)
    index: dict[str, list[Any]] = {}
    compiled: list[dict[str, Any]] = []
    for rule in rules:
        if not rule.check or rule.retired:
            continue
        try:
            guard = compile_check(rule.check, rule.id, rule.document, everywhere=not rule.project)
        except CheckError as error:
            index.setdefault("problems", []).append(f"rule {rule.id} is not checked: {error}")
            continue
        for moment, trigger in triggers(rule.check):
            index.setdefault(moment, []).append((len(compiled), trigger))
        compiled.append(
            {
                "guard": guard,
                "mode": rule.mode,
                "paused_until": paused.get((rule.project, rule.id), 0.0),
                "text": rule.text,
                "remedy": remedy(rule.check) or f"Its check: {describe(rule.check)}.",
            }
        )
    return {"guard": index, "guard rules": compiled} if index else {}


def absorb(store: Store, record: dict[str, Any]) -> None:
    session, rule_id, time = record["session"], record["rule"], record["time"]
    firing_id = stable_id(session, rule_id, record["call"] or repr(time))
    checks.add_firing(store, checks.Firing(firing_id, record["project"], rule_id, session, time, record["outcome"]))
