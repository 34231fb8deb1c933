"""One pass over a conversation's steps. It can stop anywhere and go on later from its memory."""

from collections.abc import Iterable
from itertools import islice
from zlib import crc32

from msgspec import Struct, field

from frictionloop.detect import admissions, outline, stumbles, undone
from frictionloop.detect.findings import Findings, described
from frictionloop.detect.words import Exchange
from frictionloop.hosts import OWN_CALL_MARK
from frictionloop.model import Action, Reply, Result, Step, Turn

_WAITING_CALLS = 30


class Memory(Struct):
    """What later steps need of earlier ones. It is stored between scans, so it is small and holds no file's text."""

    exchange: Exchange = field(default_factory=Exchange)
    work: undone.Work = field(default_factory=undone.Work)
    unfixed: list[stumbles.Unfixed] = []
    calls: dict[str, Action] = {}  # those without a result yet
    refusing: bool = False
    ours: bool = False  # the conversation is one of our own model calls


def detect(steps: Iterable[Step], memory: Memory, findings: Findings, start_folder: str, subagent: bool) -> None:
    """Add what these steps show to the findings, and bring the memory up to date."""
    exchange, calls = memory.exchange, memory.calls
    for step in steps:
        if memory.ours:
            return
        if type(step) is Action:
            if step.kind == "edit" or step.kind == "write":
                step.old, step.new = _fingerprint(step.old), _fingerprint(step.new)
            elif step.kind == "shell":
                step.command = outline.compact(step.command)
            calls[step.id] = step
            exchange.acted(step)
        elif type(step) is Result:
            for action in _answered(calls, step.action_id):
                _finished(action, step, memory, findings, start_folder)
        elif type(step) is Reply:
            memory.refusing = False
            admissions.notice(step, exchange, findings)
            if not subagent:
                exchange.replied(step, findings)
        elif type(step) is Turn:
            memory.ours = exchange.count == 0 and OWN_CALL_MARK in step.text
            memory.refusing = False
            if not memory.ours:
                exchange.typed(step, findings)
        else:
            exchange.interrupted = True


def pause(memory: Memory, findings: Findings) -> None:
    """Record what is still open as it stands now. A later scan revises it."""
    memory.exchange.pause(findings)
    for action in memory.calls.values():
        outline.record(action, None, findings)
    memory.calls = dict(list(memory.calls.items())[-_WAITING_CALLS:])


def _answered(calls: dict[str, Action], id: str) -> list[Action]:
    actions = [calls.pop(id)] if id in calls else []
    if calls and (part := f"{id}#") in "".join(latest := list(islice(reversed(calls), 200))):
        actions += [calls.pop(other) for other in reversed(latest) if other.startswith(part)]
    return actions


def _finished(action: Action, result: Result, memory: Memory, findings: Findings, start_folder: str) -> None:
    if result.outcome == "refused":
        # One "no" also cancels the calls that were made beside the refused one.
        if not memory.refusing:
            memory.exchange.refused(described(action), action.kind, result, findings)
        memory.refusing = True
    if action.kind == "read":
        return
    outline.record(action, result, findings)
    if action.kind == "shell" and not action.by_person:
        stumbles.notice(action, result, memory.unfixed, findings, start_folder)
    if result.outcome == "ok" or result.outcome == "unknown":
        memory.refusing = False
        undone.notice(action, result, memory.work, memory.exchange, findings)


def _fingerprint(text: str) -> str:
    return f"{crc32(text.encode('utf-8', 'replace')):x}"
