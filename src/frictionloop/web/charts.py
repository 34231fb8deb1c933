"""Where things go in a chart, as percentages of its width and height. The templates draw them as SVG."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby
from math import ceil, floor, log, log10
from typing import NamedTuple

from frictionloop.model import Rule
from frictionloop.phrasing import DAY
from frictionloop.trend import Series, Trend
from frictionloop.web.formats import short_date

_DATES = 5
_WIDEST_RATIO = 8  # an interval is drawn from an eighth to eight times


class Line(NamedTuple):
    series: Series
    path: str
    area: str
    dots: list[tuple[float, float]]


class Column(NamedTuple):
    x: float
    date: str
    labelled: bool


class Mark(NamedTuple):
    x: float
    rules: list[Rule]


class Chart(NamedTuple):
    lines: list[Line]
    columns: list[Column]
    width: float  # of a column
    ticks: list[tuple[float, str]]
    marks: list[Mark]


def chart(trend: Trend, shown: Sequence[Series]) -> Chart:
    count = len(trend.starts)
    width = 100 / count
    highest = max((share.per_100 or 0 for series in shown for share in series.steps), default=0)
    tick = _round_step(max(highest, 4) / 4)
    top = tick * ceil(max(highest, 4) / tick)
    every = ceil(count / _DATES)
    columns = [
        Column(round((at + 0.5) * width, 2), short_date(datetime.fromtimestamp(start, UTC)), at % every == every // 2)
        for at, start in enumerate(trend.starts)
    ]
    ticks = [(100 - 100 * step * tick / top, f"{step * tick:g}") for step in range(round(top / tick) + 1)]
    return Chart([_line(series, columns, top) for series in shown], columns, width, ticks, _marks(trend))


def ratio_position(ratio: float | None) -> float:
    """On a logarithmic scale with "no change" in the middle. None is unbounded."""
    held = _WIDEST_RATIO if ratio is None else min(max(ratio, 1 / _WIDEST_RATIO), _WIDEST_RATIO)
    return round(50 + 48 * log(held, _WIDEST_RATIO), 1)


def _round_step(least: float) -> float:
    power = 10.0 ** floor(log10(least))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least)


def _line(series: Series, columns: list[Column], top: float) -> Line:
    """A step with too few turns for a rate is a gap in the line."""
    path, area, dots = "", "", []
    steps = zip(columns, (share.per_100 for share in series.steps), strict=True)
    for has_rate, run in groupby(steps, key=lambda step: step[1] is not None):
        if has_rate:
            points = [(column.x, round(100 - 100 * (rate or 0) / top, 2)) for column, rate in run]
            through = " ".join(f"{x},{y}" for x, y in points)
            path += f"M{through}"
            area += f"M{points[0][0]},100 {through} {points[-1][0]},100Z"
            dots += points
    return Line(series, path, area, dots)


def _marks(trend: Trend) -> list[Mark]:
    """Rules adopted at nearly the same time share a mark."""
    span = len(trend.starts) * trend.step_days * DAY
    marks: list[Mark] = []
    for rule in trend.adoptions:
        x = round(min(100 * (rule.adopted - trend.starts[0]) / span, 100), 2)
        if not marks or x - marks[-1].x > 6:
            marks.append(Mark(x, []))
        marks[-1].rules.append(rule)
    return marks
