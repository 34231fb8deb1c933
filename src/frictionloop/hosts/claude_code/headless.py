"""`claude -p` as a back end."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from frictionloop.hosts.headless import Answer, CallFailed, Invocation, Question

PROGRAM = "claude"
_MODELS = {"draft": "sonnet", "classify": "haiku"}


class _Usage(Struct):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0


class _Result(Struct):
    type: str = ""
    subtype: str = ""
    is_error: bool = False
    result: str = ""
    structured_output: dict[str, Any] | None = None
    total_cost_usd: float = 0.0
    usage: _Usage = field(default_factory=_Usage)


def invocation(question: Question, model: str, folder: Path) -> Invocation:
    return Invocation(
        arguments=[
            # Safe mode keeps the login, and drops hooks, plugins and CLAUDE.md.
            *("-p", "--safe-mode", "--no-session-persistence", "--strict-mcp-config", "--tools", ""),
            *("--model", model or _MODELS[question.purpose], "--system-prompt-file", "instructions.md"),
            *("--output-format", "json", "--json-schema", msgspec.json.encode(question.schema).decode()),
        ],
        files={"instructions.md": question.instructions},
        # Without the first, "@path" in a prompt uploads that file. Retries are ours, so that the daily cap counts them.
        environment={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "0"},
    )


def answer(output: str) -> Answer:
    printed = msgspec.json.decode(output, type=_Result | list[_Result])
    # With the person's "verbose" setting, the whole conversation is printed and the result comes last.
    result = printed if isinstance(printed, _Result) else next((r for r in printed if r.type == "result"), _Result())
    if result.is_error:
        raise CallFailed(result.result or result.subtype, lasting="/login" in result.result)
    structured, usage = result.structured_output, result.usage
    return Answer(
        result.result if structured is None else msgspec.json.encode(structured).decode(),
        usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
        usage.output_tokens,
        result.total_cost_usd,
    )
