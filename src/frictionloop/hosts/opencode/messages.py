"""OpenCode's messages as steps."""

from typing import Any

from msgspec import Struct, field

from frictionloop.hosts.lines import excerpt
from frictionloop.hosts.patch import file_changes
from frictionloop.hosts.payloads import text_at
from frictionloop.hosts.steps import Tool, file_actions, tool_action
from frictionloop.model import Interrupt, Outcome, Reply, Result, Step, Turn

_TOOLS = {
    "bash": Tool("shell", command="command", cwd="workdir"),
    "write": Tool("write", path="filePath", new="content"),
    "edit": Tool("edit", path="filePath", old="oldString", new="newString"),
    "read": Tool("read", path="filePath"),
}
_OWN_COMMAND = "The following tool was executed by the user"
_FEEDBACK = "with the following feedback: "
_ERRORS: dict[str, Outcome] = {
    "The user rejected permission": "refused",
    "The user has specified a rule": "blocked",
    "Tool execution aborted": "interrupted",
}


class _Metadata(Struct, gc=False):
    exit: Any = 0
    exists: Any = None


class _State(Struct, gc=False):
    status: str = ""
    input: Any = None
    output: str = ""
    error: str = ""
    metadata: _Metadata = field(default_factory=_Metadata)


class Part(Struct, gc=False):
    type: str
    text: str = ""
    synthetic: bool = False
    tool: str = ""
    state: _State | None = None


class Message(Struct, gc=False):
    role: str
    time: dict[str, Any] = {}
    model: str = field(default="", name="modelID")
    error: Any = None
    summary: Any = None  # True on the message that replaces a compacted history

    def is_whole(self, parts: dict[str, Part]) -> bool:
        return bool(parts) if self.role == "user" else "completed" in self.time


class Reading:
    """The steps of one session's messages, taken in order."""

    def __init__(self, subagent: bool, unattended: bool) -> None:
        self.subagent, self.unattended = subagent, unattended
        self.steps: list[Step] = []
        self.model = ""
        self.awaits_persons_command = False

    def take(self, id: str, time: float, message: Message, parts: dict[str, Part]) -> None:
        if message.role == "user":
            self._prompt(id, time, list(parts.values()))
            return
        self.model = message.model or self.model
        for part_id, part in parts.items():
            if part.state:
                self._call(part_id, time, part.tool, part.state)
            elif part.type == "text" and part.text and not part.synthetic and message.summary is not True:
                self.steps.append(Reply(part_id, time, part.text))
        if text_at(message.error, "name") == "MessageAbortedError" and not self.subagent:
            self.steps.append(Interrupt(time))
        self.awaits_persons_command = False

    def _prompt(self, id: str, time: float, parts: list[Part]) -> None:
        self.awaits_persons_command = any(part.synthetic and part.text == _OWN_COMMAND for part in parts)
        words = "\n".join(part.text for part in parts if part.type == "text" and not part.synthetic).strip()
        # `opencode run` puts quotation marks around an argument that holds a space.
        if len(words) > 1 and words[0] == words[-1] == '"' and '"' not in words[1:-1].replace('\\"', ""):
            words = words[1:-1].replace('\\"', '"')
        if words and not self.subagent:
            self.steps.append(Turn(id, time, words))

    def _call(self, id: str, time: float, tool: str, state: _State) -> None:
        patched = file_actions(id, time, tool, file_changes(text_at(state.input, "patchText")))
        outcome = self._outcome(state)
        for action in patched or [tool_action(_TOOLS, id, time, tool, state.input)]:
            action.by_person = self.awaits_persons_command
            created = action.kind == "write" and outcome == "ok" and not state.metadata.exists
            ending = "unknown" if action.by_person else outcome  # its exit code is not recorded
            self.steps += [
                action,
                Result(f"{action.id}:result", time, action.id, ending, excerpt(state.error or state.output), created),
            ]
        if outcome == "refused" and (feedback := state.error.partition(_FEEDBACK)[2].strip()):
            self.steps.append(Turn(f"{action.id}:result", time, feedback, "denial"))

    def _outcome(self, state: _State) -> Outcome:
        if state.status == "error":
            outcome: Outcome = next((end for start, end in _ERRORS.items() if state.error.startswith(start)), "failed")
            return "blocked" if outcome == "refused" and self.unattended and _FEEDBACK not in state.error else outcome
        if state.status != "completed":
            return "unknown"
        if state.metadata.exit is None:  # killed, by the person or for taking too long
            return "interrupted" if "User aborted the command" in state.output else "unknown"
        return "failed" if state.metadata.exit else "ok"
