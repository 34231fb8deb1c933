"""`codex exec` as a back end."""

import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct, field

from frictionloop.files import read_text
from frictionloop.hosts.codex.config import config_file
from frictionloop.hosts.headless import Answer, CallFailed, Invocation, Question

PROGRAM = "codex"
# Given as settings, not with --disable, which fails on a feature that this version of Codex does not know.
_FEATURES_OFF = (
    *("hooks", "shell_tool", "view_image", "apps", "plugins", "multi_agent"),
    *("browser_use", "computer_use", "image_generation", "goals", "sleep_tool"),
)
_SETTINGS = (
    *("project_doc_max_bytes=0", "include_environment_context=false"),
    *("skills.include_instructions=false", "agents.enabled=false", "web_search=disabled", "notify=[]"),
)


class _Detail(Struct):
    type: str = ""
    text: str = ""
    message: str = ""


class _Usage(Struct):
    input_tokens: int = 0
    output_tokens: int = 0


class _Line(Struct):
    type: str
    item: _Detail = field(default_factory=_Detail)
    error: _Detail = field(default_factory=_Detail)
    usage: _Usage = field(default_factory=_Usage)


def invocation(question: Question, model: str, folder: Path) -> Invocation:
    settings = [
        *_SETTINGS,
        f"model_instructions_file={folder / 'instructions.md'}",
        *(f"features.{name}=false" for name in _FEATURES_OFF),
        *(f"mcp_servers.{name}.enabled=false" for name in _tool_servers()),
    ]
    return Invocation(
        arguments=[
            *("exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"),
            *(word for setting in settings for word in ("-c", setting)),
            *(("--model", model) if model else ()),
            *("--json", "--output-schema", "schema.json", "-"),
        ],
        files={"instructions.md": question.instructions, "schema.json": msgspec.json.encode(question.schema).decode()},
    )


def answer(output: str) -> Answer:
    found = Answer("")
    for line in msgspec.json.Decoder(_Line).decode_lines(output):
        if line.type == "turn.failed":
            raise CallFailed(line.error.message)
        if line.type == "item.completed" and line.item.type == "agent_message":
            found.text = line.item.text
        if line.type == "turn.completed":
            found.prompt_tokens, found.completion_tokens = line.usage.input_tokens, line.usage.output_tokens
    return found


def _tool_servers() -> list[str]:
    """The person's MCP servers. Codex has no switch for all of them, and a quote must not be able to reach one."""
    path = config_file()
    try:
        return list(tomllib.loads(read_text(path)).get("mcp_servers", {})) if path.is_file() else []
    except tomllib.TOMLDecodeError as error:
        raise CallFailed(f"{path}: {error}", lasting=True) from error
