"""A project's events as themes. Each sort of event has its own notion of "the same again"."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from frictionloop.detect.misuse import head
from frictionloop.kernel.features import words
from frictionloop.kernel.shell import parse
from frictionloop.model import Event, stable_id
from frictionloop.store.themes import Row
from frictionloop.themes import quote_wording, stumble_wording
from frictionloop.themes.grouping import Group, group
from frictionloop.themes.subject import stance, terms

Found = tuple[Row, list[Event]]

# Said once, but so plainly meant to last that it may turn out to recur in another project.
_STANDS_ALONE = 0.6
# Refusing these says nothing about the program: it depends on what it was to do.
_ANY_PURPOSE = (
    "cd",
    "echo",
    "cat",
    "ls",
    "grep",
    "rg",
    "find",
    "sed",
    "head",
    "tail",
    "python",
    "python3",
    "node",
    "true",
)


def find_themes(project: str, events: list[Event]) -> list[Found]:
    stumbles = [event for event in events if event.signature]
    said: list[Event] = []
    refused: list[Event] = []
    answered: list[Event] = []
    for event in events:
        if event.source == "person" or (event.verdict == "yes" and not event.signature):
            bare = event.kind == "denial" and event.quote == event.action
            (refused if bare else answered if event.kind == "clarification" else said).append(event)
    groups = [
        *group(said),
        *(Group(same, set(terms(same[0].quote)), 0.3) for same in _alike(refused, _refused_command)),
        *(Group(same, terms(same[0].action), 0.15) for same in _alike(answered, _question)),
    ]
    return [
        *(_stumble(project, same) for same in _alike(stumbles, lambda event: (event.cause, event.signature))),
        *(theme_of(project, each) for each in groups if _is_a_theme(each)),
    ]


def _alike(events: Iterable[Event], key: Callable[[Event], Hashable]) -> list[list[Event]]:
    by_key = defaultdict(list)
    for event in sorted(events, key=lambda event: (event.time, event.id)):
        by_key[key(event) or event.id].append(event)
    return list(by_key.values())


def _refused_command(event: Event) -> tuple[str, ...]:
    if event.confidence == "low" and event.verdict != "yes":  # not a command
        return ()
    commands = [each for each in parse(event.action.partition(": ")[2]) if each.argv]
    return next((tuple(head(each)) for each in commands if each.program not in _ANY_PURPOSE), ())


def _question(event: Event) -> tuple[frozenset[str], str] | None:
    """With the start of its answer: a question whose answer changes cannot be settled by a rule."""
    answer = next((term for word in words(event.quote) for term in terms(word)), event.quote.lower())
    return (frozenset(asked), answer) if (asked := terms(event.action)) else None


def _is_a_theme(found: Group) -> bool:
    first = found.events[0]
    if len({event.session for event in found.events}) > 1 or any(event.verdict == "yes" for event in found.events):
        return True
    return first.confidence == "high" and first.durable >= _STANDS_ALONE


def _stumble(project: str, events: list[Event]) -> Found:
    first = events[0]
    title, rule = stumble_wording.worded(events)
    id = stable_id(project, first.cause, first.signature)
    fix = stumble_wording.commonest_fix(events)
    subject = title if first.cause == "ignored path" else ""  # another project ignores other paths
    return Row(id, project, "tool", "stumble", title, rule, first.signature, first.cause, fix, subject=subject), events


def theme_of(project: str, found: Group) -> Found:
    events = sorted(found.events, key=lambda event: (event.time, event.id))
    title, rule = quote_wording.worded(events[-50:], found.subject)
    unwanted = stance(rule).unwanted
    subject = " ".join(sorted(f"-{term}" if term in unwanted else term for term in terms(rule)))
    id = stable_id(project, events[0].id)
    return Row(id, project, "person", "quote", title, rule, strength=found.strength, subject=subject), events
