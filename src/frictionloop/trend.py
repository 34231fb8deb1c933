"""Friction per 100 turns over time, in all and by project, agent and model."""

import time
from collections import defaultdict
from collections.abc import Iterable
from math import ceil
from typing import Literal

from msgspec import Struct

from frictionloop.model import Rule
from frictionloop.phrasing import DAY
from frictionloop.store import Store, rules, trend
from frictionloop.store.trend import DayCount

Facet = Literal["project", "host", "model"]
FACETS: tuple[Facet, ...] = ("project", "host", "model")
TURNS_FOR_A_RATE = 10
_STEPS = (1, 7, 28)  # days
_MOST_STEPS = 60
_TURNS_WANTED = 60  # in a typical step, or the line shows noise


class Share(Struct):
    turns: int = 0
    friction: int = 0

    @property
    def per_100(self) -> float | None:
        return 100 * self.friction / self.turns if self.turns >= TURNS_FOR_A_RATE else None


class Series(Struct):
    name: str
    total: Share
    steps: list[Share]


class Trend(Struct):
    starts: list[float]  # of each step; none when there were no turns
    step_days: int
    conversations: int
    overall: Series
    by: dict[Facet, list[Series]]  # the busiest first
    adoptions: list[Rule]  # oldest first


def over_time(store: Store, project: str | None, days: int | None) -> Trend:
    """The last so many days, or all history, less any empty time at either end."""
    today = int(time.time() // DAY)
    first_day = today - days + 1 if days else 1  # a turn of unknown time has time 0
    counts = [each for each in trend.day_counts(store, project, first_day) if each.day <= today + 1]
    if not counts:
        return Trend([], 1, 0, Series("", Share(), []), {facet: [] for facet in FACETS}, [])
    last = max(each.day for each in counts)
    length = last - min(each.day for each in counts) + 1
    step = _step(length, sum(each.turns for each in counts))
    # Counted back from the last day, so that the latest step is a whole one.
    starts = range(last + 1 - ceil(length / step) * step, last + 1, step)
    by = {}
    for facet in FACETS:
        groups = defaultdict(list)
        for each in counts:
            groups[getattr(each, facet)].append(each)
        by[facet] = sorted((_series(*group, starts) for group in groups.items()), key=lambda s: -s.total.turns)
    records = rules.select(store, *(() if project is None else ("", project)))
    return Trend(
        [float(day * DAY) for day in starts],
        step,
        trend.conversations_since(store, project, first_day * DAY),
        _series("", counts, starts),
        by,
        [each.rule for each in records if each.rule.adopted >= starts[0] * DAY],
    )


def _step(days: int, turns: int) -> int:
    """The shortest that gives a readable line, unless it would leave too few points to be one."""
    fitting = [step for step in _STEPS if days <= step * _MOST_STEPS] or [ceil(days / _MOST_STEPS)]
    steady = (step for step in fitting if turns * step >= _TURNS_WANTED * days or days < 28 * step)
    return next(steady, fitting[-1])


def _series(name: str, counts: Iterable[DayCount], starts: range) -> Series:
    series = Series(name, Share(), [Share() for _ in starts])
    for each in counts:
        for share in (series.total, series.steps[(each.day - starts.start) // starts.step]):
            share.turns += each.turns
            share.friction += each.friction
    return series
