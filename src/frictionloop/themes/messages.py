"""A person's message as the grouping sees it: what it might be about, and how likely each subject is to last.

A subject is a term, or a practice with `#` before its name.
"""

import math
import re
from functools import cache, cached_property
from itertools import chain
from pathlib import PurePath

from frictionloop.kernel.typed_text import typed_text
from frictionloop.model import Event
from frictionloop.themes.knowledge import Knowledge, chance
from frictionloop.themes.practices import practices_among, sentences
from frictionloop.themes.subject import Stance, stance, terms, terms_of, without_addresses

_CONFIRMED = 0.9
_ORDERED = re.compile(
    r"\b(?:use|using|prefer|mention\w*|no|not|don'?t|never|avoid|always|instead of|forg[eo]t|stop|gebruik|geen)"
    r"\s+(?:the |a |an |our |your |any )?(\S+(?: \S+)?)"
)
# In backticks, joined by punctuation, or with a capital where a sentence would have none.
_NAME = re.compile(r"`[^`]+`|\b(?:\w++(?:[-.:]\w++)+|\w[a-z\d]*+[A-Z_]\w*|(?<=[a-z] )[A-Z]\w+)", re.ASCII)


class Message:
    def __init__(self, event: Event, known: Knowledge) -> None:
        self.event = event
        self._known = known
        self._text = without_addresses(typed_text(event.quote, keep_quoted=True))
        said = sentences(self._text)
        self.terms = terms_of(chain.from_iterable(said))
        self.practices = practices_among(said, known.catalogue)
        self._names_a_habit = any(map(self._telling, self.practices))
        floor = _CONFIRMED if event.verdict == "yes" else 0.0
        self._lasting = (
            _logit(max(event.durable, floor)),
            _logit(max(event.score, floor)),
            math.log(len(self.terms) + 2),
        )
        self.echo = terms(event.reply)  # the agent's reply often names the subject better
        self.subjects = (self.terms - _own_name(event.project)) | {f"#{name}" for name in self.practices}

    def is_about(self, subject: str) -> float:
        """The chance that it asks for a lasting rule about the subject."""
        weights = self._known.about_practice if subject[0] == "#" else self._known.about_term
        return chance(weights, self.features(subject))

    def features(self, subject: str) -> tuple[float, ...]:
        if subject[0] == "#":
            name = subject[1:]
            return *self._lasting, self._telling(name), name in self._echoed_practices
        return (
            *self._lasting,
            self._names_a_habit,
            self._known.usual.get(subject, 0.0),
            self._known.in_rules.get(subject, 0.0),
            subject in self.echo,
            subject in self._ordered,
            subject in self.names,
            subject in self.acted_on,
        )

    @cached_property
    def stance(self) -> Stance:
        return stance(self._text)

    @cached_property
    def names(self) -> set[str]:
        return terms(", ".join(_NAME.findall(self._text)))

    @cached_property
    def _echoed_practices(self) -> set[str]:
        return practices_among(sentences(self.event.reply), self._known.catalogue)

    @cached_property
    def _ordered(self) -> set[str]:
        """What it says to use or to leave."""
        return terms(", ".join(_ORDERED.findall(self._text.lower())))

    @cached_property
    def acted_on(self) -> set[str]:
        return terms(without_addresses(self.event.action))

    def _telling(self, practice: str) -> bool:
        return not self._known.catalogue.practices[practice].routine


@cache
def _own_name(project: str) -> set[str]:
    """A project's name comes up in every kind of message."""
    return terms(PurePath(project).name)


def _logit(probability: float) -> float:
    return math.log((probability + 0.005) / (1.005 - probability))
