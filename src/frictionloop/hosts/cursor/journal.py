"""What Cursor's hooks see and its transcripts leave out: the folder, when a prompt came, and how a call ended.

One file a conversation, a JSON line a note. Prompts, commands and paths are there only as checksums. The one text
is the redacted error of a call. Hooks import this.
"""

import time

from frictionloop.kernel import hook_files
from frictionloop.kernel.hook_call import Call, Tool
from frictionloop.kernel.hook_json import dumps, loads
from frictionloop.kernel.system import data_home, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

_KEPT_SECONDS = 30 * 86400
_EXAMINED_CHARS = 2000
_ERROR_WORDS = ("error", "fatal", "usage", "unknown", "unrecognized", "invalid", "not found", "no such", "missing")


def prompted(call: Call) -> "dict[str, Any]":
    return {"turn": call.turn, "folder": call.folder, "prompt": checksum(call.text), "time": time.time()}


def ended(call: Call, tool: Tool) -> "dict[str, Any]":
    subject = checksum(tool.changes[0].path if tool.changes else tool.command)
    return {"turn": call.turn, "folder": call.folder, "call": subject, "outcome": tool.outcome, "error": tool.output}


def printed(call: Call, command: str, output: str) -> "dict[str, Any] | None":
    """Whether the command failed is not known yet, so its output is noted only if it reads like an error."""
    ends = (output[:300] + output[-300:]).lower()
    is_error = any(word in ends for word in _ERROR_WORDS)
    return {"turn": call.turn, "printed": checksum(command), "error": output} if is_error else None


def checksum(text: str) -> str:
    from zlib import crc32

    return f"{crc32(text.strip()[:_EXAMINED_CHARS].encode('utf-8', 'replace')):x}"


def append(session: str, note: "Mapping[str, Any]") -> None:
    if note.get("error"):
        note = {**note, "error": _safe_excerpt(note["error"])}
    file = hook_files.create(_path(session), native.O_WRONLY | native.O_APPEND)
    try:
        native.write(file, f"{dumps(note)}\n".encode())
    finally:
        native.close(file)


def notes(session: str) -> "list[dict[str, Any]]":
    return _notes_in(_path(session))


def forget(session: str) -> None:
    hook_files.discard(_path(session))


def forget_folders(is_forgotten: "Callable[[str], bool]") -> None:
    """Delete the journals of conversations in those folders, and any that name no folder."""
    for path in _paths():
        folders = {note["folder"] for note in _notes_in(path) if note.get("folder")}
        if not folders or any(map(is_forgotten, folders)):
            hook_files.discard(path)


def prune() -> None:
    for path in _paths():
        if hook_files.age(path) > _KEPT_SECONDS:
            hook_files.discard(path)


def _path(session: str) -> str:
    return f"{data_home()}/journals/{hook_files.key(session)}"


def _paths() -> list[str]:
    folder = f"{data_home()}/journals"
    return [f"{folder}/{name}" for name in native.listdir(folder)] if hook_files.stamp(folder)[0] else []


def _notes_in(path: str) -> "list[dict[str, Any]]":
    found = []
    for line in hook_files.read(path).splitlines() if hook_files.stamp(path)[1] else ():
        try:
            found.append(loads(line.decode()))
        except ValueError:  # cut short by a full disk
            continue
    return [note for note in found if isinstance(note, dict) and "turn" in note]


def _safe_excerpt(output: str) -> str:
    """Redaction comes before the cut, which could leave half a secret that no pattern knows."""
    from frictionloop.kernel.redaction import redact

    text = redact(output[: 10 * _EXAMINED_CHARS])
    return text if len(text) <= 600 else f"{text[:299]}\n{text[-299:]}"
