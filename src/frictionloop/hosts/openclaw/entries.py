"""A transcript's entries as steps. The database and the older files hold the same entries."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct, field
from msgspec.json import Decoder

from frictionloop.hosts.lines import excerpt, seconds
from frictionloop.hosts.openclaw import people, tools
from frictionloop.hosts.openclaw.people import Said, text_of
from frictionloop.hosts.payloads import text_at
from frictionloop.hosts.steps import file_actions, place
from frictionloop.model import Action, Conversation, Interrupt, Reply, Result, Step, Turn


class _Marks(Struct, rename="camel"):
    sender_id: Any = None
    sender_is_owner: bool | None = None
    steer_target_run_id: str | None = None


class _Message(Struct, rename="camel"):
    role: str = ""
    content: Any = None
    provenance: Any = None
    model: str | None = None
    stop_reason: str | None = None
    tool_call_id: str | None = None
    details: Any = None
    is_error: bool | None = None
    marks: _Marks | None = field(default=None, name="__openclaw")


class Entry(Struct):
    type: str
    id: str = ""
    timestamp: str | None = None
    cwd: str = ""
    message: _Message | None = None


ENTRY = Decoder(Entry)


class Progress(Struct, omit_defaults=True):
    """What must be remembered of a session between scans."""

    seq: int = -1
    cwd: str = ""
    part: str = ""  # /new keeps the session's id, so each later conversation is named by the entry that began it
    speaker: str = "owner"  # whose turn is being answered: "owner", "other" or "nobody"


class Reading:
    """One session. Of other people's turns nothing is kept, and of automatic ones only what the tools did."""

    def __init__(
        self, session: str, key: str, progress: Progress, owners: Sequence[Any], first_sender: Callable[[], str]
    ) -> None:
        self.progress = progress
        self.steps: list[Step] = []
        self._session, self._key, self._owners, self._first_sender = session, key, owners, first_sender
        self._model = ""

    def take(self, entry: Entry, *, on_branch: bool = True) -> None:
        """`on_branch` is False for a draft that was sent back."""
        message, time = entry.message, seconds(entry.timestamp)
        # The ids of older releases are too short to be unique beyond their session.
        id = entry.id if len(entry.id) > 16 else f"{self._session}:{entry.id}"
        if entry.type == "session":
            self.progress.cwd = entry.cwd
        elif entry.type == "reset":
            self.progress.part = entry.id
        elif message is None:
            return
        elif message.role == "user":
            self._take_prompt(id, time, message)
        elif self.progress.speaker == "other":
            return
        elif message.role == "assistant":
            self._take_answer(id, time, message, on_branch)
        elif message.role == "toolResult" and message.tool_call_id:
            outcome = tools.outcome(message.details, bool(message.is_error))
            output = "" if outcome == "ok" else excerpt(text_of(message.content))
            self.steps.append(Result(id, time, self._call_id(message.tool_call_id), outcome, output))

    def batch(self) -> list[Conversation]:
        """The steps since the last batch, if there are any."""
        steps, self.steps = self.steps, []
        name = f"{self._session}~{self.progress.part}" if self.progress.part else self._session
        subagent = ":subagent:" in self._key
        return [Conversation("openclaw", name, self.progress.cwd, steps, "", self._model, subagent)] if steps else []

    def _take_prompt(self, id: str, time: float, message: _Message) -> None:
        said, marks = Said(text_of(message.content)), message.marks or _Marks()
        if marks.sender_is_owner is not None:
            owner = marks.sender_is_owner
        else:
            said.sender = str(marks.sender_id or said.sender)
            said.in_group |= ":group:" in self._key or ":channel:" in self._key
            owner = people.is_presumed_owner(said, self._owners, self._first_sender() if said.sender else "")
        if people.is_automatic(self._key) or people.is_relayed(message.provenance):
            self.progress.speaker = "nobody"
        elif not owner:
            self.progress.speaker = "other"
        elif not said.text:
            self.progress.speaker = "nobody"
        else:
            self.progress.speaker = "owner"
            self.steps.append(Turn(id, time, said.text, "queued" if marks.steer_target_run_id else "prompt"))

    def _take_answer(self, id: str, time: float, message: _Message, on_branch: bool) -> None:
        self._model = message.model or self._model
        answers_owner = self.progress.speaker == "owner"
        if answers_owner and on_branch and (said := text_of(message.content)):
            self.steps.append(Reply(id, time, said))
        for part in message.content if isinstance(message.content, list) else ():
            if text_at(part, "type") == "toolCall":
                self.steps += [place(action, self.progress.cwd) for action in self._actions(part, time)]
        if answers_owner and message.stop_reason == "aborted":
            self.steps.append(Interrupt(time))

    def _actions(self, call: dict[str, Any], time: float) -> list[Action]:
        id, name, given = self._call_id(text_at(call, "id")), text_at(call, "name"), call.get("arguments")
        if name == "tool_call" and isinstance(given, dict):
            name, given = text_at(given, "id"), given.get("args")
        if name in tools.SHELL:
            return [Action(id, time, "shell", name, text_at(given, "command"), cwd=text_at(given, "workdir"))]
        if name == "read":
            return [Action(id, time, "read", name, path=text_at(given, "path", "file_path"))]
        return file_actions(id, time, name, tools.changes(name, given)) or [Action(id, time, "other", name)]

    def _call_id(self, given: str) -> str:
        """Local models number their calls from one in every session."""
        return f"{self._session}:{given}"
