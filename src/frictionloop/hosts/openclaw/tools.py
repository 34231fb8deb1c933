"""OpenClaw's tools in our terms, for its hooks and its history alike. Hooks import this."""

from frictionloop.hosts.patch import file_changes
from frictionloop.hosts.payloads import text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    from frictionloop.model import Outcome

SHELL = ("exec", "bash")


def changes(tool: str, given: "Any") -> "list[tuple[Literal['write', 'edit', 'delete'], str, str, str]]":
    """The (kind, path, old text, new text) of each file that the call changes."""
    if tool == "apply_patch":
        return file_changes(text_at(given, "input", "patch"))
    path = text_at(given, "path", "file_path")
    if not path or tool not in ("write", "edit"):
        return []
    if tool == "write":
        return [("write", path, "", text_at(given, "content"))]
    edits = given["edits"] if isinstance(given.get("edits"), list) else [given]
    old = "\n".join(text_at(edit, "oldText", "old_string") for edit in edits)
    return [("edit", path, old, "\n".join(text_at(edit, "newText", "new_string") for edit in edits))]


def outcome(details: "Any", is_error: bool) -> "Outcome":
    """A command that fails is no error to OpenClaw: it only has an exit code."""
    status = text_at(details, "status")
    if status == "blocked":
        return "blocked"
    if status in ("running", "approval-pending"):
        return "unknown"
    failed = is_error or status in ("error", "failed") or (isinstance(details, dict) and details.get("exitCode"))
    return "failed" if failed else "ok"
