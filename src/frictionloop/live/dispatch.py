"""Which features hear which event. Each is imported only when it has work, and one's failure never stops another."""

from frictionloop.hosts import part
from frictionloop.kernel import hook_files
from frictionloop.kernel.hook_call import Answer, Call
from frictionloop.kernel.system import capture_is_off
from frictionloop.live import snapshot
from frictionloop.live.hook import Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_TOOL_EVENTS = ("before_tool", "after_tool")
_HELD_WARNINGS = "held warnings"


def respond(call: Call) -> Answer:
    hook = Hook(call, snapshot.current(call))
    if hook.facts["disabled"] or call.session in hook.facts.get("visitors", ()):
        hook.capturing = False
    elif capture_is_off():
        _opt_out(hook)
    for feature in _listeners(hook):
        _ask(hook, feature)
    if call.tool and hook.facts["folder"] != call.folder and not hook.answer.stop:
        # From a submodule or a neighbouring repository, a call can still reach the conversation's own project.
        home = hook.at_home(snapshot.of_folder(call.folder, call))
        if home.project != hook.project and home.has_part("guard"):
            _ask(home, "guard")
    _fit_to_host(hook)
    try:
        _keep(hook)
    except Exception as error:
        _report(hook, "storage", error)
    if call.event in ("start", "prompt") and hook_files.stamp(hook_files.live_path("untold")) != (0, 0):
        from frictionloop.live import trouble

        hook.answer.tell_person(trouble.untold(call))
    return hook.answer


def self_test(call: Call) -> bool:
    """Go through a prompt's steps, keeping nothing, and say whether it was seen as a correction."""
    from frictionloop.kernel.scoring import judge
    from frictionloop.live import handoff

    snapshot.current(call)
    handoff.send([{"feature": handoff.PING}])
    return judge(call.text).friction


def _listeners(hook: Hook) -> "Iterator[str]":
    """Rules hold even for someone who has opted out of capture."""
    event = hook.call.event
    if hook.capturing and event not in _TOOL_EVENTS:
        yield "conversation"
    if hook.capturing and event in ("prompt", "message", "finish") and not hook.answer.stop:
        yield "tone"
    if hook.has_part("guard") and event in (*_TOOL_EVENTS, "finish"):
        yield "guard"
    if hook.capturing and hook.call.owner and event in ("after_tool", "prompt", "finish", "end"):
        tool = hook.call.tool
        if (tool and tool.changes) or hook.memory.get("written"):
            yield "handiwork"


def _ask(hook: Hook, feature: str) -> None:
    try:
        __import__(f"frictionloop.live.{feature}", fromlist=["respond"]).respond(hook)
    except Exception as error:
        _report(hook, feature, error)


def _opt_out(hook: Hook) -> None:
    """Bind later scans too, which would otherwise find this conversation's transcript."""
    if not hook.memory.get("opted out"):
        hook.memory["opted out"] = True
        hook.record("opt-out")
        hook.wakes_worker = True
    hook.capturing = False


def _fit_to_host(hook: Hook) -> None:
    call, answer = hook.call, hook.answer
    if call.keeps_context and answer.style:
        answer.tell_model(answer.style)
        answer.style = ""
    if call.tool and not call.warns_before_tool:
        # The warning is ours or a rule's, so it may be kept. Some hosts give a call no id.
        name = call.tool.id or hook_files.key(call.tool.command + "".join([each.path for each in call.tool.changes]))
        if call.event == "before_tool" and answer.context and not answer.stop:
            hook.memory.setdefault(_HELD_WARNINGS, {})[name] = answer.context
            answer.context = ""
        elif call.event == "after_tool":
            answer.tell_model(hook.memory.get(_HELD_WARNINGS, {}).pop(name, ""))


def _keep(hook: Hook) -> None:
    try:
        hook.save_notes()
    except OSError:
        if hook.call.event == "finish":
            hook.answer.stop = ""  # tries that cannot be counted would never end
        raise
    if hook.call.note and hook.capturing:
        part(hook.call.host, "journal").append(hook.call.session, hook.call.note)
    if hook.records:
        from frictionloop.live import spool

        spool.add(hook.records)
    if hook.messages or hook.wakes_worker:
        from frictionloop.live import handoff

        hook.answer.posted = handoff.post(hook.messages)
        if hook.changes_recall:
            hook_files.touch(snapshot.awaited())


def _report(hook: Hook, where: str, error: Exception) -> None:
    from frictionloop.live import trouble

    if where == "storage":
        hook.answer.notice = ""  # it may promise what was not kept
    hook.answer.tell_person(trouble.report(where, error, hook.call))
