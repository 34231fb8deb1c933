"""A chat as steps.

The file is a log of changes to a list of messages, so it is read whole and merged by id. Removals and rewinds are
ignored: they are how Gemini CLI hides a refused call or an abandoned prompt from the model.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct, field
from msgspec.json import Decoder

from frictionloop.hosts.folders import with_parents
from frictionloop.hosts.gemini.projects import project_folder
from frictionloop.hosts.gemini.typed import command_result, typed_words
from frictionloop.hosts.lines import LINE_LIMIT, decode, excerpt, records, seconds
from frictionloop.hosts.payloads import text_at
from frictionloop.hosts.protocol import Bookmark
from frictionloop.hosts.steps import Tool, folders_named, in_batches, tool_action
from frictionloop.model import Action, Conversation, Interrupt, Outcome, Reply, Result, Step, Turn

_TOOLS = {
    "run_shell_command": Tool("shell", command="command", cwd="dir_path"),
    "write_file": Tool("write", path="file_path", new="content"),
    "replace": Tool("edit", path="file_path", old="old_string", new="new_string"),
    "read_file": Tool("read", path="file_path"),
}
_OWN_COMMAND = re.compile(r"I ran the following shell command:\n```sh\n(.*?)\n```", re.DOTALL)
_WORKSPACE = re.compile(r"(?:Workspace Directories:\*\*\s+- |working in the directory: )(.+)")
_CHANGED_FILE = re.compile(r"Successfully [a-z ]+ file: (.+)")
_SUMMARY_RECEIVED = "Got it. Thanks for the additional context!"
_PLACEHOLDER = "[The previous response was interrupted"


class _Response(Struct, gc=False):
    response: Any = None


class _Part(Struct, rename="camel", gc=False):
    text: str | None = None
    thought: Any = None
    function_response: _Response | None = None


_Content = list[_Part | str] | _Part | str | None


class _Call(Struct, gc=False):
    id: str = ""
    name: str = ""
    args: Any = None
    status: str = ""
    timestamp: str | None = None
    result: _Content = None


class _Record(Struct, rename="camel", gc=False):
    """The header, a message, or a change to the header. Older versions wrote one header that held every message."""

    session_id: str = ""
    project_hash: str = ""
    kind: str = ""
    messages: list["_Record"] = []
    changed: "_Record | None" = field(default=None, name="$set")
    id: str = ""
    timestamp: str | None = None
    type: str = ""
    model: str | None = None
    content: _Content = None
    display_content: _Content = None
    tool_calls: list[_Call] | None = None


class _Message(NamedTuple):
    steps: list[Step]
    replayed: bool  # a reply that no model has just given

    def thanks_for_summary(self) -> bool:
        return any(isinstance(step, Reply) and step.text == _SUMMARY_RECEIVED for step in self.steps)


_RECORDS = Decoder(_Record)


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    header, model, workspaces = _Record(), "", []
    messages: dict[str, _Message] = {}
    for record in _records(path, bookmark):
        if record.session_id and not header.session_id:
            header = record
        for message in (record.changed or record).messages or ([record] if record.id else []):
            model = message.model or model
            if message.type == "user" and not messages:
                workspaces += _WORKSPACE.findall(_text(message.content))
            # A later copy adds the outcomes of calls. One without them was rewritten for the model, and says less.
            if message.id not in messages or message.tool_calls:
                replayed = message.type == "gemini" and not message.model and isinstance(message.content, list)
                messages[message.id] = _Message(list(_steps(message)), replayed)
    subagent = header.kind == "subagent"
    steps = [step for step in _once(list(messages.values())) if not (subagent and isinstance(step, Turn | Interrupt))]
    session = path.parent.name if subagent and path.parent.parent.name == "chats" else header.session_id
    folder = project_folder(path, header.project_hash, [*workspaces, *folders_named(steps), *_folders_printed(steps)])
    yield from in_batches(Conversation("gemini", session, folder, steps, model=model, subagent=subagent))


def _folders_printed(steps: list[Step]) -> list[str]:
    """Paths are often given relative to the project, and reported back in full."""
    found = (_CHANGED_FILE.match(step.output) for step in steps if isinstance(step, Result))
    return [folder for changed in found if changed for folder in with_parents(changed[1])[1:]]


def _records(path: Path, bookmark: Bookmark) -> Iterator[_Record]:
    with path.open("rb") as file:
        first_line = file.readline(100)
    whole = Bookmark()
    if not first_line.rstrip().endswith(b"{"):
        yield from records(path, whole, _RECORDS)
    elif path.stat().st_size > LINE_LIMIT:
        whole.long_lines = 1
    elif document := decode(path.read_bytes(), _RECORDS):
        yield document
    else:
        whole.bad_lines = 1
    bookmark.bad_lines, bookmark.long_lines = whole.bad_lines, whole.long_lines


def _once(messages: list[_Message]) -> Iterator[Step]:
    """Leave out what is recorded twice: the history kept after compression, and the notice after a refusal."""
    said: set[str] = set()
    last: Step | None = None
    for message, following in zip(messages, [*messages[1:], _Message([], False)], strict=False):
        for step in message.steps:
            if isinstance(step, Turn | Reply):
                answer = following if isinstance(step, Turn) else message
                if answer.replayed and (step.text in said or answer.thanks_for_summary()):
                    continue
                said.add(step.text)
            elif isinstance(step, Interrupt) and isinstance(last, Result) and last.outcome == "refused":
                continue
            yield (last := step)


def _steps(message: _Record) -> Iterator[Step]:
    time = seconds(message.timestamp)
    text = _text(message.display_content) or _text(message.content)
    if message.type == "user" and not any(part.function_response for part in _parts(message.content)):
        if command := _OWN_COMMAND.match(text):
            yield Action(message.id, time, "shell", "run_shell_command", command=command[1], by_person=True)
        # A retry is the client's own text, with the person's prompt as what to display.
        elif typed_words(_text(message.content)) and (words := typed_words(text)):
            yield Turn(message.id, time, words)
    elif message.type == "info" and text == "Request cancelled.":
        yield Interrupt(time)
    elif message.type == "gemini":
        if text.strip() and not text.startswith(_PLACEHOLDER):
            yield Reply(message.id, time, text)
        for number, call in enumerate(message.tool_calls or ()):
            action = tool_action(_TOOLS, f"{message.id}:{call.id or number}", time, call.name, call.args)
            yield action
            if call.status in ("success", "error", "cancelled"):
                outcome, output = _ending(call, action)
                created = action.kind == "write" and output.startswith("Successfully created")
                ended = seconds(call.timestamp) or time
                yield Result(f"{action.id}:result", ended, action.id, outcome, excerpt(output), created)


def _ending(call: _Call, action: Action) -> tuple[Outcome, str]:
    response = next((part.function_response.response for part in _parts(call.result) if part.function_response), None)
    output, error = text_at(response, "output"), text_at(response, "error")
    if call.status == "cancelled":
        return ("refused" if re.search("User (?:denied|did not allow)", error) else "interrupted"), error
    if call.status == "error":
        blocked = re.match(r"Tool execution (?:blocked|denied|for .* (?:denied|requires user confirmation))", error)
        return ("blocked" if blocked else "failed"), error
    return command_result(output) if action.kind == "shell" else ("ok", output)


def _parts(content: _Content) -> list[_Part]:
    listed = content if isinstance(content, list) else [content] if content else []
    return [_Part(part) if isinstance(part, str) else part for part in listed]


def _text(content: _Content) -> str:
    return "".join(part.text for part in _parts(content) if part.text and not part.thought)
