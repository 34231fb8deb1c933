"""A rule's effect over everyone who has published counts for it."""

from collections.abc import Sequence

from msgspec import Struct

from frictionloop.checks.verdict import Rate, Verdict, judge
from frictionloop.model import Rule, stable_id
from frictionloop.phrasing import counted
from frictionloop.rules.wording import key
from frictionloop.store.team import Outcome

# Counts do not show whether mistakes came in spells, so two conversations are taken to be worth one.
_CLUMPING = 2.0


class TeamEffect(Struct, kw_only=True):
    people: int  # this person included
    blocked: int
    warned: int
    overridden: int
    said_again: int
    before: Rate
    after: Rate
    verdict: Verdict
    ratio: float | None
    low: float | None
    high: float | None
    summary: str = ""


def shared_id(rule: Rule) -> str:
    """The same in every clone. A hand-written rule's own id is not: it has no rule file."""
    return stable_id(key(rule.text)) if rule.origin == "hand-written" else rule.id


def pool(outcomes: Sequence[Outcome]) -> TeamEffect:
    """Each person weighs the same before as after. Otherwise a careful newcomer would look like a working rule."""
    weighed = [(each, min(each.chances_before, each.chances_after)) for each in outcomes]
    weighed = [(each, weight) for each, weight in weighed if weight]
    chances = sum(weight for _, weight in weighed)
    before = sum(weight * each.broken_before / each.chances_before for each, weight in weighed)
    after = sum(weight * each.broken_after / each.chances_after for each, weight in weighed)
    whole = sum(
        weight * (each.broken_before + each.set_aside) / (each.chances_before + each.set_aside)
        for each, weight in weighed
    )
    with_run, baseline, since = (Rate(round(mistakes), chances) for mistakes in (whole, before, after))
    judged = judge(with_run, baseline, since, _CLUMPING)
    result = TeamEffect(
        people=len(outcomes),
        blocked=sum(each.blocked for each in outcomes),
        warned=sum(each.warned for each in outcomes),
        overridden=sum(each.overridden for each in outcomes),
        said_again=sum(each.said_again for each in outcomes),
        before=Rate(sum(each.broken_before for each in outcomes), sum(each.chances_before for each in outcomes)),
        after=Rate(sum(each.broken_after for each in outcomes), sum(each.chances_after for each in outcomes)),
        **judged._asdict(),
    )
    result.summary = _summary(result)
    return result


def _summary(team: TeamEffect) -> str:
    fired = {"blocked": team.blocked, "warned": team.warned, "overridden": team.overridden}
    parts = [f"{what} {counted(count, 'time')}" for what, count in fired.items() if count]
    parts.append(
        f"broken in {team.after.mistakes:,} of {counted(team.after.opportunities, 'conversation')} since,"
        f" against {team.before.mistakes:,} of {team.before.opportunities:,} before"
    )
    return f"{counted(team.people, 'person', 'people')}, {team.verdict}: {'; '.join(parts)}"
