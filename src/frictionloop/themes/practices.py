"""Finding the ways of working that a text names, such as "tests first" or "do not commit plans"."""

import re
from collections import defaultdict

from frictionloop.kernel.features import words
from frictionloop.themes.knowledge import Catalogue, Pattern, shipped

_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|[\n。！？]")
# In words.
_FOLLOWS_WITHIN = 2
_NEAR_WITHIN = 12

Places = dict[int, list[tuple[int, int]]]  # for each list of phrases, where they start and end


def practices_in(text: str) -> set[str]:
    return practices_among(sentences(text), shipped().catalogue)


def usual_rule(practice: str) -> str:
    return shipped().catalogue.practices[practice].rule


def sentences(text: str) -> list[list[str]]:
    return [words(sentence) for sentence in _SENTENCE_END.split(text) if sentence]


def practices_among(said: list[list[str]], catalogue: Catalogue) -> set[str]:
    found = set()
    for sentence in said:
        places = _places(sentence, catalogue.phrases)
        for last in places:
            for pattern in catalogue.patterns.get(last, ()):
                if pattern.first in places and _fits(pattern, places):
                    found.add(pattern.practice)
    return found


def _places(sentence: list[str], phrases: dict[str, tuple[int, ...]]) -> Places:
    places: Places = defaultdict(list)
    for start, phrase in enumerate(sentence):
        end = start + 1
        while phrase in phrases:
            for holder in phrases[phrase]:
                places[holder].append((start, end))
            if end == len(sentence):
                break
            phrase = f"{phrase} {sentence[end]}"
            end += 1
    return places


def _fits(pattern: Pattern, places: Places) -> bool:
    reached = places[pattern.first]
    for holder, follows in pattern.rest:
        reached = [
            (start, end)
            for start, end in places.get(holder, ())
            if any(
                0 <= start - last_end <= _FOLLOWS_WITHIN if follows else 0 < abs(start - last_start) <= _NEAR_WITHIN
                for last_start, last_end in reached
            )
        ]
    return bool(reached)
