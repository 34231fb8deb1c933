"""A Cursor transcript as steps. It has no ids, results or folder: ids come from content, and the rest from hooks."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from pathlib import Path

from frictionloop.hosts.cursor.outcomes import Outcomes
from frictionloop.hosts.cursor.rows import Block, rows
from frictionloop.hosts.cursor.workspaces import workspace
from frictionloop.hosts.patch import file_changes
from frictionloop.hosts.protocol import Bookmark
from frictionloop.hosts.steps import Tool, file_actions, folders_named, in_batches, tool_action
from frictionloop.model import Action, Conversation, Interrupt, Reply, Result, Step, Turn, stable_id

_TOOLS = {
    "Shell": Tool("shell", command="command", cwd="working_directory"),
    "Write": Tool("write", path="path", new="contents"),
    "StrReplace": Tool("edit", path="path", old="old_string", new="new_string"),
    "Delete": Tool("delete", path="path"),
    "Read": Tool("read", path="path"),
}
_CLOCK = re.compile(r"<timestamp>\w+, (\w{3})\w* (\d+, \d+), (\d+:\d+)\s([AP]M) \(UTC(?:([+-])(\d+)(?::(\d+))?)?\)")
_TICK = 0.001  # between steps, whose order is all that is known


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    subagent = path.parent.name == "subagents"
    session = path.parent.parent.name if subagent else path.stem
    reading = _Reading(path, Outcomes(path.stem))
    for row in rows(path, bookmark):
        if row.role == "user" and not subagent:
            reading.prompt("\n".join(block.text for block in row.blocks()))
        elif row.role == "assistant":
            reading.answer(row.blocks())
        elif row.status:
            reading.aborted = row.status == "aborted" or row.error == "User aborted request"
    folder = reading.outcomes.folder or workspace(path, folders_named(reading.steps))
    yield from in_batches(Conversation("cursor", session, folder, reading.steps, subagent=subagent))


class _Reading:
    def __init__(self, path: Path, outcomes: Outcomes) -> None:
        self.name, self.outcomes = path.stem, outcomes
        self.modified = path.stat().st_mtime
        self.time = 0.0
        self.steps: list[Step] = []
        self.seen: Counter[str] = Counter()
        self.aborted = False

    def prompt(self, text: str) -> None:
        before, wrapped, query = text.partition("<user_query>")
        words = (query.rpartition("</user_query>")[0] or query if wrapped else "" if text[:1] == "<" else text).strip()
        if not words:
            return
        # Reopening a chat also marks its open turn as aborted, so the mark counts only when the person speaks next.
        if self.aborted:
            self.steps.append(Interrupt(self._now()))
        self.aborted = False
        self.time = self.outcomes.start_turn(words) or max(self.time, _clock(before))
        self.steps.append(Turn(self._id("turn", words), self._now(), words))

    def answer(self, blocks: list[Block]) -> None:
        for block in blocks:
            if block.type == "tool_use":
                self._call(block)
            elif text := block.text.removesuffix("[REDACTED]").strip():
                self.steps.append(Reply(self._id("reply", text), self._now(), text))

    def _call(self, call: Block) -> None:
        if isinstance(call.input, str):
            actions = file_actions(self._id(call.name, call.input), self._now(), call.name, file_changes(call.input))
        else:
            actions = [tool_action(_TOOLS, "", self._now(), call.name, call.input)]
        for action in actions:
            action.id = action.id or self._id(call.name, action.command + action.path)
            self.steps += [action, self._result(action)]

    def _result(self, action: Action) -> Result:
        outcome, output = self.outcomes.ending("" if action.kind == "read" else action.command or action.path)
        return Result(f"{action.id}:result", self._now(), action.id, outcome, output)

    def _id(self, kind: str, content: str) -> str:
        """The same words said again are another step, and a step keeps its id when earlier ones are cut out."""
        key = stable_id(self.name, kind, content)
        self.seen[key] += 1
        return f"{key}-{self.seen[key]}"

    def _now(self) -> float:
        self.time = (self.time or self.modified) + _TICK
        return self.time


def _clock(text: str) -> float:
    """The time in a tag such as `<timestamp>Monday, Oct 5, 2026, 9:10 AM (UTC+2)`; 0 when there is none."""
    if not (found := _CLOCK.search(text)):
        return 0.0
    month, day, clock, half, sign, hours, minutes = found.groups("0")
    try:
        offset = timedelta(hours=int(hours), minutes=int(minutes))
        local = datetime.strptime(f"{month} {day} {clock} {half}", "%b %d, %Y %I:%M %p")
        return local.replace(tzinfo=timezone(-offset if sign == "-" else offset)).timestamp()
    except (ValueError, OverflowError):
        return 0.0
