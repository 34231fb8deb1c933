"""Gemini CLI's hook payloads and replies."""

from frictionloop.hosts import OWN_TEXT_MARK
from frictionloop.hosts.folders import absolute
from frictionloop.hosts.gemini.commands import as_typed
from frictionloop.hosts.gemini.typed import command_result, typed_words
from frictionloop.hosts.payloads import text_at
from frictionloop.kernel.hook_call import Answer, Call, Change, Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from frictionloop.kernel.hook_call import Moment

MOMENTS: "dict[str, Moment]" = {
    "SessionStart": "start",
    "BeforeAgent": "prompt",
    "BeforeTool": "before_tool",
    "AfterTool": "after_tool",
    "AfterAgent": "finish",
    "SessionEnd": "end",
}
_TAKES_CONTEXT = {"start": "SessionStart", "prompt": "BeforeAgent", "after_tool": "AfterTool"}


def decode(payload: "dict[str, Any]") -> Call | None:
    moment = MOMENTS.get(text_at(payload, "hook_event_name"))
    if moment is None:
        return None
    call = Call("gemini", moment, text_at(payload, "session_id"), text_at(payload, "cwd"))
    call.warns_before_tool = False
    call.transcript = text_at(payload, "transcript_path")
    call.reply = text_at(payload, "prompt_response")
    if moment == "start" and payload.get("source") == "resume":
        call.source, call.transcript = "resume", ""  # the file that it names is not kept
    elif moment == "prompt":
        prompt = text_at(payload, "prompt")
        # Our own reason for sending a turn back comes round as a prompt. It is still the same turn.
        if prompt.startswith(OWN_TEXT_MARK):
            return None
        call.text = typed_words(as_typed(call, prompt))
    elif moment in ("before_tool", "after_tool"):
        call.cwd = absolute(call.folder, text_at(payload.get("tool_input"), "dir_path"))
        call.tool = _tool(payload)
        return call if call.tool else None
    return call


def encode(call: Call, answer: Answer) -> "dict[str, Any] | None":
    reply: dict[str, Any] = {"systemMessage": answer.notice} if answer.notice else {}
    if answer.stop and call.event == "before_tool":
        # Gemini CLI shows the person nothing of a refused call, not even that there was one.
        notice = answer.notice or answer.stop.partition("\n")[0]
        reply |= {"decision": "deny", "reason": answer.stop, "systemMessage": notice}
    elif answer.stop and call.event == "prompt":
        reply |= {"decision": "deny", "reason": answer.stop}
    elif answer.stop and call.event == "finish":
        reply |= {"decision": "deny", "reason": f"{OWN_TEXT_MARK} {answer.stop}"}
    elif answer.context and call.event in _TAKES_CONTEXT:
        reply["hookSpecificOutput"] = {"hookEventName": _TAKES_CONTEXT[call.event], "additionalContext": answer.context}
    return reply or None


def silence(payload: "dict[str, Any]") -> None:
    return None


def _tool(payload: "dict[str, Any]") -> Tool | None:
    name, given, response = text_at(payload, "tool_name"), payload.get("tool_input"), payload.get("tool_response")
    if name == "run_shell_command":
        tool = Tool("shell", name)
        tool.command = text_at(given, "command")
    elif name == "write_file":
        tool = Tool("write", name)
        tool.changes = [Change("write", text_at(given, "file_path"), text_at(given, "content"))]
    elif name == "replace":
        tool = Tool("edit", name)
        new, old = text_at(given, "new_string"), text_at(given, "old_string")
        tool.changes = [Change("edit", text_at(given, "file_path"), new, old)]
    else:
        return None
    if isinstance(response, dict) and response.get("error"):
        tool.outcome, tool.output = "failed", text_at(response["error"], "message")
    elif response and tool.command:
        tool.outcome, output = command_result(text_at(response, "llmContent"))
        tool.output = output if tool.outcome == "failed" else ""
    elif response:
        tool.outcome = "ok"
    return tool
