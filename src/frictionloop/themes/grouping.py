"""Grouping what one project's person said, by subject. docs/detector.md gives the method.

Two messages are compared only when they share a term, and only a few messages a term, so the work grows in step with
the number of messages.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

from msgspec import Struct

from frictionloop.kernel.typed_text import typed_text
from frictionloop.model import Event
from frictionloop.themes.practices import practices_in
from frictionloop.themes.subject import Stance, opposed, stance, stems, terms

# Fitted by training/themes.py, in the order of `features`.
WEIGHTS = (-2.6, 0.7, 0.5, 2.0, 1.0, 1.4, 1.4, 0.0, 0.8, 0.0, -0.9)
_MESSAGES_A_TERM = 24
_LINK = 0.12
_JOIN = 0.08


class Message(Struct, eq=False):
    """An event, or several with the same words, as the grouping sees it."""

    events: list[Event]
    terms: set[str]
    echo: set[str]  # the terms of the agent's reply, which often names the subject better
    durable: float
    size: float = 0.0
    taken: Stance | None = None


class Group(Struct):
    events: list[Event]
    subject: set[str]
    strength: float  # about how likely it is to be one recurring subject


class Rarity(dict[str, float]):
    """How much a shared term says: more, the fewer of the project's messages hold it."""

    def __init__(self, messages: list[Message]) -> None:
        counts = Counter(term for message in messages for term in message.terms)
        # As if there were always some other messages, so that in a short history a shared word still counts.
        total = len(messages) + 100
        super().__init__({term: math.log(total / count) / math.log(total) for term, count in counts.items()})


def group(events: list[Event]) -> list[Group]:
    """Every event in exactly one group."""
    messages = read(events)
    links = {pair: likelihood(values) for pair, values in compared(messages)}
    return gathered(messages, links)


def read(events: list[Event]) -> list[Message]:
    by_words: dict[tuple[str, ...], Message] = {}
    for event in sorted(events, key=lambda event: (event.time, event.id)):
        text = typed_text(event.quote, keep_quoted=True) or event.quote
        key = tuple(text.lower().split())
        durable = 0.9 if event.verdict == "yes" else event.durable
        if same := by_words.get(key):
            same.events.append(event)
            same.durable = max(same.durable, durable)
        else:
            ordered = stems(text)
            phrases = {f"{first} {second}" for first, second in pairwise(ordered) if first and second}
            found = {*filter(None, ordered), *phrases, *(f"#{name}" for name in practices_in(text))}
            by_words[key] = Message([event], found, terms(event.reply), durable)
    return list(by_words.values())


def compared(messages: list[Message]) -> Iterator[tuple[tuple[int, int], list[float]]]:
    """The pairs worth comparing, each with its features. A message said twice is paired with itself."""
    rarity = Rarity(messages)
    holders: dict[str, list[int]] = defaultdict(list)
    for number in sorted(range(len(messages)), key=lambda number: -messages[number].durable):
        message = messages[number]
        message.size = math.sqrt(sum(rarity[term] ** 2 for term in message.terms))
        for term in message.terms:
            holders[term].append(number)
    pairs = {(n, n) for n, message in enumerate(messages) if len(message.events) > 1 and message.terms}
    for numbers in holders.values():
        pairs.update(combinations(sorted(numbers[:_MESSAGES_A_TERM]), 2))
    for pair in sorted(pairs):
        yield pair, features(messages[pair[0]], messages[pair[1]], rarity)


def features(one: Message, other: Message, rarity: Rarity) -> list[float]:
    shared = one.terms & other.terms
    weights = [rarity[term] for term in shared]
    overlap = sum(weight * weight for weight in weights)
    echoed = (one.echo & other.terms | other.echo & one.terms | one.echo & other.echo) - shared
    confirmed = sum(rarity[term] for term in shared if term in one.echo or term in other.echo)
    return [
        1.0,
        math.log(min(one.durable, other.durable) + 0.01),
        math.log(max(one.durable, other.durable) + 0.01),
        math.sqrt(overlap / (one.size * other.size)),
        max(weights),
        math.log1p(overlap),
        float(any(term[0] == "#" for term in shared)),
        float(any(" " in term and term[0] != "#" for term in shared)),
        math.log1p(sum(rarity.get(term, 0.5) for term in echoed)),
        math.log1p(confirmed),
        math.log(one.size * other.size),
    ]


def likelihood(values: list[float], weights: tuple[float, ...] = WEIGHTS) -> float:
    return 1 / (1 + math.exp(-sum(map(float.__mul__, weights, values))))


def gathered(messages: list[Message], links: dict[tuple[int, int], float]) -> list[Group]:
    """Strongest link first, two groups join while their messages are alike on average and none are opposed."""
    members = {number: [number] for number in range(len(messages))}
    for one, other in sorted((pair for pair in links if links[pair] >= _LINK), key=lambda pair: -links[pair]):
        left, right = members[one], members[other]
        if left is right:
            continue
        across = [(min(a, b), max(a, b)) for a in left[:_MESSAGES_A_TERM] for b in right[:_MESSAGES_A_TERM]]
        if sum(links.get(pair, 0.0) for pair in across) < _JOIN * len(across):
            continue
        if any(opposed(_stance(messages[a]), _stance(messages[b])) for a, b in across):
            continue
        smaller, larger = sorted((left, right), key=len)
        larger += smaller
        members.update(dict.fromkeys(smaller, larger))
    groups = [numbers for number, numbers in members.items() if numbers[0] == number]
    return [made for numbers in groups for made in _groups(numbers, messages, links)]


def _groups(numbers: list[int], messages: list[Message], links: dict[tuple[int, int], float]) -> list[Group]:
    first = sorted(numbers[:_MESSAGES_A_TERM])
    events = [event for number in numbers for event in messages[number].events]
    own = [links.get(pair, 0.0) for pair in combinations(first, 2)] or [links.get((first[0], first[0]), 0.0)]
    strength = sum(own) / len(own)
    if len(numbers) == 1 and strength < _LINK:  # the same words, but no lasting subject: "try again"
        return [Group([event], messages[first[0]].terms, messages[first[0]].durable) for event in events]
    counts = Counter(term for number in numbers for term in messages[number].terms)
    return [Group(events, {term for term, count in counts.items() if 2 * count > len(numbers)}, strength)]


def _stance(message: Message) -> Stance:
    message.taken = message.taken or stance(message.events[0].quote)
    return message.taken
