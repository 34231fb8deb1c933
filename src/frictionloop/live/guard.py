"""Checks in the hook. It can refuse a call or warn about one, and never grants anything."""

from frictionloop.kernel.check_triggers import concerned

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from frictionloop.kernel.hook_call import Tool
    from frictionloop.live.hook import Hook

_WORTH_SEARCHING = 1 << 20  # characters. The search makes several copies, so a larger edit goes to every check


def respond(hook: "Hook") -> None:
    call, index = hook.call, hook.part("guard")
    tells = call.shows_notices and not hook.away
    if "problems" in index and hook.memory.get("guard problems") != len(index["problems"]) and tells:
        hook.memory["guard problems"] = len(index["problems"])
        hook.answer.tell_person("frictionloop: " + "; ".join(index["problems"][:3]))
    if "finish" in index:
        # The time of its start moves on with each compaction, so keep the first.
        hook.memory.setdefault("first started", hook.memory.get("started", 0))
    if call.event == "finish":
        numbers = [] if call.aborted or call.subagent else [number for number, _ in index.get("finish", ())]
    else:
        numbers = _concerned(hook, call.tool, index) if call.tool else []
    if numbers:
        from frictionloop.live.guard_verdicts import judge

        rules = hook.part("guard rules")
        judge(hook, [rules[number] for number in numbers])


def _concerned(hook: "Hook", tool: "Tool", index: "dict[str, Any]") -> list[int]:
    if hook.call.event == "after_tool":
        found = concerned(index.get("success", ()), tool.command) if tool.kind == "shell" else []
        return found if found and tool.outcome == "ok" else []
    folder = hook.call.cwd.removeprefix(hook.checkout)
    found = concerned(index.get("shell", ()), f"{tool.command} {folder}") if tool.kind == "shell" else []
    if sum([len(change.new) for change in tool.changes]) > _WORTH_SEARCHING:
        found = list(dict.fromkeys(found + [number for number, _ in index.get("edit", ())]))
    elif tool.changes:
        written = " ".join([f"{change.path} {change.new}" for change in tool.changes])
        found += [each for each in concerned(index.get("edit", ()), f"{folder} {written}") if each not in found]
    return found
