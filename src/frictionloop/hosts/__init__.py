"""One adapter per agent. An adapter is a package of plain modules, each of which satisfies one Protocol.

Hooks import this file, so it imports nothing.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TITLES = {
    "claude-code": "Claude Code",
    "codex": "Codex",
    "gemini": "Gemini CLI",
    "cursor": "Cursor",
    "openclaw": "OpenClaw",
    "opencode": "OpenCode",
}

# In the first prompt of every call that we make to an agent, so that the call never comes back as history.
OWN_CALL_MARK = "[frictionloop analysis request]"
# Set for that agent and all that it starts: our own hooks do nothing when they see it.
OWN_CALL_VARIABLE = "FRICTIONLOOP_OWN_CALL"
# Starts any text of ours that a host stores as if the person had typed it.
OWN_TEXT_MARK = "[frictionloop]"

_PARTS: "dict[str, dict[str, Any]]" = {}


def part(host: str, name: str) -> "Any":
    """One module of an adapter, such as its "reader" or "codec"; None when the host has no such part."""
    module = f"{__name__}.{host.replace('-', '_')}.{name}"
    try:
        return __import__(module, fromlist=["_"])
    except ModuleNotFoundError as error:
        if not module.startswith(error.name or module):
            raise
        return None


def parts(name: str) -> "dict[str, Any]":
    """That module of every adapter that has one, by host."""
    if name not in _PARTS:  # looking for a module that is not there is slow
        _PARTS[name] = {host: module for host in TITLES if (module := part(host, name))}
    return _PARTS[name]
