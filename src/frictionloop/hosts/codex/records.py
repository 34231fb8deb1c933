"""The parts of a rollout's lines that we read. Versions differ, so every field is optional."""

from typing import Any

from msgspec import Struct, field


class Part(Struct, gc=False):
    text: str | None = None


class Git(Struct, gc=False):
    branch: str | None = None


class Change(Struct, gc=False):
    type: str = ""
    content: str | None = None
    unified_diff: str | None = None
    move_path: str | None = None


class Payload(Struct, gc=False):
    """The header, an item as the model saw it, an event as the person saw it, or the item inside such an event."""

    type: str = ""
    id: str | None = None
    cwd: str | None = None
    source: str | dict[str, Any] | None = None
    # The header and each turn's context.
    session_id: str | None = None
    parent_thread_id: str | None = None
    first_own_line: int | None = field(default=None, name="subagent_history_start_ordinal")
    git: Git | None = None
    model: str | None = None
    approval_policy: Any = None
    approvals_reviewer: str | None = None
    turn_id: str | None = None
    # Messages.
    role: str | None = None
    content: list[Part] | str | None = None
    message: Any = None
    reason: Any = None
    item: "Payload | None" = None
    # Calls, and how they ended.
    name: str | None = None
    call_id: str | None = None
    arguments: Any = None
    input: Any = None
    action: Any = None
    output: Any = None
    command: list[str] | str | None = None
    changes: dict[str, Change] | None = None
    status: Any = None
    success: bool | None = None
    exit_code: int | None = None
    aggregated_output: str | None = None
    stderr: str | None = None

    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.text)
        return self.content or (self.message if isinstance(self.message, str) else "")


class Line(Payload, gc=False):
    """Early versions wrote the header and the model's items bare, with no payload around them."""

    timestamp: str | None = None
    ordinal: int = 0
    payload: Payload | None = None
