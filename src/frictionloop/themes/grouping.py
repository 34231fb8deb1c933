"""Grouping what one project's person said, by subject. docs/detector.md gives the method.

Each subject that came up in two conversations proposes a group, and the likeliest groups take their messages first.
A proposal looks at a few messages only, so the work grows in step with the number of messages.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from frictionloop.model import Event
from frictionloop.themes.knowledge import Knowledge, chance, shipped
from frictionloop.themes.messages import Message
from frictionloop.themes.subject import disputed, opposed

# Chosen by cross-validation.
_SHOWN_FROM = 0.12  # a weaker group is noise
_PRACTICE_ODDS = 5.0  # a practice names its subject, and so goes before a word that its messages happen to share
_EVERYDAY = 0.5  # a term that is used more widely connects nothing by itself
_LIKENESS_WEIGHT = 2.0
_MANY_TERMS = 4  # sharing more is a sign of the same paste
_FAINT = 0.02  # a message that is less likely about a subject is not considered for it
_SEEDS = 6
_LOOKED_AT = 40
# A few weaker messages help a reader to judge a group. Beyond those, a message must plainly belong.
_FEW = 4
_WEAKER = 0.4
_PLAINLY_ABOUT = 0.55
_PLAINLY_ALIKE = 0.5
_REPEAT_DURABLE = 0.08
_REPEAT_WORDS = 25


class Group(NamedTuple):
    events: list[Event]
    subject: set[str]
    strength: float  # about how likely it is to be one recurring subject

    @property
    def sessions(self) -> int:
        return len({event.session for event in self.events})


class Mention(NamedTuple):
    about: float
    message: Message


class Proposal(NamedTuple):
    subject: str
    pair: tuple[Message, Message]  # the two that make the case
    near: list[Message]  # those that are not much less likely about it
    features: tuple[float, ...]


def group(events: list[Event], known: Knowledge | None = None) -> list[Group]:
    """Every event in exactly one group."""
    return list(Grouping(events, known or shipped()).groups())


class Grouping:
    def __init__(self, events: list[Event], known: Knowledge) -> None:
        self._known = known
        self._messages = [Message(event, known) for event in sorted(events, key=lambda event: (event.time, event.id))]
        self._taken: set[Message] = set()
        self._vectors: dict[Message, dict[str, float]] = {}
        holders = defaultdict(list)
        for message in self._messages:
            for subject in message.subjects:
                holders[subject].append(message)
        self._counts = {subject: len(messages) for subject, messages in holders.items()}
        self._mentions = {
            subject: _mentions(subject, messages)
            for subject, messages in holders.items()
            if any(each.event.session != messages[0].event.session for each in messages)
        }

    def proposals(self) -> Iterator[Proposal]:
        """Which side a message takes is slow to read, so it is left until a proposal's turn comes."""
        return filter(None, (self._proposal(subject, mind_sides=False) for subject in sorted(self._mentions)))

    def core(self, proposal: Proposal) -> list[Message]:
        """The pair, and the next few that go with it."""
        core = list(proposal.pair)
        for message in proposal.near:
            if len(core) == _FEW:
                break
            connected = any(self._connected(proposal.subject, message, seed) for seed in proposal.pair)
            if connected and message not in core and _agrees(message, core):
                core.append(message)
        return core

    def groups(self) -> Iterator[Group]:
        queue: list[tuple[float, str, Proposal]] = []

        def offer(proposal: Proposal | None) -> None:
            if proposal and (strength := self._strength(proposal)) >= _SHOWN_FROM:
                heapq.heappush(queue, (-strength, proposal.subject, proposal))

        for proposal in self.proposals():
            offer(proposal)
        while queue:
            weakness, subject, proposal = heapq.heappop(queue)
            current = self._proposal(subject)
            if proposal == current:
                members = self._completed(proposal)
                self._taken.update(members)
                made = _group(members, subject, -weakness)
                yield made
                # These subjects have their group. Only the opposite instruction may make another.
                for settled in made.subject & self._mentions.keys():
                    self._mentions[settled] = [m for m in self._free(settled) if _disputes(m.message, members[0], made)]
                current = self._proposal(subject)
            offer(current)
        yield from _repeats_and_singles([message for message in self._messages if message not in self._taken])

    def _free(self, subject: str) -> Iterator[Mention]:
        return (mention for mention in self._mentions[subject] if mention.message not in self._taken)

    def _strength(self, proposal: Proposal) -> float:
        fitted = chance(self._known.recurs, proposal.features)
        odds = _PRACTICE_ODDS if proposal.subject[0] == "#" else 1.0
        return fitted * odds / (fitted * odds + 1 - fitted)

    def _proposal(self, subject: str, *, mind_sides: bool = True) -> Proposal | None:
        mentions = list(islice(self._free(subject), _LOOKED_AT))
        pairs = self._pairs(subject, mentions) if len(mentions) > 1 else []
        pair = next(((a, b) for a, b in pairs if not (mind_sides and _opposed(a.message, b.message))), None)
        if not pair:
            return None
        (about_one, one), (about_other, other) = pair
        near = [message for about, message in mentions if about >= _WEAKER * about_other]
        practice = subject[0] == "#"
        features = (
            math.log(about_one * about_other),
            math.sqrt(self._likeness(one, other)),
            math.log1p(min(len(one.terms & other.terms - {subject}), _MANY_TERMS)),
            math.log(len(one.terms) + len(other.terms) + 2),
            math.log(len({message.event.session for message in near})),
            practice,
            math.log(len(mentions)) if practice else 0.0,
            0.0 if practice else math.log(len(mentions)),
            self._known.usual.get(subject, 0.0),
            (subject in one.names) + (subject in other.names),
            # These two tell a place where work went on from a rule about it.
            (subject in one.acted_on) + (subject in other.acted_on),
            "." in subject and subject[-1].isalpha(),
        )
        return Proposal(subject, (one, other), near, features)

    def _connected(self, subject: str, one: Message, other: Message) -> bool:
        everyday = self._known.usual.get(subject, 0.0) > _EVERYDAY
        return not everyday or len(one.terms & other.terms) > 1 or one.terms == other.terms

    def _pairs(self, subject: str, mentions: list[Mention]) -> list[tuple[Mention, Mention]]:
        """Among the likeliest messages, and across conversations. The best pair comes first."""

        def merit(pair: tuple[Mention, Mention]) -> float:
            one, other = pair
            likeness = self._likeness(one.message, other.message)
            return math.log(one.about * other.about) + _LIKENESS_WEIGHT * math.sqrt(likeness)

        sessions: Counter[str] = Counter()
        seeds: list[Mention] = []
        for mention in mentions:
            sessions[mention.message.event.session] += 1
            if sessions[mention.message.event.session] <= _SEEDS // 2 and len(seeds) < _SEEDS:
                seeds.append(mention)
        pairs = [
            (a, b)
            for a, b in combinations(seeds, 2)
            if a.message.event.session != b.message.event.session and self._connected(subject, a.message, b.message)
        ]
        return sorted(pairs, key=merit, reverse=True)

    def _completed(self, proposal: Proposal) -> list[Message]:
        """With every other message that plainly belongs. One that was reviewed stays, so that the decision holds."""
        core = self.core(proposal)

        def belongs(about: float, message: Message) -> bool:
            if message.event.decision or (proposal.subject[0] == "#" and about >= _PLAINLY_ABOUT):
                return True
            if any(len(seed.terms) > 1 and seed.terms <= message.terms for seed in core):
                return True
            return any(self._likeness(message, seed) >= _PLAINLY_ALIKE for seed in proposal.pair)

        others = (mention.message for mention in self._free(proposal.subject) if belongs(*mention))
        return [*core, *(each for each in others if each not in core and _agrees(each, core))]

    def _likeness(self, one: Message, other: Message) -> float:
        """The cosine of their terms."""
        left, right = self._vector(one), self._vector(other)
        return math.fsum(left[term] * right[term] for term in left.keys() & right.keys())

    def _vector(self, message: Message) -> dict[str, float]:
        if message not in self._vectors:
            weights = {term: self._rarity(term) / 2 for term in message.echo}
            weights |= {term: self._rarity(term) for term in message.terms}
            length = math.sqrt(math.fsum(weight * weight for weight in weights.values()))
            self._vectors[message] = {term: weight / length for term, weight in weights.items()}
        return self._vectors[message]

    def _rarity(self, term: str) -> float:
        """How much sharing it says: more, the fewer hold it in this project and the fewer use it elsewhere."""
        # As if there were always some other messages, so that in a short history a shared word still counts.
        here = math.log((len(self._messages) + 100) / self._counts.get(term, 1))
        return here * (1.3 - self._known.usual.get(term, 0.0)) * (1.0 if term.isascii() else 0.6)


def _repeats_and_singles(messages: list[Message]) -> Iterator[Group]:
    """A short message that is typed again word for word needs little else to show that it lasts."""
    by_words = defaultdict(list)
    for message in messages:
        by_words[tuple(message.event.quote.lower().split())].append(message)
    for said, same in by_words.items():
        lasts = any(each.event.durable >= _REPEAT_DURABLE and each.event.kind != "failure" for each in same)
        if len(same) > 1 and same[0].terms and len(said) <= _REPEAT_WORDS and lasts:
            yield Group([message.event for message in same], same[0].subjects, _SHOWN_FROM)
        else:
            yield from (Group([message.event], message.subjects, message.event.durable) for message in same)


def _mentions(subject: str, messages: list[Message]) -> list[Mention]:
    found = [Mention(about, message) for message in messages if (about := message.is_about(subject)) >= _FAINT]
    return sorted(found, key=lambda mention: -mention.about)


def _opposed(one: Message, other: Message) -> bool:
    return opposed(one.stance, other.stance)


def _agrees(message: Message, members: list[Message]) -> bool:
    return not any(_opposed(message, member) for member in members)


def _disputes(message: Message, seed: Message, made: Group) -> bool:
    """Whether it takes the other side on the group's very subject, and not on something said in passing."""
    return _opposed(message, seed) and not made.subject.isdisjoint(disputed(message.stance, seed.stance))


def _group(members: list[Message], subject: str, strength: float) -> Group:
    counts = Counter(term for message in members for term in message.terms)
    shared = {term for term, count in counts.items() if 2 * count > len(members)}
    return Group([message.event for message in members], {subject, *shared}, strength)
