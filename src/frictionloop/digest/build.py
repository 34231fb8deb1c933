"""Gathering a digest from the store."""

import time

from frictionloop import themes
from frictionloop.checks.effect import Effect, effects
from frictionloop.digest.model import Digest, DraftRule, RuleNews, Subject, Week
from frictionloop.digest.streak import streak
from frictionloop.model import QUIET_DAYS, Rule, Theme
from frictionloop.phrasing import DAY, clipped
from frictionloop.rules import registry
from frictionloop.store import Store
from frictionloop.store.digests import Span

_TOP = 5
_RULES_SHOWN = 10
_WEEKS = 8
_TURNS_FOR_A_RATE = 20
_QUOTE_CHARS = 160


def build(store: Store, project: str | None, days: int = 7) -> Digest:
    end = time.time()
    start = end - days * DAY
    span = Span(store, project, start, end)
    kinds, verdicts = span.tally("kind"), span.tally("verdict", "verdict IS NOT NULL")
    active, quiet = _rule_news(store, project, start, end)
    return Digest(
        project=project,
        start=start,
        end=end,
        conversations=span.conversations(),
        turns=span.turns(),
        events=sum(kinds.values()),
        kinds=kinds,
        pending=span.pending(),
        confirmed=verdicts.get("yes", 0),
        reviewed=verdicts.get("yes", 0) + verdicts.get("no", 0),
        trend=_trend(store, project, end),
        subjects=[_subject(theme) for theme in _top_subjects(store, project, days)],
        drafts=[_draft(theme) for theme in _undecided(store, project, start)],
        rules=active[:_RULES_SHOWN],
        quiet=quiet[:_RULES_SHOWN],
        more_quiet=len(quiet[_RULES_SHOWN:]),
        streak=streak(store),
    )


def _top_subjects(store: Store, project: str | None, days: int) -> list[Theme]:
    """What recurred in the period; then, as a week is short, what came up in it once and has counted."""
    found = themes.top(store, project, days=days, limit=_TOP)
    if len(found) < _TOP:
        singles = themes.top(store, project, days=days, min_sessions=1, limit=8 * _TOP)
        found += [each for each in singles if each.sessions == 1 and _has_counted(each)]
    return found[:_TOP]


def _has_counted(theme: Theme) -> bool:
    return any(event.verdict == "yes" or event.confidence == "high" for event in theme.evidence)


def _undecided(store: Store, project: str | None, start: float) -> list[Theme]:
    """Drafts rest on all history, but only those that came up again in the period are news."""
    waiting = themes.top(store, project, undecided=True, limit=8 * _TOP)
    return [theme for theme in waiting if theme.last > start and not theme.already_written][:_TOP]


def _subject(theme: Theme) -> Subject:
    quote = clipped(" ".join(theme.evidence[0].quote.split()), _QUOTE_CHARS) if theme.evidence else ""
    return Subject(theme.id, theme.project, theme.source, theme.title, theme.sessions, quote, theme.already_written)


def _draft(theme: Theme) -> DraftRule:
    return DraftRule(theme.id, theme.project, theme.rule, theme.sessions, candidate=theme.worded_by == "quote")


def _trend(store: Store, project: str | None, now: float) -> list[Week]:
    weeks: list[Week] = []
    for ago in range(_WEEKS, 0, -1):
        start, end = now - ago * 7 * DAY, now - (ago - 1) * 7 * DAY
        span = Span(store, project, start, end)
        if (turns := span.turns()) or weeks:
            friction = span.turns_with_friction()
            rate = round(100 * friction / turns, 1) if turns >= _TURNS_FOR_A_RATE else None
            weeks.append(Week(start, end, turns, friction, rate))
    return weeks


def _rule_news(store: Store, project: str | None, start: float, now: float) -> tuple[list[RuleNews], list[RuleNews]]:
    rules = registry.listed(store, project)
    active, quiet = [], []
    for rule, effect in zip(rules, effects(store, rules), strict=True):
        if max(rule.adopted, effect.last_seen or 0) < now - QUIET_DAYS * DAY:
            quiet.append(_news(rule, effect))
        elif (effect.last_seen or 0) > max(start, rule.adopted) or rule.origin != "hand-written":
            active.append(_news(rule, effect))
    active.sort(key=lambda news: -(news.last_seen or 0))
    quiet.sort(key=lambda news: -news.tokens)
    return active, quiet


def _news(rule: Rule, effect: Effect) -> RuleNews:
    return RuleNews(
        id=rule.id,
        project=rule.project,
        text=rule.text,
        document=rule.document,
        counts=effect.counts,
        verdict=effect.verdict,
        summary=effect.summary,
        advice=effect.advice,
        tokens=effect.tokens,
        last_seen=effect.last_seen,
    )
