"""Claude Code's hook payloads and replies."""

from frictionloop.hosts.claude_code.typed import typed_words
from frictionloop.hosts.payloads import text_at, without_command
from frictionloop.kernel.hook_call import Answer, Call, Change, Tool
from frictionloop.kernel.system import environment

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
    "PostToolUseFailure": "after_tool",
    "Stop": "finish",
    "SessionEnd": "end",
}
TOOLS = ("Bash", "Edit", "MultiEdit", "Write", "NotebookEdit")
_CONTEXT_LIMIT = 10_000  # one character more, and the model gets only a preview


class _Call(Call):
    event_name = ""


def decode(payload: "dict[str, Any]") -> Call | None:
    if "cursor_version" in payload:  # Cursor runs these hooks too, with its own payloads
        from frictionloop.hosts.cursor import codec as cursor

        return cursor.decode(payload)
    name, cwd = text_at(payload, "hook_event_name"), text_at(payload, "cwd")
    if name not in MOMENTS:
        return None
    # `cwd` follows the agent's `cd`.
    call = _Call("claude-code", MOMENTS[name], text_at(payload, "session_id"), environment("CLAUDE_PROJECT_DIR") or cwd)
    call.event_name, call.cwd = name, cwd
    call.turn = text_at(payload, "prompt_id")
    call.transcript = text_at(payload, "transcript_path")
    call.subagent = text_at(payload, "agent_id")
    call.reply = text_at(payload, "last_assistant_message")
    if call.event == "prompt":
        # A custom command comes as it was typed; the transcript, like this, keeps only its arguments.
        call.text = without_command(typed_words(text_at(payload, "prompt")))
    elif call.event == "start":
        source = text_at(payload, "source")
        call.source = "compact" if source == "compact" else "resume" if source in ("resume", "fork") else "new"
    elif call.event in ("before_tool", "after_tool"):
        call.tool = _tool(payload)
        if not call.tool:
            return None
        if call.event == "after_tool":
            call.tool.outcome = _outcome(name, payload)
            call.tool.output = text_at(payload, "error")
    return call


def encode(call: _Call, answer: Answer) -> "dict[str, Any] | None":
    reply: dict[str, Any] = {}
    specific: dict[str, str] = {}
    if answer.notice:
        reply["systemMessage"] = answer.notice
    if answer.stop and call.event == "prompt":
        # A "block" would leave the prompt in the input box.
        return reply | {"continue": False, "stopReason": answer.stop}
    if answer.stop and call.event == "finish":
        reply |= {"decision": "block", "reason": answer.stop}
    if answer.stop and call.event == "before_tool":
        specific = {"permissionDecision": "deny", "permissionDecisionReason": answer.stop}
    # At a finish, context would cost another model call; at the end, it is an error.
    if answer.context and call.event not in ("finish", "end"):
        specific["additionalContext"] = answer.context[:_CONTEXT_LIMIT]
    if specific:
        reply["hookSpecificOutput"] = {"hookEventName": call.event_name, **specific}
    return reply or None


def silence(payload: "dict[str, Any]") -> "dict[str, Any] | None":
    return {} if "cursor_version" in payload else None


def _tool(payload: "dict[str, Any]") -> Tool | None:
    name, given = text_at(payload, "tool_name"), payload.get("tool_input")
    if name not in TOOLS or not isinstance(given, dict):
        return None
    tool = Tool("shell" if name == "Bash" else "write" if name == "Write" else "edit", name)
    tool.id = text_at(payload, "tool_use_id")
    path = text_at(given, "file_path", "notebook_path")
    if name == "Bash":
        tool.command = text_at(given, "command")
    elif name == "Write":
        tool.changes = [Change("write", path, text_at(given, "content"))]
    else:
        edits = given["edits"] if isinstance(given.get("edits"), list) else [given]
        tool.changes = [
            Change("edit", path, text_at(edit, "new_string", "new_source"), text_at(edit, "old_string"))
            for edit in edits
        ]
    return tool


def _outcome(event_name: str, payload: "dict[str, Any]") -> "Outcome":
    response = payload.get("tool_response")
    response = response if isinstance(response, dict) else {}
    if payload.get("is_interrupt") or response.get("interrupted"):
        return "interrupted"
    if event_name == "PostToolUseFailure":
        return "failed"
    # A command that timed out is moved to the background, and reported like one that succeeded.
    running = response.get("backgroundTaskId") or response.get("timedOutAfterMs")
    # And so is `grep` with no match, or `diff` with a difference, but with a word on what its status meant.
    excused = response.get("returnCodeInterpretation")
    return "unknown" if running or excused or payload["tool_input"].get("run_in_background") else "ok"
