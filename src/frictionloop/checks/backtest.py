"""What a check would have done in the person's own history, and whether it would have been right."""

from typing import Literal

from msgspec import Struct

from frictionloop.checks.compile import moment_of
from frictionloop.checks.history import History, Step
from frictionloop.checks.replay import replay
from frictionloop.kernel.redaction import redact
from frictionloop.model import Check, Event, Mode
from frictionloop.phrasing import clipped, counted
from frictionloop.store import Store
from frictionloop.themes.subject import terms

# "blocked": a hook or a permission rule stopped it, which says nothing of whether this check is right.
Outcome = Literal["failed", "refused", "corrected", "blocked", "fine"]
_BAD = ("failed", "refused", "corrected")
_TURNS_TO_OBJECT = 2
_GENERIC = terms("run git gh pr md src")  # in a check, these words do not say what it is about


class Instance(Struct):
    session: str
    project: str
    time: float
    what: str
    outcome: Outcome
    said: str = ""  # the person's objection, or the error


class Backtest(Struct, kw_only=True):
    tested: bool = True
    fired: int = 0
    conversations: int = 0
    bad: int = 0  # failed, were refused or were corrected
    fine: int = 0
    searched: int = 0  # conversations
    suggested: Mode = "warn"
    summary: str = ""
    note: str = ""
    instances: list[Instance] = []  # newest first


def backtest(store: Store, project: str | None, check: Check, text: str = "", document: str = "") -> Backtest:
    return backtest_in(History(store, project), check, text, document)


def backtest_in(history: History, check: Check, text: str, document: str) -> Backtest:
    """`text` is the rule's wording, by which a later correction is known to be about it."""
    known = len(history.conversations)
    if not known:
        return Backtest(tested=False, summary="cannot be tested: no history has been read here (`fl scan` reads it)")
    read: set[str] = set()
    steps = history.steps_with_text(read) if check.kind == "content" else None
    firings = replay(history, check, steps, document).firings
    searched = len(read) if check.kind == "content" else known
    if not searched:
        return Backtest(tested=False, summary="cannot be tested: a content check needs transcripts, and they are gone")
    named = terms(" ".join([*check.commands, *check.paths, *check.texts, *check.branches, check.instead])) - _GENERIC
    worded = terms(text)
    instances = []
    for step, subject in sorted(firings, key=lambda fired: -fired.step.time):
        outcome, said = _outcome(history, check, step, named, worded)
        what = clipped(" ".join(redact(subject).split()), 200)
        instances.append(Instance(step.session, step.project, step.time, what, outcome, clipped(said, 200)))
    result = Backtest(
        fired=len(instances),
        conversations=len({each.session for each in instances}),
        bad=sum(each.outcome in _BAD for each in instances),
        fine=sum(each.outcome == "fine" for each in instances),
        searched=searched,
        note=_note(check, known - searched),
        instances=instances,
    )
    result.suggested, result.summary = _mode(result), _summary(result)
    return result


def _outcome(history: History, check: Check, step: Step, named: set[str], worded: set[str]) -> tuple[Outcome, str]:
    if step.outcome == "blocked":
        return "blocked", ""
    turns = history.turn_times(step.session)[history.turn_of(step) :]
    deadline = turns[_TURNS_TO_OBJECT] if len(turns) > _TURNS_TO_OBJECT else float("inf")
    later = history.events("session = ? AND time BETWEEN ? AND ?", step.session, step.time, deadline)
    # A pipe can hide a failure from the exit status, but not from the detector.
    stumble = next((event for event in later if event.signature and event.time == step.time), None)
    if stumble and (check.kind == "command" or (check.kind == "path" and stumble.cause == "ignored path")):
        return "failed", stumble.reply
    objection = next((each for each in later if each.time < deadline and _objects(each, named, worded)), None)
    said = objection.quote if objection else ""
    if step.outcome == "refused":
        return "refused", said
    if objection:
        return "corrected", said
    # An edit that failed, or a commit that named a wrong path, says nothing about the rule.
    telling = check.kind == "command" or (check.kind == "before" and bool(check.commands) and not stumble)
    return ("failed" if step.outcome == "failed" and telling else "fine"), ""


def _objects(event: Event, named: set[str], worded: set[str]) -> bool:
    """Whether the person was objecting to this, rather than to something else."""
    if event.source != "person" or event.kind == "clarification":
        return False
    said = terms(event.quote)
    sure = event.confidence != "low" or event.verdict == "yes" or event.decision == "adopted"
    return len(said & (named | worded)) >= 2 or (sure and bool(said & named))


def _mode(result: Backtest) -> Mode:
    judged = result.bad + result.fine
    if result.bad and result.bad >= 0.8 * judged:
        return "block"
    # Warning about what people mostly let pass would only be noise.
    return "watch" if judged >= 5 and result.bad < 0.2 * judged else "warn"


def _summary(result: Backtest) -> str:
    if not result.fired:
        return f"would never have fired in {counted(result.searched, 'conversation')}"
    parts = [f"would have fired {counted(result.fired, 'time')} in {counted(result.conversations, 'conversation')}"]
    parts += (
        [f"{result.bad:,} of those failed or {'was' if result.bad == 1 else 'were'} corrected"] if result.bad else []
    )
    parts += [f"{result.fine:,} looked fine"] if result.fine else []
    if stopped := result.fired - result.bad - result.fine:
        parts.append(f"{stopped:,} {'was' if stopped == 1 else 'were'} blocked anyway")
    return "; ".join(parts)


def _note(check: Check, unread: int) -> str:
    if unread:
        return f"{counted(unread, 'conversation')} could not be searched, because the transcripts are gone."
    if moment_of(check) in ("commit", "pr", "finish") or check.when_changed or check.tracked is not None:
        return "An estimate: history shows what agents did to the files, not what you or other programs did."
    return ""
