"""`gemini -p` as a back end. It takes no schema, and always keeps a transcript, which scans know by our mark."""

from pathlib import Path

import msgspec
from msgspec import Struct, field

from frictionloop.hosts.headless import Answer, CallFailed, Invocation, Question

PROGRAM = "gemini"
_NO_TOOLS = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
_NO_HOOKS = '{"hooksConfig": {"enabled": false}}'


class _Tokens(Struct):
    prompt: int = 0
    candidates: int = 0


class _Model(Struct):
    tokens: _Tokens = field(default_factory=_Tokens)


class _Stats(Struct):
    models: dict[str, _Model] = {}


class _Error(Struct):
    message: str = ""


class _Output(Struct):
    response: str = ""
    stats: _Stats = field(default_factory=_Stats)
    error: _Error | None = None


def invocation(question: Question, model: str, folder: Path) -> Invocation:
    return Invocation(
        arguments=[
            *("--output-format", "json", "--policy", "deny.toml", "--extensions", "none"),
            *("--allowed-mcp-server-names", "none"),
            *(("--model", model) if model else ()),
            *("--prompt", "Answer with the JSON object alone."),
        ],
        files={"instructions.md": question.instructions, "deny.toml": _NO_TOOLS, ".gemini/settings.json": _NO_HOOKS},
        # A folder's settings count only when it is trusted.
        environment={"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_SYSTEM_MD": "instructions.md"},
    )


def answer(output: str) -> Answer:
    printed = msgspec.json.decode(output, type=_Output)
    if printed.error:
        raise CallFailed(printed.error.message)
    tokens = [model.tokens for model in printed.stats.models.values()]
    return Answer(printed.response, sum(each.prompt for each in tokens), sum(each.candidates for each in tokens))
