"""A rollout's lines as steps.

A call's outcome may be in any of the next few lines, so steps are held back, and the bookmark with them, until
every call has one. The bookmark then never has to remember a command.
"""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.json import Decoder
from msgspec.structs import replace

from frictionloop.errors import FrictionError
from frictionloop.hosts.codex import calls
from frictionloop.hosts.codex.records import Line, Payload
from frictionloop.hosts.codex.typed import typed_words
from frictionloop.hosts.lines import excerpt, records, seconds, stream_records
from frictionloop.hosts.payloads import text_at
from frictionloop.hosts.protocol import STEPS_PER_BATCH, Bookmark
from frictionloop.hosts.steps import place
from frictionloop.model import (
    Action,
    Conversation,
    Interrupt,
    Outcome,
    Reply,
    Result,
    Step,
    Turn,
    stable_id,
)

_LINES = Decoder(Line)
_BOOKKEEPING = {"token_count", "token_usage_record", "reasoning", "agent_reasoning", "world_state", "item_started"}
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_ITEMS = ("CommandExecution", "FileChange", "exec_command_end", "patch_apply_end")


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    ahead = replace(bookmark)
    return _conversations(records(path, ahead, _LINES), ahead, bookmark)


def read_compressed(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    """Codex compresses a rollout once it is finished, so this reads it whole."""
    import zstandard

    ahead, settled = Bookmark(), Bookmark()
    try:
        with zstandard.open(path) as file:
            yield from _conversations(stream_records(io.BufferedReader(file), ahead, _LINES), ahead, settled)
    except zstandard.ZstdError as error:
        raise FrictionError(f"{path} is damaged ({error}).") from error
    bookmark.bad_lines, bookmark.long_lines = ahead.bad_lines, ahead.long_lines


def _conversations(lines: Iterable[Line], ahead: Bookmark, settled: Bookmark) -> Iterator[Conversation]:
    thread = _Thread(ahead.notes)
    ready = 0
    for line in lines:
        thread.take(line, ahead.offset)
        if len(thread.steps) >= 2 * STEPS_PER_BATCH:
            thread.give_up_waiting()
        if not thread.waiting:
            ready = len(thread.steps)
            _catch_up(settled, ahead)
            if ready >= STEPS_PER_BATCH:
                yield thread.conversation(ready)
                ready = 0
    if not thread.waiting:
        _catch_up(settled, ahead)
    if ready:
        yield thread.conversation(ready)


def _catch_up(settled: Bookmark, ahead: Bookmark) -> None:
    settled.offset, settled.bad_lines, settled.long_lines = ahead.offset, ahead.bad_lines, ahead.long_lines
    settled.first_line = ahead.first_line


class _Thread:
    def __init__(self, notes: dict[str, str]) -> None:
        self.notes = notes
        self.steps: list[Step] = []
        self.waiting: dict[str, list[Action]] = {}  # by call: what the model asked for and no item has reported
        self.time = float(notes.get("started", 0))

    def note(self, name: str) -> str:
        return self.notes.get(name, "")

    def conversation(self, count: int) -> Conversation:
        steps, self.steps = self.steps[:count], self.steps[count:]
        session, cwd, branch, model = map(self.note, ("session", "start", "branch", "model"))
        return Conversation("codex", session, cwd, steps, branch, model, subagent=bool(self.note("subagent")))

    def take(self, line: Line, offset: int) -> None:
        payload = line.payload or line
        if line.type in _BOOKKEEPING or payload.type in _BOOKKEEPING or payload.role == "developer":
            return
        self.time = seconds(line.timestamp) or self.time
        if line.type == "session_meta" or (line.id and not line.type):
            self._header(payload)
        elif line.ordinal < int(self.note("first own line") or 0):
            return
        elif line.type == "turn_context":
            self._context(payload)
        elif line.type == "event_msg":
            self._event(payload)
        elif line.type == "response_item" or line.payload is None:
            self._model_item(payload, offset, bare=line.payload is None)

    def _header(self, header: Payload) -> None:
        # A fork repeats its parent's lines, header first. Ids built on that header are the same in both copies.
        self.notes["origin"] = header.id or ""
        if "session" in self.notes:
            return
        spawned = header.source.get("subagent") if isinstance(header.source, dict) else None
        spawn = spawned.get("thread_spawn") if isinstance(spawned, dict) else None
        parent = header.parent_thread_id or text_at(spawn, "parent_thread_id")
        subagent = "yes" if spawned or parent else ""
        self.notes.update(
            {
                "session": (subagent and (header.session_id or parent)) or header.id or "",
                "subagent": subagent,
                "start": header.cwd or "",
                "branch": (header.git and header.git.branch) or "",
                "started": str(self.time),
                "first own line": str(header.first_own_line or 0),
                "unattended": "yes" if header.source == "exec" else "",
            }
        )

    def _context(self, context: Payload) -> None:
        self.notes.update({name: value for name in ("cwd", "model") if (value := getattr(context, name))})
        if context.approval_policy:
            asks = context.approval_policy != "never" and context.approvals_reviewer in (None, "user")
            self.notes["nobody is asked"] = "" if asks else "yes"

    def _event(self, event: Payload) -> None:
        item = event.item or event
        if event.type in ("task_started", "task_complete"):
            self.give_up_waiting()
            self.notes["turn"] = event.turn_id or ""
            self.notes["refused"] = ""
        elif event.type == "turn_aborted":
            self.give_up_waiting()
            # Saying no in the approval dialog ends the turn too. That is one act, not two.
            if event.reason == "interrupted" and not self.note("refused") and not self.note("subagent"):
                self.steps.append(Interrupt(self.time))
        elif item.type in ("UserMessage", "user_message"):
            self._prompt(item)
        # An interrupted command runs on, and is logged whenever it ends.
        elif item.type in _ITEMS and (event.turn_id == self.note("turn") or not event.turn_id or not self.note("turn")):
            self._performed(item)

    def _model_item(self, item: Payload, offset: int, bare: bool) -> None:
        call = item.call_id or item.id or ""
        if item.type in _CALLS:
            if actions := calls.requested(item, self._id(call), self.time):
                self.waiting[call] = actions
        elif item.type in _OUTPUTS and call in self.waiting:
            self._answered(call, item)
        elif item.role == "assistant" and (text := item.text()):
            self.steps.append(Reply(self._id(item.id or str(offset)), self.time, text))
        elif item.role == "user" and bare:
            if folder := re.match(r"<environment_context>\s*<cwd>(.+?)</cwd>", item.text()):
                self.notes["start"] = self.note("start") or folder[1]
            self._prompt(item)

    def _prompt(self, message: Payload) -> None:
        text = typed_words(message.text())
        if not text or self.note("subagent"):
            return
        self.give_up_waiting()
        self.notes["prompts"] = str(int(self.note("prompts") or 0) + 1)
        id = message.id or stable_id(self.note("origin"), self.notes["prompts"], text)
        self.steps.append(Turn(id, self.time, text))

    def _performed(self, item: Payload) -> None:
        call = item.call_id or item.id or ""
        if call == self.note("last answered"):
            return
        asked = self.waiting.pop(call, [])
        actions = calls.performed(item, self._id(call), self.time) or asked
        if not asked:
            self._cross_off(actions)
        self._finish(actions, calls.item_outcome(item), item.aggregated_output or item.stderr or "")

    def _cross_off(self, done: list[Action]) -> None:
        """A script's items have ids of their own, so they are matched to its calls by what they do."""
        for action in done:
            for call, asked in self.waiting.items():
                same = (each for each in asked if each.command == action.command and action.path.endswith(each.path))
                if match := next(same, None) or next((each for each in asked if "${" in each.command), None):
                    asked.remove(match)
                    if not asked:
                        del self.waiting[call]
                    break

    def _answered(self, call: str, item: Payload) -> None:
        outcome, output = calls.answered(item.output)
        if outcome is None:
            return
        asked = self.waiting.pop(call)
        self.notes["last answered"] = call
        # One answer cannot be shared out among a script's commands. An error belongs to the first that did not end.
        first = [action for action in asked if action.id.partition("#")[0] == asked[0].id.partition("#")[0]]
        if len(first) < len(asked) and outcome in ("ok", "failed", "unknown"):
            self._finish(asked, "unknown")
        else:
            self._finish(first, outcome, output)

    def give_up_waiting(self) -> None:
        for asked in self.waiting.values():
            self._finish(asked, "unknown")
        self.waiting.clear()

    def _finish(self, actions: list[Action], outcome: Outcome, output: str = "") -> None:
        if outcome == "refused" and (self.note("unattended") or self.note("nobody is asked")):
            outcome = "blocked"
        self.notes["refused"] = "yes" if outcome == "refused" else ""
        for action in actions:
            action.branch = self.note("branch")
            created = action.kind == "write" and outcome == "ok"
            result = Result(f"{action.id}:result", self.time, action.id, outcome, excerpt(output), created)
            self.steps += [place(action, self.note("cwd") or self.note("start")), result]

    def _id(self, name: str) -> str:
        return f"{self.note('origin')}:{name}"
