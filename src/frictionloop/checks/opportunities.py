"""In which conversations a rule could have been broken, and in which it was. One measure serves before and after."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, partial
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple

from frictionloop.checks.compile import command_trigger, moment_of
from frictionloop.checks.history import BETWEEN_QUOTES, OBJECTION, History
from frictionloop.checks.replay import replay
from frictionloop.kernel import command_patterns
from frictionloop.kernel.features import words
from frictionloop.kernel.redaction import pieces_holding
from frictionloop.model import Check, Event, Rule
from frictionloop.store.checks import firings
from frictionloop.themes.subject import terms

if TYPE_CHECKING:
    from frictionloop.kernel.check_triggers import Trigger

_LEAST_COSINE = 0.35
_LOWERED = bytes.maketrans(b"\0" + BETWEEN_QUOTES, b" \0").lower()


class Observed(NamedTuple):
    chances: set[str]  # conversations
    broken: dict[str, float]  # those in which the mistake happened, and when it last did
    attempted: set[str]  # those in which a hook stopped it
    said: list[Event]  # the person's objections on this subject


class Observer:
    def __init__(self, history: History, checks: Iterable[Check | None] = ()) -> None:
        """The search for what these checks will need goes on meanwhile."""
        self.history = history
        for trigger in (each for check in checks if check and check.kind == "command" for each in families(check)):
            if trigger:
                history.search_for(trigger)
        self._rows, quotes = history.objections()
        # A project's rules often ask the same.
        self._sessions_that, self._sessions_that_ran = cache(history.sessions_that), cache(history.sessions_that_ran)
        self._spelling_out = cache(partial(pieces_holding, _spellings(quotes)))

    def observe(self, rule: Rule, check: Check | None) -> Observed:
        said = self._said_about(terms(rule.text))
        # Review attaches events to a rule only before it is adopted, so those would count on one side alone.
        attached = [each for each in self.history.events(f"rule_id = ? AND {OBJECTION}", rule.id) if each not in said]
        if check and check.kind != "content":
            replayed = replay(self.history, check)
            steps = [fired.step for fired in replayed.firings]
            # Not every host's transcript tells a hook's refusal from a failure, but our own record does.
            refusing = {each.session for each in firings(self.history.store, rule) if each.outcome == "blocked"}
            broken = {
                step.session: step.time
                for step in steps
                if step.outcome == "ok" or (step.outcome != "blocked" and step.session not in refusing)
            }
            attempted = ({step.session for step in steps} | refusing) - set(broken)
            chances = replayed.chances | self._in_reach(check) | set(broken) | attempted
            return Observed(chances, broken, attempted, said + attached)
        if rule.signature:
            mistakes = self.history.events("signature = ?", rule.signature, narrow=False)
            chances = self._sessions_that("kind = 'shell'")
        else:
            mistakes = [event for event in said if event.origin != "model" and not event.origin.startswith("import")]
            chances = self.history.sessions_with_turns
        broken = {event.session: event.time for event in mistakes}
        return Observed(chances | set(broken), broken, set(), said + attached)

    def _said_about(self, subject: set[str]) -> list[Event]:
        """Finding a quote's stems is slow, so it is done only where enough of the subject's are spelt out."""
        spelt = Counter(at for stem in subject for at in self._spelling_out(stem.encode()))
        likely = [self._rows[at] for at, count in spelt.items() if count >= _fewest_shared(subject)]
        return [event for event in self.history.events_at(likely) if _is_about(terms(event.quote), subject)]

    def _in_reach(self, check: Check) -> set[str]:
        """Conversations that did the kind of thing that the check is about, rightly or wrongly."""
        if check.kind == "command":
            return self._sessions_that_ran(tuple(families(check)))
        if moment_of(check) == "edit" and check.tracked is None:
            return self._sessions_that("kind NOT IN ('shell', 'other') AND NOT by_person")
        return set()


def _spellings(quotes: bytes) -> bytes:
    """For each quote, a text that holds each of its words, and so each of their stems. NULs stand between them."""
    lowered = quotes.translate(_LOWERED, b"'")
    if lowered.isascii():
        return lowered
    pieces = lowered.split(b"\0")
    return b"\0".join([each if each.isascii() else " ".join(words(each.decode())).encode() for each in pieces])


def _fewest_shared(subject: set[str]) -> int:
    return min(len(subject), 2) or 1


def _is_about(said: set[str], subject: set[str]) -> bool:
    """A long message shares a word or two with any rule, so the overlap must be a fair part of both."""
    shared = len(said & subject)
    return shared >= _fewest_shared(subject) and shared >= _LEAST_COSINE * sqrt(len(said) * len(subject))


def families(check: Check) -> "Iterator[Trigger]":
    """`gh pr diff` for `gh pr diff --stat`, `git` for `git merge`, and any command for a whole program."""
    for command in check.commands:
        found = command_patterns.pattern(command)
        if found["subcommands"] and (found["flags"] or found["operands"] or check.branches or check.when_changed):
            yield command_trigger(" ".join([found["program"], *found["subcommands"]]))
        else:
            yield command_trigger(found["program"]) if found["subcommands"] and found["program"] else ()
