"""What our plugin forwards, `{hook, event, ctx, workspace, settings, owners}`, and the results that it returns."""

from frictionloop.hosts import OWN_TEXT_MARK
from frictionloop.hosts.openclaw import people
from frictionloop.hosts.openclaw.people import Said, text_of
from frictionloop.hosts.openclaw.places import transcript_of, usual_workspace
from frictionloop.hosts.payloads import text_at
from frictionloop.kernel.hook_call import Answer, Call, Change, Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from frictionloop.kernel.hook_call import Moment

    Fields = dict[str, Any]

_MOMENTS: "dict[str, Moment]" = {
    "message_received": "message",
    "before_prompt_build": "prompt",
    "before_tool_call": "before_tool",
    "after_tool_call": "after_tool",
    "before_agent_finalize": "finish",
    "agent_end": "finish",
    "session_end": "end",
}


def decode(payload: "Fields") -> Call | None:
    hook, event, context = text_at(payload, "hook"), _fields(payload, "event"), _fields(payload, "ctx")
    key = text_at(context, "sessionKey") or text_at(event, "sessionKey")
    if hook not in _MOMENTS or people.is_incognito(key):
        return None
    # Some events have only the key, which may hold a sender's id and so must not name the session.
    session = text_at(context, "sessionId") or text_at(event, "sessionId") or "openclaw"
    folder = text_at(context, "workspaceDir") or text_at(payload, "workspace") or usual_workspace()
    call = Call("openclaw", _MOMENTS[hook], session, folder)
    call.turn = text_at(context, "runId") or text_at(event, "runId")
    call.settings = _fields(payload, "settings")
    call.chat, call.shows_notices, call.keeps_context = True, False, False
    if call.event in ("before_tool", "after_tool"):
        return call if _read_tool(call, event) else None
    call.transcript = transcript_of(text_at(context, "agentId") or "main", session)
    if call.event == "end":
        return call

    history = [each for each in _items(event, "messages") if isinstance(each, dict)]
    if people.is_automatic(key) or people.is_relayed(context.get("inputProvenance")):
        return None
    if context.get("trigger", "user") != "user":
        return None
    said = answered = _read_last_turn(call, history)
    if call.event == "finish":
        call.draft = hook == "before_agent_finalize"
        call.aborted = not call.draft
        call.reply = text_at(event, "lastAssistantMessage") or (call.reply if event.get("success", True) else "")
    else:
        said = Said(text_at(event, "currentUserMessage" if "currentUserMessage" in event else "prompt", "content"))
        call.text = said.text
    if not _identify(call, said, event, context, history, _items(payload, "owners")):
        return None
    if call.event != "finish" and not (answered.text and answered.sender in ("", call.sender.split(":", 2)[-1])):
        call.reply = ""  # People share a session, and that reply was to someone else, or to a job.
    return call


def encode(call: Call, answer: Answer) -> "Fields | None":
    if call.event == "prompt":
        # What changes with each prompt goes after the person's words, where it spoils no cache.
        style = "prependSystemContext" if answer.style_first else "appendSystemContext"
        return {name: said for name, said in ((style, answer.style), ("appendContext", answer.context)) if said} or None
    if answer.stop and call.event == "before_tool":
        return {"block": True, "blockReason": answer.stop}
    if answer.context and call.event == "before_tool":
        return {"appendToResult": answer.context}  # The plugin adds it to what the tool returns.
    if answer.stop and call.draft:
        return {"action": "revise", "reason": f"{OWN_TEXT_MARK} {answer.stop}"}
    return None


def silence(payload: "Fields") -> None:
    return None


def _fields(parent: "Fields", name: str) -> "Fields":
    found = parent.get(name)
    return found if isinstance(found, dict) else {}


def _items(parent: "Fields", name: str) -> "list[Any]":
    found = parent.get(name)
    return found if isinstance(found, list) else []


def _read_tool(call: Call, event: "Fields") -> bool:
    from frictionloop.hosts.openclaw import tools

    name, given = text_at(event, "toolName"), _fields(event, "params")
    changes = [Change(kind, path, new, old) for kind, path, old, new in tools.changes(name, given)]
    if name not in tools.SHELL and not changes:
        return False
    tool = call.tool = Tool(changes[0].kind if changes else "shell", name)
    tool.id, tool.changes = text_at(event, "toolCallId"), changes
    if not changes:
        from frictionloop.hosts.folders import absolute

        tool.command, call.cwd = text_at(given, "command"), absolute(call.folder, text_at(given, "workdir"))
    if call.event == "after_tool":
        result = _fields(event, "result")
        tool.outcome = tools.outcome(result.get("details"), bool(event.get("error")))
        if tool.outcome == "failed":
            tool.output = text_of(result.get("content")) or text_at(event, "error")
    return True


def _read_last_turn(call: Call, history: "list[Fields]") -> Said:
    """Fill in how the history's last turn ended, and give the message that began it."""
    prompts = [index for index, each in enumerate(history) if each.get("role") == "user"]
    turn = history[prompts[-1] :] if prompts else history
    call.acted = any(each.get("role") == "toolResult" for each in turn)
    if turn and turn[-1].get("role") == "assistant" and turn[-1].get("stopReason") not in ("error", "aborted"):
        call.reply = text_of(turn[-1].get("content"))
    if not prompts:
        return Said("")
    said = Said(text_of(turn[0].get("content")))
    said.sender = text_at(turn[0].get("__openclaw"), "senderId") or said.sender
    return said


def _identify(
    call: Call, said: Said, event: "Fields", context: "Fields", history: "list[Fields]", owners: "list[Any]"
) -> bool:
    """Set the sender, and whether they are the owner. False when the message is from a chat but names nobody."""
    # `channelId` is the provider in message hooks, but the chat in all others.
    channel = (
        text_at(context, "channelId") if call.event == "message" else text_at(context, "channel", "messageProvider")
    )
    reported = (
        text_at(context, "senderId") or text_at(event, "senderId") or text_at(_fields(event, "metadata"), "senderId")
    )
    sender = reported or said.sender  # Anyone can type a block of metadata, so what the host reports comes first.
    prompts = [each for each in history if each.get("role") == "user"]
    marks = [_fields(each, "__openclaw") for each in prompts]
    # The gateway's own clients name a program or nobody. They are the operator's, unless the history shows a guest.
    is_operator = channel in ("", "webchat") and not any(map(_is_web_guest, marks))
    if not sender:
        return is_operator and call.event != "message"
    call.sender = f"{channel}:{text_at(context, 'accountId') or 'default'}:{sender}"
    if call.event == "message":
        call.owner = False  # Only tone needs it now. Its prompt follows, or else the scan finds it.
    elif not reported:
        first = next(filter(None, (Said(text_of(each.get("content"))).sender for each in prompts)), "")
        call.owner = people.is_presumed_owner(said, owners, first)
    else:
        call.owner = people.is_listed(owners, channel, sender) or (is_operator and channel == "webchat")
        for each in marks:
            if each.get("senderId") == sender and text_at(each.get("transport"), "channel") in ("", channel):
                call.owner = each.get("senderIsOwner") is True
    return True


def _is_web_guest(marks: "Fields") -> bool:
    return "clients" in _fields(marks, "transport") and marks.get("senderIsOwner") is False
