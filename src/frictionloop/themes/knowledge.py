"""What the grouping knows before it sees a history. training/themes.py writes it to knowledge.bin."""

import math
from collections.abc import Iterable
from functools import cache
from operator import mul
from pathlib import Path

from msgspec import Struct, msgpack

KNOWLEDGE = Path(__file__).with_name("knowledge.bin")


class Practice(Struct, array_like=True):
    rule: str  # the draft, for when no quote reads as an instruction; may be empty
    routine: bool  # also asked for in ordinary work, so naming it says less


class Pattern(Struct, array_like=True):
    """One way to name a practice: a phrase from each of some lists, each within reach of the one before."""

    practice: str
    first: int
    rest: list[tuple[int, bool]]  # a list, and whether its phrase must follow closely


class Catalogue(Struct):
    """The written ways of working, compiled from training/practices.toml."""

    practices: dict[str, Practice]
    phrases: dict[str, tuple[int, ...]]  # every phrase and every start of one, with the lists that hold it
    patterns: dict[int, list[Pattern]]  # by their last list


class Knowledge(Struct):
    catalogue: Catalogue
    usual: dict[str, float]  # how widely people use a term, from 0 to 1
    in_rules: dict[str, float]  # how widely it occurs in their rules
    # Three logistic regressions, each with its intercept first.
    about_term: list[float]
    about_practice: list[float]
    recurs: list[float]


@cache
def shipped() -> Knowledge:
    return msgpack.decode(KNOWLEDGE.read_bytes(), type=Knowledge)


def chance(weights: list[float], features: Iterable[float]) -> float:
    return 1 / (1 + math.exp(-sum(map(mul, weights, (1.0, *features)))))
