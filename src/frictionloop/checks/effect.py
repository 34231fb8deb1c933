"""What became of a rule: plain counts first, then a verdict."""

import os
from collections import Counter
from collections.abc import Sequence
from math import ceil

from msgspec import Struct

from frictionloop.checks.advice import Step, next_step
from frictionloop.checks.compile import usable
from frictionloop.checks.history import History
from frictionloop.checks.opportunities import Observer
from frictionloop.checks.pooled import TeamEffect, pool, shared_id
from frictionloop.checks.propose import for_text
from frictionloop.checks.verdict import CONFIDENCE, FEWEST_AFTER, Rate, Verdict, compare
from frictionloop.model import Check, Rule
from frictionloop.phrasing import counted
from frictionloop.rules.registry import place_for
from frictionloop.store import Store, checks, team


class Effect(Struct, kw_only=True):
    rule_id: str
    counts: str = ""
    blocked: int
    warned: int
    watched: int
    overridden: int
    unmet: int
    said_again: int
    attempted: int  # conversations in which the agent still tried, and was stopped every time
    before: Rate
    after: Rate
    set_aside: int  # mistakes of the run that led to the rule
    verdict: Verdict
    ratio: float | None
    low: float | None
    high: float | None
    summary: str = ""
    step: Step = ""
    advice: str = ""
    last_seen: float | None  # when it last fired or was broken
    tokens: int
    series: list[tuple[float, bool]]  # each opportunity's time, and whether the rule was broken in it
    team: TeamEffect | None = None  # with teammates' counts, once any have been pulled


def effect(store: Store, rule: Rule, history: History | None = None) -> Effect:
    """`history` is the project's, if the caller has begun to search it."""
    return _effects_in(history or History(store, rule.project or None), [rule])[0]


def effects(store: Store, rules: Sequence[Rule]) -> list[Effect]:
    measured: dict[int, Effect] = {}
    for project in {rule.project for rule in rules}:
        own = [rule for rule in rules if rule.project == project]
        measured.update(zip(map(id, own), _effects_in(History(store, project or None), own), strict=True))
    return [measured[id(rule)] for rule in rules]


def _effects_in(history: History, rules: list[Rule]) -> list[Effect]:
    measuring = list(map(_measuring_check, rules))
    observer = Observer(history, measuring)
    stale = _stale_references(history.project or "", rules)
    return [
        _measure(history.store, observer, rule, check, stale.get(rule.id, ""))
        for rule, check in zip(rules, measuring, strict=True)
    ]


def outcome_of(rule: Rule, own: Effect) -> team.Outcome:
    """The counts that may be shared with a team."""
    fired = (own.blocked, own.warned, own.overridden, own.said_again)
    before, after = own.before, own.after
    rates = (before.mistakes, before.opportunities, own.set_aside, after.mistakes, after.opportunities)
    return team.Outcome(shared_id(rule), *(min(count, team.MOST) for count in (*fired, *rates)))


def tokens(text: str) -> int:
    """An estimate, since each model counts its own way: four ASCII characters to a token, and one for any other."""
    plain = len(text.encode("ascii", "ignore"))
    return ceil(plain / 4) + len(text) - plain


def _stale_references(project: str, rules: list[Rule]) -> dict[str, str]:
    """Lint is slow to load, and finds nothing in words without code, a path, a link or an import."""
    naming = [rule for rule in rules if any(sign in rule.text for sign in ("`", "/", "](", "@"))]
    if not naming or not os.path.isdir(project):
        return {}
    from frictionloop.rules.lint import stale_references

    return stale_references(place_for(project), naming)


def _measure(store: Store, observer: Observer, rule: Rule, check: Check | None, stale: str) -> Effect:
    conversations = observer.history.conversations
    seen = observer.observe(rule, check)
    until = rule.retired or float("inf")
    spans = {name: span for name, span in conversations.items() if name in seen.chances}
    # A conversation that was under way had not read the rule, and belongs to neither side.
    before = [name for name, span in spans.items() if span.ended <= rule.adopted]
    after = [name for name, span in spans.items() if rule.adopted < span.started < until]
    compared = compare([name in seen.broken for name in before], [name in seen.broken for name in after])
    firings = checks.firings(store, rule)
    fired = Counter(firing.outcome for firing in firings)
    said = [event.time for event in seen.said if rule.adopted < event.time < until]
    times = [*said, *(firing.time for firing in firings), *(at for at in seen.broken.values() if at > rule.adopted)]
    result = Effect(
        rule_id=rule.id,
        blocked=fired["blocked"],
        warned=fired["warned"],
        watched=fired["watched"],
        overridden=fired["overridden"],
        unmet=fired["unmet"],
        said_again=len(said),
        attempted=len(seen.attempted.intersection(after)),
        last_seen=max(times, default=None),
        tokens=tokens(f"- {rule.text} {rule.example}"),
        series=[(spans[name].started, name in seen.broken) for name in before + after],
        **compared._asdict(),
    )
    result.counts, result.summary = _counts(result), _summary(result)
    if not rule.personal and (theirs := team.outcomes(store, rule.project, shared_id(rule))):
        result.team = pool([outcome_of(rule, result), *theirs])
    if not rule.retired:
        result.step, result.advice = next_step(rule, check, result, stale)
    return result


def _measuring_check(rule: Rule) -> Check | None:
    """The rule's own check, or else the one that its words suggest, which measures it without enforcing it."""
    if rule.check:
        return usable(rule.check)
    return None if rule.signature else for_text(rule.text)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def _counts(result: Effect) -> str:
    counts = {
        "blocked {}": result.blocked,
        "warned {}": result.warned,
        "would have fired {}": result.watched,
        "overridden {}": result.overridden,
        "left unmet {}": result.unmet,
        "you had to say it {} more": result.said_again,
    }
    parts = [
        words.format(_times(count)).replace("times more", "more times") for words, count in counts.items() if count
    ]
    if result.after.mistakes:
        parts.append(
            f"broken in {result.after.mistakes:,} of {counted(result.after.opportunities, 'conversation')} since"
        )
    return "; ".join(parts) or "has not come up since it was adopted"


def _summary(result: Effect) -> str:
    before, after = result.before, result.after
    if not after.opportunities:
        return "too early to tell: no conversation has had the chance to break it yet"
    said = f"{result.verdict}: broken in {after.mistakes:,} of {counted(after.opportunities, 'conversation')} since"
    if not before.opportunities:
        return f"{said}, with no earlier history to compare"
    said += f", against {before.mistakes:,} of {before.opportunities:,} before"
    if result.set_aside:
        said += f" (leaving out the {result.set_aside} that led to the rule)"
    if result.high is not None and after.opportunities >= FEWEST_AFTER:
        said += f"; {result.ratio:.2f} times the rate, {CONFIDENCE:.0%} interval {result.low:.2f} to {result.high:.2f}"
    if result.attempted:
        said += f". The agent still tried in {counted(result.attempted, 'conversation')}, and was stopped"
    return said
