"""One file's new steps, as rows ready for the store. This is the work that is spread over the cores."""

import sqlite3
import time
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct, field
from msgspec.structs import astuple, replace

from frictionloop.detect.detector import Memory, detect, pause
from frictionloop.detect.findings import Findings
from frictionloop.errors import FrictionError
from frictionloop.hosts.protocol import Bookmark, readers
from frictionloop.model import Conversation, Step
from frictionloop.phrasing import DAY
from frictionloop.projects import Place
from frictionloop.scan.opt_outs import allowed
from frictionloop.scan.places import Atlas
from frictionloop.scan.plan import Task
from frictionloop.store.exclusions import Exclusions, Span
from frictionloop.store.gate import Rows, clear_document, clear_tables
from frictionloop.store.history import Batch, Source

_HEAD_BYTES = 64 * 1024
# After this many steps the rows are handed over, so that memory does not grow with the file.
_STEPS_PER_HANDOVER = 40_000
_QUICKLY_READ_BYTES = 16 * 1024 * 1024
_OVER_AFTER_SECONDS = 2 * DAY
_YEAR_2000 = 946_684_800


class Position(Struct):
    bookmark: Bookmark = field(default_factory=Bookmark)
    memories: dict[str, Memory] = {}  # by session: a database holds many
    time: float = 0.0


class Context(Struct):
    atlas: Atlas
    exclusions: Exclusions


class _Stretch(Struct):
    """What this reading has found of one conversation."""

    findings: Findings
    place: Place
    model: str = ""
    started: float = 0.0
    ended: float = 0.0
    visits: list[Span] = []  # to disabled folders


def read_task(task: Task, context: Context) -> Batch | str:
    """The rows, or why the file could not be read."""
    try:
        return _read(task, context)
    except OSError as error:
        return f"{task.path}: {error.strerror or error}"
    except (FrictionError, sqlite3.Error, ValueError) as error:
        return f"{task.path}: {error}"
    except Exception as error:  # one file must not cost the person all the others
        return f"{task.path}: its content is not what we expect ({type(error).__name__})"


def _read(task: Task, context: Context) -> Batch:
    host = task.host if task.progress else _recognised(task)
    if not host:
        return Batch(Source(task.path, "", task.stamp))
    position = _resumed(task)
    conversations = readers()[host].read(Path(task.path), position.bookmark)
    return follow_all(conversations, replace(task, host=host), position, context)


def follow_all(conversations: Iterable[Conversation], task: Task, position: Position, context: Context) -> Batch:
    host = task.host
    stretches: dict[str, _Stretch] = {}
    folders: Rows = []
    steps, finished = 0, True
    for conversation in conversations:
        if conversation.session not in stretches:
            place = context.atlas.place(conversation.cwd, conversation.branch)
            stretches[conversation.session] = _Stretch(Findings(host, conversation.session, place.project), place)
            folders.append((conversation.cwd, *place, "" if conversation.branch == "HEAD" else conversation.branch))
        _follow(conversation, stretches[conversation.session], position, task, context.exclusions)
        steps += len(conversation.steps)
        if steps >= _STEPS_PER_HANDOVER and position.bookmark.offset:
            finished = False
            break
    return _batch(task, host, finished, position, list(stretches.values()), folders, context.exclusions)


def _recognised(task: Task) -> str:
    path = Path(task.path)
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    candidates = sorted(readers().items(), key=lambda item: item[0] != task.host)
    return next((host for host, reader in candidates if reader.recognises(path, head)), "")


def _resumed(task: Task) -> Position:
    try:
        position = msgspec.msgpack.decode(task.progress, type=Position)
    except msgspec.DecodeError:  # none yet, or from a version that kept other things: reading again is harmless
        return Position()
    return position if position.bookmark.offset or position.bookmark.notes else Position()


def _follow(
    conversation: Conversation, stretch: _Stretch, position: Position, task: Task, excluded: Exclusions
) -> None:
    _set_times(conversation.steps, position, task.modified)
    steps = allowed(conversation, stretch.place.project, excluded, stretch.visits)
    if not steps:
        return
    memory = position.memories.setdefault(conversation.session, Memory())
    detect(steps, memory, stretch.findings, conversation.cwd, conversation.subagent)
    stretch.started, stretch.ended = stretch.started or steps[0].time, steps[-1].time
    if not conversation.subagent:
        stretch.model = conversation.model or stretch.model


def _set_times(steps: list[Step], position: Position, file_time: float) -> None:
    """A step without a believable time takes the one before it, else the first known, else the file's."""
    now = time.time()
    # No listing could show the year 9999, and forgetting up to it would forget all that is to come.
    horizon = now + 2 * DAY
    known = (step.time for step in steps if _YEAR_2000 < step.time < horizon)
    latest = position.time or next(known, min(max(file_time, _YEAR_2000), now))
    for step in steps:
        if _YEAR_2000 < step.time < horizon:
            latest = step.time
        else:
            step.time = latest
    position.time = latest


def _is_over(task: Task, stretches: list[_Stretch]) -> bool:
    """Few old conversations go on. Reading those again costs less than redacting and storing where each one stopped."""
    ended = max((stretch.ended for stretch in stretches), default=0.0)
    return not task.progress and task.size < _QUICKLY_READ_BYTES and 0 < ended < time.time() - _OVER_AFTER_SECONDS


def _batch(
    task: Task,
    host: str,
    finished: bool,
    position: Position,
    stretches: list[_Stretch],
    folders: Rows,
    excluded: Exclusions,
) -> Batch:
    conversations, turns, events, actions = (Rows() for _ in range(4))
    for stretch in stretches:
        findings = stretch.findings
        memory = position.memories.get(findings.session)
        if not memory or memory.ours or not stretch.started:
            continue
        pause(memory, findings)
        conversations.append((host, findings.session, *stretch.place, stretch.model, stretch.started, stretch.ended))
        turns += [astuple(turn) for turn in findings.turns.values() if turn.id not in excluded.events]
        events += [astuple(event) for event in findings.events.values() if event.id not in excluded.events]
        actions += findings.outline.values()
        if not excluded.events.isdisjoint(list(findings.turns)[-1:]):  # the memory holds the last turn
            position.memories[findings.session] = Memory()
    visits = [visit for stretch in stretches for visit in stretch.visits]
    position.memories |= {stretch.findings.session: Memory() for stretch in stretches if stretch.visits}
    bookmark = position.bookmark
    source = Source(task.path, host, task.stamp if finished else "", bookmark.bad_lines, bookmark.long_lines)
    is_kept = (bookmark.offset or bookmark.notes) and not (finished and _is_over(task, stretches))
    progress = clear_document(position if is_kept else Position())
    return Batch(source, progress, visits, *clear_tables(folders, conversations, turns, events, actions))
