"""In which conversations a rule could have been broken, and in which it was. One measure serves before and after."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from frictionloop.checks.compile import command_trigger, moment_of
from frictionloop.checks.history import History
from frictionloop.checks.replay import replay
from frictionloop.kernel import command_patterns
from frictionloop.kernel.check_triggers import concerned
from frictionloop.model import Check, Event, Rule
from frictionloop.store.checks import firings
from frictionloop.themes.subject import terms

_LEAST_COSINE = 0.35


class Observed(NamedTuple):
    chances: set[str]  # conversations
    broken: dict[str, float]  # those in which the mistake happened, and when it last did
    attempted: set[str]  # those in which a hook stopped it
    said: list[Event]  # the person's objections on this subject


class Observer:
    def __init__(self, history: History) -> None:
        self.history = history
        self._events = [event for events in history.events.values() for event in events]
        self._objections = [
            (event, terms(event.quote))
            for event in self._events
            if event.source == "person" and event.kind != "clarification"
        ]

    def observe(self, rule: Rule, check: Check | None) -> Observed:
        subject = terms(rule.text)
        said = [event for event, words in self._objections if _is_about(words, subject)]
        # Review attaches events to a rule only before it is adopted, so those would count on one side alone.
        attached = [event for event, _ in self._objections if event.rule_id == rule.id and event not in said]
        if check and check.kind != "content":
            replayed = replay(self.history, check, self.history.steps)
            steps = [fired.step for fired in replayed.firings]
            # Not every host's transcript tells a hook's refusal from a failure, but our own record does.
            refusing = {each.session for each in firings(self.history.store, rule) if each.outcome == "blocked"}
            broken = {
                step.session: step.time
                for step in steps
                if step.outcome == "ok" or (step.outcome != "blocked" and step.session not in refusing)
            }
            attempted = ({step.session for step in steps} | refusing) - set(broken)
            chances = replayed.chances | set(self._in_reach(check)) | set(broken) | attempted
            return Observed(chances, broken, attempted, said + attached)
        if rule.signature:
            mistakes = [event for event in self._events if event.signature == rule.signature]
            chances = {step.session for step in self.history.steps if step.kind == "shell"}
        else:
            mistakes = [event for event in said if event.origin != "model" and not event.origin.startswith("import")]
            chances = set(self.history.turn_times)
        broken = {event.session: event.time for event in mistakes}
        return Observed(chances | set(broken), broken, set(), said + attached)

    def _in_reach(self, check: Check) -> Iterator[str]:
        """Conversations that did the kind of thing that the check is about, rightly or wrongly."""
        steps = [step for step in self.history.steps if not step.by_person]
        if check.kind == "command":
            families = [(0, command_trigger(words) if words else ()) for words in _families(check)]
            yield from (step.session for step in steps if step.kind == "shell" and concerned(families, step.command))
        elif moment_of(check) == "edit" and check.tracked is None:
            yield from (step.session for step in steps if step.kind != "shell")


def _is_about(words: set[str], subject: set[str]) -> bool:
    """A long message shares a word or two with any rule, so the overlap must be a fair part of both."""
    shared = len(words & subject)
    return shared >= (min(len(subject), 2) or 1) and shared >= _LEAST_COSINE * sqrt(len(words) * len(subject))


def _families(check: Check) -> Iterator[str]:
    """`gh pr diff` for `gh pr diff --stat`, `git` for `git merge`, and any command ("") for a whole program."""
    for words in check.commands:
        found = command_patterns.pattern(words)
        if found["subcommands"] and (found["flags"] or found["operands"] or check.branches or check.when_changed):
            yield " ".join([found["program"], *found["subcommands"]])
        else:
            yield found["program"] if found["subcommands"] else ""
