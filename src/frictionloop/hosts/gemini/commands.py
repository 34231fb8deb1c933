"""The prompt hook is given a custom command's whole template, as if it had been typed. Hooks import this."""

from frictionloop.hosts.gemini import home
from frictionloop.hosts.payloads import text_at
from frictionloop.kernel import hook_files
from frictionloop.kernel.hook_call import Call
from frictionloop.kernel.hook_json import loads
from frictionloop.kernel.system import native

_LOG_TAIL = 4096
_FRESH_SECONDS = 120
_TELLING_CHARS = 30
_FOLDER_DEPTH = 3


def as_typed(call: Call, prompt: str) -> str:
    """The slash command that the prompt was made from, else the prompt. "" when only its template is known."""
    if logged := _last_input(call):
        return logged if logged.startswith("/") else prompt
    start = prompt.rpartition("</hook_context>")[2].lstrip()[:_TELLING_CHARS]
    folders = (f"{call.folder}/.gemini/commands", f"{home()}/commands")
    expanded = len(start) == _TELLING_CHARS and any(_holds(each, start.encode("utf-8", "replace")) for each in folders)
    return "" if expanded else prompt


def _last_input(call: Call) -> str:
    """From the log of what is typed in the terminal. A run without one logs nothing."""
    log = f"{hook_files.parent(hook_files.parent(call.transcript))}/logs.json"
    if not call.transcript or hook_files.age(log) > _FRESH_SECONDS:
        return ""
    try:
        with open(log, "rb", buffering=0) as file:
            file.seek(max(file.seek(0, 2) - _LOG_TAIL, 0))
            entry = loads("{" + file.readall().rpartition(b"\n  {")[2].decode("utf-8", "replace"))
    except (OSError, ValueError):
        return ""
    typed = text_at(entry, "message") if text_at(entry, "sessionId") == call.session else ""
    return "" if typed in ("/quit", "/exit") else typed


def _holds(path: str, words: bytes, depth: int = _FOLDER_DEPTH) -> bool:
    """Whether a command file here has the words. The size keeps a link to a device or a pipe from being read."""
    try:
        if path.endswith(".toml"):
            return 0 < hook_files.stamp(path)[1] < 1 << 20 and words in hook_files.read(path)
        return depth > 0 and any(_holds(f"{path}/{name}", words, depth - 1) for name in native.listdir(path))
    except (OSError, ValueError):
        return False
