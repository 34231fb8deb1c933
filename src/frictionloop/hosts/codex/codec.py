"""Codex's hook payloads and replies. One key too many in a reply makes Codex ignore it, a denial included."""

from frictionloop.hosts.codex.typed import typed_words
from frictionloop.hosts.patch import file_changes
from frictionloop.hosts.payloads import text_at
from frictionloop.kernel.hook_call import Answer, Call, Change, Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from frictionloop.kernel.hook_call import Moment
    from frictionloop.model import Outcome

MOMENTS: "dict[str, Moment]" = {
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "Stop": "finish",
    "Interrupt": "finish",
    "SessionEnd": "end",
}
_TAKES_CONTEXT = {moment: event for event, moment in MOMENTS.items() if moment not in ("finish", "end")}
_TAILS = (64 * 1024, 4 * 1024 * 1024)


def decode(payload: "dict[str, Any]") -> Call | None:
    event = text_at(payload, "hook_event_name")
    if event not in MOMENTS:
        return None
    call = Call("codex", MOMENTS[event], text_at(payload, "session_id"), text_at(payload, "cwd"))
    call.turn = text_at(payload, "turn_id")
    call.transcript = text_at(payload, "transcript_path")
    call.subagent = text_at(payload, "agent_id")
    call.reply = text_at(payload, "last_assistant_message")
    call.aborted = event == "Interrupt"
    if call.event == "start":
        source = payload.get("source")
        call.source = "compact" if source == "compact" else "resume" if source == "resume" else "new"
    elif call.event == "prompt" and not call.subagent:
        call.text = typed_words(text_at(payload, "prompt"))
    elif call.event in ("before_tool", "after_tool"):
        call.tool = _tool(payload, call)
        return call if call.tool else None
    return call


def encode(call: Call, answer: Answer) -> "dict[str, Any] | None":
    if call.aborted or call.event == "end":
        return None
    reply: dict[str, Any] = {"systemMessage": answer.notice} if answer.notice else {}
    if answer.stop and call.event == "before_tool":
        denial = {"permissionDecision": "deny", "permissionDecisionReason": answer.stop}
        reply["hookSpecificOutput"] = {"hookEventName": "PreToolUse", **denial}
    elif answer.stop and call.event in ("prompt", "finish"):
        reply |= {"decision": "block", "reason": answer.stop}
    elif answer.context and call.event in _TAKES_CONTEXT:
        reply["hookSpecificOutput"] = {"hookEventName": _TAKES_CONTEXT[call.event], "additionalContext": answer.context}
    return reply or None


def silence(payload: "dict[str, Any]") -> None:
    return None


def _tool(payload: "dict[str, Any]", call: Call) -> Tool | None:
    name, given = text_at(payload, "tool_name"), text_at(payload.get("tool_input"), "command")
    if name == "Bash":
        tool = _FinishedCommand(call.transcript) if call.event == "after_tool" else Tool("shell", name)
        tool.command = given
    elif name == "apply_patch":
        tool = Tool("edit", name)
        tool.changes = [Change(kind, path, new, old) for kind, path, old, new in file_changes(given)]
        # A patch that does not apply fires no hook.
        tool.outcome = "ok" if call.event == "after_tool" else "unknown"
    else:
        return None
    tool.id = text_at(payload, "tool_use_id")
    return tool


class _FinishedCommand(Tool):
    """The payload is the same for success and failure. The exit code is at the end of the transcript."""

    def __init__(self, transcript: str) -> None:
        super().__init__("shell", "Bash")
        self._transcript = transcript

    @property
    def outcome(self) -> "Outcome":  # type: ignore[override]  # read only when a check asks for it
        item = self._item()
        _, found, rest = item.rpartition(b'"exit_code":')
        return "unknown" if not found or rest.startswith(b"null") else "ok" if rest.startswith(b"0") else "failed"

    def _item(self) -> bytes:
        """The rest of the line that records this command."""
        try:
            with open(self._transcript, "rb", buffering=0) as file:
                size = file.seek(0, 2)
                for tail in _TAILS:
                    file.seek(max(size - tail, 0))
                    _, found, rest = file.read(tail).rpartition(f'"CommandExecution","id":"{self.id}"'.encode())
                    if found:
                        return rest.partition(b"\n")[0]
        except (OSError, ValueError):
            pass
        return b""
