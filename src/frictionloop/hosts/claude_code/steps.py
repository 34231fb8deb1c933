"""One transcript record, as the steps that it stands for."""

import re

from msgspec import Raw
from msgspec.json import Decoder

from frictionloop.hosts.claude_code.records import Answers, Block, Record, ToolInput
from frictionloop.hosts.claude_code.typed import tagged, typed_words
from frictionloop.hosts.lines import decode, excerpt
from frictionloop.model import OUTPUT_CHARS, Action, Interrupt, Outcome, Result, Step, Turn

_CONTENT: Decoder[str | list[Block] | None] = Decoder(str | list[Block] | None)
_ANSWERS = Decoder(Answers)
_NO_INPUT = ToolInput()
_UNIQUE_ID_CHARS = 20
_REFUSALS = ("The user doesn't want to proceed", "The user doesn't want to take this action", "User rejected tool use")
_FEEDBACK = re.compile(r"[Tt]he user (?:said|provided the following reason for the rejection):\s*(.*)", re.DOTALL)
_CLIENT_NOTE = "\n\nNote: The user's next message"
_BLOCKED = re.compile(r"PreToolUse:|Hook PreToolUse|Permission (?:to|for) |Claude requested permissions")
_SKIPPED = ("<tool_use_error>Sibling tool call", "<tool_use_error>Cancelled", "[Request interrupted")


def text_of(content: Raw) -> str:
    value = decode(content, _CONTENT) or ""
    return value if isinstance(value, str) else "\n".join(block.text for block in value if block.text)


def user_steps(record: Record, blocks: list[Block], id: str, time: float) -> list[Step]:
    steps: list[Step] = []
    texts = []
    for block in blocks:
        if block.type == "tool_result":
            steps += _result(record, block, f"{id}#{len(steps)}" if steps else id, time)
        elif block.text:
            texts.append(block.text)
    if not texts or record.is_meta or record.is_compact_summary or record.is_sidechain:
        return steps
    if record.origin and record.origin.kind != "human":
        return steps
    text = "\n".join(texts).lstrip()
    cwd, branch = record.cwd or "", record.git_branch or ""
    if text.startswith("[Request interrupted"):
        steps.append(Interrupt(time))
    elif text.startswith("<bash-input>"):
        command = tagged(text, "bash-input")
        steps.append(Action(id, time, "shell", "Bash", command, cwd=cwd, branch=branch, by_person=True))
        steps.append(Result(id, time, id, "unknown"))
    elif text.startswith("<command-"):
        name = tagged(text, "command-name").lstrip("/")
        steps.append(Action(id, time, "other", "SlashCommand", name, cwd=cwd, branch=branch, by_person=True))
    if words := "\n".join(filter(None, map(typed_words, texts))):
        steps.append(Turn(id, time, words))
    return steps


def action_of(record: Record, call: Block, time: float) -> Action:
    given = call.input if isinstance(call.input, ToolInput) else _NO_INPUT
    # Other vendors' models number their calls afresh ("call_0"). A fork's copy keeps the time, so it still counts once.
    id = call.id if len(call.id) >= _UNIQUE_ID_CHARS else f"{call.id}#{time}"
    action = Action(id, time, "other", call.name, cwd=record.cwd or "", branch=record.git_branch or "")
    match call.name:
        case "Bash" | "PowerShell":
            action.kind, action.command = "shell", str(given.command)
        case "Read":
            action.kind, action.path = "read", str(given.file_path)
        case "Edit" | "NotebookEdit":
            action.kind, action.path = "edit", str(given.file_path or given.notebook_path)
            action.old, action.new = str(given.old_string), str(given.new_string)
        case "MultiEdit":
            edits = [edit for edit in given.edits if isinstance(edit, dict)] if isinstance(given.edits, list) else []
            action.kind, action.path = "edit", str(given.file_path)
            action.old = "\n".join(str(edit.get("old_string", "")) for edit in edits)
            action.new = "\n".join(str(edit.get("new_string", "")) for edit in edits)
        case "Write":
            action.kind, action.path, action.new = "write", str(given.file_path), str(given.content)
        case "Skill" | "SlashCommand":
            action.command = str(given.skill or given.command).lstrip("/").partition(" ")[0]
    return action


def _result(record: Record, block: Block, id: str, time: float) -> list[Step]:
    if not block.is_error:
        details = memoryview(record.tool_use_result)[:16].tobytes()
        # A command's short success may be a failure that a pipe hid. No other success is worth decoding.
        may_be_a_command = details.startswith((b'{"stdout"', b"null"))
        output = text_of(block.content) if may_be_a_command and len(block.content) <= OUTPUT_CHARS else ""
        created = details.startswith((b'{"type":"create"', b'{"type": "create')) or output.startswith("File created")
        steps: list[Step] = [Result(id, time, block.tool_use_id, "ok", output, created)]
        if details.startswith(b'{"questions"'):
            steps += _answers(record.tool_use_result, id, time)
        return steps
    output = text_of(block.content)
    outcome = _outcome(record, output)
    steps = [Result(id, time, block.tool_use_id, outcome, excerpt(output))]
    if outcome == "refused":
        said = _FEEDBACK.search(output)
        feedback = record.user_feedback or (said[1].partition(_CLIENT_NOTE)[0] if said else "")
        # The client writes this one itself when a question is answered with "chat about this".
        if feedback.strip() and not feedback.startswith("The user wants to clarify"):
            steps.append(Turn(id, time, feedback.strip(), "denial"))
    return steps


def _outcome(record: Record, output: str) -> Outcome:
    if record.tool_call_ended == "stopped_during_run" or output.startswith(_SKIPPED):
        return "interrupted"
    decision = record.permission_decision
    if record.tool_denial_kind == "user-rejected":
        return "blocked" if decision and decision.source == "config" else "refused"
    if record.tool_denial_kind:
        return "blocked"
    if output.startswith(_REFUSALS):
        return "refused"
    return "blocked" if _BLOCKED.match(output) else "failed"


def _answers(result: Raw, id: str, time: float) -> list[Step]:
    found = decode(result, _ANSWERS)
    pairs = found.answers.items() if found else ()
    return [Turn(f"{id}#a{n}", time, answer, "answer", question) for n, (question, answer) in enumerate(pairs)]
