"""Whether a mistake became rarer, judged so that luck is not taken for effect.

A rule is adopted after a bad run, and a bad run is usually followed by a better one whatever anyone does. So "helped"
must hold with that run's mistakes left out of the baseline. Leaving them out would flatter the opposite claim, so
"harmful" and "not helping" must hold with them left in.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import sqrt
from typing import Literal, NamedTuple

from msgspec import Struct

Verdict = Literal["helped", "not helping", "harmful", "too early to tell"]

CONFIDENCE = 0.9
_Z = 1.6448536269514715  # that share of a normal distribution lies within so many deviations
FEWEST_AFTER = 10
_LONGEST_BASELINE = 200
_EVIDENCE, _RUN = 3, 10  # the latest mistakes, or all those among the latest opportunities if they are more
# Rates drift with the kind of work, and the top theme is partly top by luck. So each claim needs a margin, as a ratio.
_CLEAR_GAIN = 0.45  # the estimate for "helped", unless the whole interval lies below the next
_WORTH_HAVING = 0.6  # "not helping" has its interval above this
_CLEAR_HARM = 2  # and "harmful" above this


class Rate(Struct):
    mistakes: int
    opportunities: int


class Comparison(NamedTuple):
    verdict: Verdict
    before: Rate  # without the evidence
    after: Rate
    set_aside: int
    ratio: float | None = None  # after over before
    low: float | None = None
    high: float | None = None


class Judged(NamedTuple):
    verdict: Verdict
    ratio: float | None
    low: float | None
    high: float | None


def compare(before: Sequence[bool], after: Sequence[bool]) -> Comparison:
    """Each list says, oldest first, whether each opportunity held the mistake."""
    before = before[-_LONGEST_BASELINE:]
    whole, since = Rate(sum(before), len(before)), Rate(sum(after), len(after))
    set_aside = min(max(_EVIDENCE, sum(before[-_RUN:])), whole.mistakes)
    baseline = Rate(whole.mistakes - set_aside, whole.opportunities - set_aside)
    clumping = max(_clumping(before), _clumping(after)) if before and after else 1.0
    verdict, ratio, low, high = judge(whole, baseline, since, clumping)
    return Comparison(verdict, baseline, since, set_aside, ratio, low, high)


def judge(whole: Rate, baseline: Rate, since: Rate, clumping: float) -> Judged:
    """`whole` is the past with the run that led to the rule, and `baseline` the past without it."""
    if not since.opportunities or not baseline.opportunities:
        return Judged("too early to tell", None, None, None)
    low, high = _ratio_interval(since, whole, clumping)[0], _ratio_interval(since, baseline, clumping)[1]
    ratio = _share(since) / _share(baseline) if baseline.mistakes else None
    verdict: Verdict = "too early to tell"
    if since.opportunities >= FEWEST_AFTER:
        if ratio is not None and high is not None and high < (1 if ratio <= _CLEAR_GAIN else _WORTH_HAVING):
            verdict = "helped"
        elif low > _CLEAR_HARM and whole.mistakes:
            verdict = "harmful"
        elif low > _WORTH_HAVING:
            verdict = "not helping"
    return Judged(verdict, ratio, low, high)


def _clumping(series: Sequence[bool]) -> float:
    """Work comes in spells, and mistakes with it. This many opportunities are worth one independent one."""
    mean = sum(series) / len(series)
    if mean in (0, 1):
        return 1.0
    together = sum((one - mean) * (other - mean) for one, other in pairwise(series))
    correlation = min(max(together / (len(series) * mean * (1 - mean)), 0), 0.8)
    return (1 + correlation) / (1 - correlation)


def _share(rate: Rate) -> float:
    return rate.mistakes / rate.opportunities


def _wilson(rate: Rate, clumping: float) -> tuple[float, float]:
    z, count, share = _Z, rate.opportunities / clumping, _share(rate)
    centre, spread = share + z * z / (2 * count), z * sqrt(share * (1 - share) / count + (z / (2 * count)) ** 2)
    return max(centre - spread, 0) / (1 + z * z / count), (centre + spread) / (1 + z * z / count)


def _ratio_interval(top: Rate, bottom: Rate, clumping: float) -> tuple[float, float | None]:
    """Two Wilson intervals joined by the method of variance estimates recovery (MOVER). None is unbounded."""
    (low1, high1), (low2, high2) = _wilson(top, clumping), _wilson(bottom, clumping)
    one, two = _share(top), _share(bottom)

    def root(limit1: float, limit2: float) -> float:
        return sqrt(max((one * two) ** 2 - limit1 * (2 * one - limit1) * limit2 * (2 * two - limit2), 0))

    low = low1 * (2 * one - low1) / (one * two + root(low1, high2)) if top.mistakes else 0.0
    return low, (one * two + root(high1, low2)) / (low2 * (2 * two - low2)) if bottom.mistakes else None
