"""The few fields of a transcript record that we read. Large ones stay undecoded until they are needed."""

from typing import Any

from msgspec import Raw, Struct, field

NOTHING = Raw(b"null")


class ToolInput(Struct, gc=False):
    """Any tool may use these names for anything, so their types are checked on use."""

    command: Any = ""
    file_path: Any = ""
    notebook_path: Any = ""
    old_string: Any = ""
    new_string: Any = ""
    content: Any = ""
    edits: Any = None
    skill: Any = ""


class Block(Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: ToolInput | str | None = None
    tool_use_id: str = ""
    is_error: bool | None = False
    content: Raw = NOTHING


class Message(Struct, gc=False):
    content: str | list[Block] | None = None
    model: str | None = None


class Origin(Struct, gc=False):
    kind: str = ""


class Attachment(Struct, rename="camel", gc=False):
    type: str = ""
    prompt: Raw = NOTHING
    command_mode: str | None = None
    origin: Origin | None = None


class PermissionDecision(Struct, gc=False):
    source: str | None = None


class Record(Struct, rename="camel", gc=False):
    type: str = ""
    uuid: str | None = None
    timestamp: str | None = None
    session_id: str | None = None
    cwd: str | None = None
    git_branch: str | None = None
    version: str | None = None
    message: Message | str | None = None
    attachment: Attachment | None = None
    origin: Origin | None = None
    is_sidechain: bool | None = False
    is_meta: bool | None = False
    is_compact_summary: bool | None = False
    is_api_error_message: bool | None = False
    tool_use_result: Raw = NOTHING
    tool_denial_kind: str | None = None
    tool_call_ended: str | None = None
    permission_decision: PermissionDecision | None = None
    user_feedback: str | None = None
    operation: str | None = None
    queued: Raw = field(default=NOTHING, name="content")


class Answers(Struct):
    """The result of AskUserQuestion."""

    answers: dict[str, str] = {}
