"""Noticing that a file changed, just after the agent wrote it, while the agent was doing nothing."""

from frictionloop.hosts.folders import absolute
from frictionloop.kernel import hook_files
from frictionloop.live.hook import Hook

_FILES = 20
_LINES = 24
_LAYOUT = b" \t\r'\",;"  # what a formatter changes


def respond(hook: Hook) -> None:
    call = hook.call
    written = hook.memory.setdefault("written", {})
    for path, (stamp, since, lines) in list(written.items()):
        if hook_files.stamp(path) != stamp:
            del written[path]
            if not call.tool:  # otherwise the tool did it
                hook.record("handiwork", path=path, since=since, lines=lines)
                hook.wakes_worker = True
        elif call.event == "finish":
            written[path] = (stamp, hook.now, lines)
        elif call.event in ("prompt", "end"):
            del written[path]  # the person has seen it and moved on
    if call.tool and call.tool.changes and call.tool.outcome in ("ok", "unknown"):
        for change in call.tool.changes[: max(_FILES - len(written), 0)]:
            path = absolute(call.cwd or call.folder, change.path)
            if change.kind != "delete" and (stamp := hook_files.stamp(path)) != (0, 0):
                lines = change.new[:50_000].encode("utf-8", "replace").splitlines()
                written[path] = (stamp, hook.now, marks(lines[:: len(lines) // _LINES + 1]))


def marks(lines: list[bytes]) -> list[str]:
    """A checksum of each line that says something, too short to give its text away."""
    squeezed = [line.translate(None, _LAYOUT) for line in lines]
    return [hook_files.key(line[:200])[-6:] for line in squeezed if len(line) > 3]
