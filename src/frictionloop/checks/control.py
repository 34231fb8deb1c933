"""Changing how strictly a rule is enforced."""

import time

from frictionloop.checks.compile import compile_check
from frictionloop.checks.propose import for_text
from frictionloop.errors import FrictionError
from frictionloop.model import Check, Mode, Rule
from frictionloop.rules import edits
from frictionloop.store import Store, checks


def check_of(rule: Rule) -> Check:
    """The rule's check, or the one that its words suggest."""
    if check := rule.check or for_text(rule.text):
        return check
    raise FrictionError(
        f"Rule {rule.id} has no check, and its words suggest none. Give it one, as in:"
        f" fl rule mode {rule.id} warn --deny-command 'git push --force'"
    )


def set_mode(store: Store, rule: Rule, mode: Mode, check: Check | None = None) -> Rule:
    """This also ends a pause, and confirms a rule that was reworded by hand."""
    check = check or check_of(rule)
    compile_check(check)
    changed = edits.amend(store, rule, mode=mode, check=check)
    checks.set_pause(store, changed, 0)
    return changed


def pause(store: Store, rule: Rule, seconds: float) -> float:
    """Let this person's agents past a check for a while; 0 seconds resumes it. Returns when the pause ends."""
    if rule.retired or not rule.check:
        raise FrictionError(
            f"Rule {rule.id} {'is retired' if rule.retired else 'has no check'}: there is nothing to pause."
        )
    until = time.time() + seconds
    checks.set_pause(store, rule, until)
    return until


def paused_until(store: Store, rule: Rule) -> float | None:
    until = checks.pauses(store).get((rule.project, rule.id), 0)
    return until if until > time.time() else None
