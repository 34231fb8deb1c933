"""What this person would publish about a project. Nothing here reads a quote."""

import os
import re
from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from msgspec import Struct

from frictionloop.checks.effect import effects, outcome_of
from frictionloop.checks.pooled import shared_id
from frictionloop.detect.shareable import shareable
from frictionloop.git import try_git
from frictionloop.model import Rule
from frictionloop.projects import Place
from frictionloop.rules import registry
from frictionloop.store import Store, events
from frictionloop.store import rules as stored_rules
from frictionloop.store.team import MOST, Outcome, Proposal
from frictionloop.team.record import MAX_OUTCOMES, MAX_PROPOSALS, MAX_STUMBLES, Record, Stumble

_HOME_OR_ADDRESS = r"[\\/](?:home|Users)[\\/]\w|~[\w.-]*[\\/]|[\w.+-]@[\w-]+(?:\.[\w-]+)*\.[a-z]{2}"
# Accounts that name nobody, and that are common words in commands.
_NOBODY = {"admin", "app", "build", "dev", "git", "home", "node", "root", "runner", "test", "ubuntu", "user"}


class Outgoing(Struct):
    record: Record
    wordings: dict[str, str]  # of the rules in `record.outcomes`, to show the person; they are not sent
    held_back: list[str]  # what stays here, and why


def outgoing(store: Store, place: Place) -> Outgoing:
    private = _private_words(place)
    held_back: list[str] = []
    rules = [rule for rule in registry.in_force(store, place).rules if not rule.personal]
    record = Record(
        1,
        _stumbles(store, place.project, private, held_back),
        _proposals(store, place.project, rules, private, held_back),
        _outcomes(store, rules),
    )
    return Outgoing(record, {shared_id(rule): rule.text for rule in rules}, held_back)


def _private_words(place: Place) -> re.Pattern[str]:
    """Matches a home path, an e-mail address, and this person's names as git and the system have them."""
    name, address = (try_git(place.checkout, "config", key) or "" for key in ("user.name", "user.email"))
    variables = (os.environ.get(each, "") for each in ("USER", "USERNAME", "GIT_AUTHOR_NAME"))
    known = " ".join([name, address.partition("@")[0], Path.home().name, *variables])
    names = {word for word in re.findall(r"[^\W\d_]+", known.lower()) if len(word) > 2 or not word.isascii()}
    # Scripts without spaces have no word boundary to look for.
    words = [rf"(?<![a-z]){word}(?![a-z])" for word in names - _NOBODY]
    return re.compile("|".join([_HOME_OR_ADDRESS, re.escape(f"{Path.home()}{os.sep}"), *words]), re.IGNORECASE)


def _stumbles(store: Store, project: str, private: re.Pattern[str], held_back: list[str]) -> list[Stumble]:
    query = f"""SELECT cause, signature, session, max(time) FROM events
                WHERE project = ?1 AND signature != '' AND {events.NOT_DISMISSED}
                  AND signature NOT IN (SELECT signature FROM events WHERE decision = 'rejected' AND project = ?1)
                GROUP BY cause, signature, session"""
    met: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    withheld = {}
    for cause, signature, session, time in store.rows(query, project):
        if not (public := shareable(cause, signature)):
            withheld[signature] = "it cannot be named without an argument"
        elif private.search(public):
            withheld[signature] = "it holds your name"
        else:
            met[cause, public][session] = max(time, met[cause, public].get(session, 0.0))
    held_back += [f"{signature}: {why}" for signature, why in withheld.items()]
    found = [Stumble(*key, min(len(times), MOST), _monday(max(times.values()))) for key, times in met.items()]
    found.sort(key=lambda each: (-each.conversations, -each.week.toordinal(), each.signature))
    if len(found) > MAX_STUMBLES:
        held_back.append(f"the {len(found) - MAX_STUMBLES:,} rarest stumbles: a record holds {MAX_STUMBLES}")
    return found[:MAX_STUMBLES]


def _monday(time: float) -> date:
    day = datetime.fromtimestamp(time, UTC).date()
    return day - timedelta(days=day.weekday())


def _proposals(
    store: Store, project: str, rules: list[Rule], private: re.Pattern[str], held_back: list[str]
) -> list[Proposal]:
    """The person's latest rules, in the words that they approved rather than those that the document has now."""
    in_force = {rule.id for rule in rules}
    found = []
    for record in reversed(stored_rules.select(store, project)):
        rule = record.rule
        if rule.id not in in_force or rule.origin not in ("review", "added"):
            continue
        if private.search(rule.text):
            held_back.append(f"the wording of rule {rule.id}: it holds a home path, an address or your name")
            continue
        query = "SELECT cause FROM themes WHERE project = ? AND signature = ?"
        cause = (store.value(query, project, rule.signature) or "") if rule.signature else ""
        signature = shareable(cause, rule.signature)
        stumble = (cause, signature) if signature and not private.search(signature) else ("", "")
        found.append(Proposal(rule.id, rule.text, *stumble, merged=record.unmerged_in is None))
    return sorted(found, key=lambda each: each.merged)[:MAX_PROPOSALS]


def _outcomes(store: Store, rules: list[Rule]) -> list[Outcome]:
    measured = {
        shared_id(rule): outcome_of(rule, effect) for rule, effect in zip(rules, effects(store, rules), strict=True)
    }
    telling = [each for each in measured.values() if each.chances_after or each.blocked or each.warned]
    telling.sort(key=lambda each: -(each.broken_before + each.broken_after + each.blocked + each.warned))
    return telling[:MAX_OUTCOMES]
