"""Cursor's hook payloads and replies. It may block a tool on any reply but valid JSON, so silence is `{}`."""

from frictionloop.hosts import OWN_TEXT_MARK
from frictionloop.hosts.cursor import journal
from frictionloop.hosts.folders import absolute
from frictionloop.hosts.payloads import text_at
from frictionloop.kernel.hook_call import Answer, Call, Change, Tool
from frictionloop.kernel.hook_json import loads
from frictionloop.kernel.system import environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from frictionloop.kernel.hook_call import Moment
    from frictionloop.model import Outcome

MOMENTS: "dict[str, Moment]" = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before_tool",
    "postToolUse": "after_tool",
    "postToolUseFailure": "after_tool",
    "afterShellExecution": "message",  # only for the output, which a failure's own event leaves out
    "stop": "finish",
    "sessionEnd": "end",
}


def decode(payload: "dict[str, Any]") -> Call | None:
    moment = MOMENTS.get(text_at(payload, "hook_event_name"))
    if moment is None:
        return None
    given = payload.get("tool_input")
    cwd = _native(text_at(given, "cwd", "working_directory") or text_at(payload, "cwd"))
    folder = _workspace(payload, text_at(given, "file_path", "path") or cwd)
    call = Call("cursor", moment, text_at(payload, "conversation_id", "session_id"), folder)
    call.shows_notices = call.warns_before_tool = False
    call.turn = text_at(payload, "generation_id")
    call.transcript = text_at(payload, "transcript_path")
    call.cwd = absolute(folder, cwd)
    call.aborted = moment == "finish" and payload.get("status") != "completed"
    if moment == "prompt":
        call.text = text_at(payload, "prompt").strip()
        call.note = journal.prompted(call)
        # Our own reason for sending a turn back may come round as a prompt. It is still the same turn.
        return None if call.text.startswith(OWN_TEXT_MARK) else call
    if moment == "message":
        call.note = journal.printed(call, text_at(payload, "command"), text_at(payload, "output"))
        return call if call.note else None
    if moment in ("before_tool", "after_tool"):
        call.tool = _tool(payload)
        if call.tool is None:
            return None
        if moment == "after_tool":
            call.tool.outcome, call.tool.output = _ending(payload)
            call.note = journal.ended(call, call.tool)
    return call


def encode(call: Call, answer: Answer) -> "dict[str, Any]":
    if answer.stop and call.event == "prompt":
        return {"continue": False, "user_message": answer.stop}
    if answer.stop and call.event == "before_tool":
        # Which of the two messages the model reads depends on the version.
        return {"permission": "deny", "user_message": answer.stop, "agent_message": answer.stop}
    if answer.stop and call.event == "finish" and not call.aborted:
        return {"followup_message": f"{OWN_TEXT_MARK} {answer.stop}"}
    if answer.context and call.event == "prompt":
        return {"continue": True, "additional_context": answer.context}
    if answer.context and call.event in ("start", "after_tool"):
        return {"additional_context": answer.context}
    return {}


def silence(payload: "dict[str, Any]") -> "dict[str, Any]":
    return {}


def _workspace(payload: "dict[str, Any]", path: str) -> str:
    """Of the workspace's folders, the one that holds the path. The hook's own folder may be ~/.cursor."""
    listed = payload.get("workspace_roots")
    roots = [_native(root) for root in listed if isinstance(root, str)] if isinstance(listed, list) else []
    for root in roots:
        if path == root or path.startswith((f"{root}/", f"{root}\\")):
            return root
    return roots[0] if roots else environment("CURSOR_PROJECT_DIR") or text_at(payload, "cwd")


def _native(path: str) -> str:
    """The editor writes a Windows folder as /c:/Users/dev."""
    return path[1].upper() + path[2:].replace("/", "\\") if path[:1] == "/" and path[2:4] == ":/" else path


def _tool(payload: "dict[str, Any]") -> Tool | None:
    name, given = text_at(payload, "tool_name"), payload.get("tool_input")
    path = text_at(given, "file_path", "path")
    if name == "Shell":
        tool = Tool("shell", name)
        tool.command = text_at(given, "command")
    elif name == "Write":
        tool = Tool("write", name)
        tool.changes = [Change("write", path, text_at(given, "content", "contents", "new_string"))]
    elif name == "Delete":
        tool = Tool("delete", name)
        tool.changes = [Change("delete", path)]
    else:
        return None
    tool.id = text_at(payload, "tool_use_id")
    return tool


def _ending(payload: "dict[str, Any]") -> "tuple[Outcome, str]":
    if payload["hook_event_name"] == "postToolUseFailure":
        if payload.get("is_interrupt"):
            return "interrupted", ""
        # Hooks' denials, ours among them, look the same as a person's, so none is put down to the person.
        if payload.get("failure_type") == "permission_denied":
            return "blocked", ""
        return "failed", text_at(payload, "error_message")
    try:
        result = loads(text_at(payload, "tool_output"))
    except ValueError:
        return "ok", ""
    if isinstance(result, dict) and result.get("exitCode"):
        return "failed", text_at(result, "output") or text_at(result, "stdout") + text_at(result, "stderr")
    return "ok", ""
