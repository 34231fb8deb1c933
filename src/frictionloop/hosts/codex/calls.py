"""Codex's tool calls. Each is recorded as the model saw it and, in most versions, again as an item that ran."""

import json
import re
import shlex
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from frictionloop.hosts.codex.records import Change, Payload
from frictionloop.hosts.patch import file_changes, sides
from frictionloop.hosts.payloads import text_at
from frictionloop.hosts.steps import file_actions
from frictionloop.model import Action, ActionKind, Outcome

SCRIPT_TOOL = "exec"  # code mode: the model writes JavaScript that calls the other tools
_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "container.exec")
_SHELL_FLAGS = ("-c", "-lc", "-Command", "/c")
_STRING = r"""(?P<quote>["'`])(?P<body>(?:\\.|(?!(?P=quote))[^\\])*+)(?P=quote)"""
_SCRIPT_ARGUMENT = re.compile(rf"""(?:\b(?P<cmd>cmd)["']?\s*:\s*|(?=.\*\*\* Begin Patch)){_STRING}""", re.DOTALL)
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d+)$", re.MULTILINE)
_ENDINGS: tuple[tuple[re.Pattern[str], Outcome], ...] = (
    (re.compile(r"blocked by PreToolUse hook|rejected by (?!user)|blocked by policy|approval policy is"), "blocked"),
    (re.compile(r"rejected by user"), "refused"),
    (re.compile(r"^aborted\b|aborted by user"), "interrupted"),
    (re.compile(r"apply_patch verification failed|^(?:exec\w* )?(?:failed|error)"), "failed"),
)


def requested(call: Payload, id: str, time: float) -> list[Action]:
    """What the model asked for. Of a script, that is the commands and patches that it spells out."""
    name = call.name or "shell"
    if name == SCRIPT_TOOL and isinstance(call.input, str):
        found = enumerate(_SCRIPT_ARGUMENT.finditer(call.input))
        return [action for number, match in found for action in _from_script(f"{id}.{number}", time, match)]
    arguments = _parsed(call.arguments) or call.action or {}
    if name == "apply_patch":
        patch = call.input if isinstance(call.input, str) else text_at(arguments, "input")
        return file_actions(id, time, name, file_changes(patch))
    if name not in _SHELL_TOOLS or not isinstance(arguments, dict):
        return []
    argv = arguments.get("cmd") or arguments.get("command")
    if isinstance(argv, list) and len(argv) == 2 and argv[0] == "apply_patch":
        return file_actions(id, time, "apply_patch", file_changes(str(argv[1])))
    return [_shell(id, time, _command_line(argv), text_at(arguments, "workdir", "working_directory"))]


def performed(item: Payload, id: str, time: float) -> list[Action]:
    """What an item says was run or changed."""
    if item.changes is not None:
        changes = [each for path, change in item.changes.items() for each in _file_changes(path, change)]
        return file_actions(id, time, "apply_patch", changes)
    if not item.command:
        return []
    action = _shell(id, time, _command_line(item.command), _folder(item.cwd or ""))
    action.by_person = item.source == "user_shell"
    return [action]


def item_outcome(item: Payload) -> Outcome:
    if item.status == "declined":
        return "refused"
    if item.exit_code == -1:  # Codex killed it on its way out
        return "unknown"
    return "failed" if item.status == "failed" or item.exit_code or item.success is False else "ok"


def answered(output: Any) -> tuple[Outcome | None, str]:
    """The outcome and the text in what the model was told. The outcome is None while the command is still running."""
    parts = [text_at(part, "text") for part in output] if isinstance(output, list) else [_text(output)]
    result = _parsed(parts[-1]) if parts else None
    if isinstance(result, dict) and isinstance(result.get("output"), str):
        metadata = result.get("metadata")
        code = (metadata if isinstance(metadata, dict) else result).get("exit_code")
        return (None if code is None else "failed" if code else "ok"), result["output"]
    whole = "".join(parts)
    header, divider, body = whole.partition("Output:\n")
    if exit_code := _EXIT_CODE.search(header):
        return ("ok" if exit_code[1] == "0" else "failed"), body
    if " running with " in header:
        return None, ""
    # What a command printed says nothing about whether it was allowed; a script's error does.
    script_failed = header.startswith("Script failed")
    told = body.rpartition("Script error:\n")[2] if script_failed else header
    outcome = next((outcome for pattern, outcome in _ENDINGS if pattern.search(told[:1000])), None)
    return outcome or ("failed" if script_failed else "unknown"), told if script_failed or not divider else body


def _from_script(id: str, time: float, match: re.Match[str]) -> list[Action]:
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    text = re.sub(r"\\(.)", lambda escape: escapes.get(escape[1], escape[1]), match["body"])
    return [_shell(id, time, text, "")] if match["cmd"] else file_actions(id, time, "apply_patch", file_changes(text))


def _shell(id: str, time: float, command: str, folder: str) -> Action:
    return Action(id, time, "shell", "Bash", command=command, cwd=folder)


def _command_line(argv: Any) -> str:
    if not isinstance(argv, list):
        return argv if isinstance(argv, str) else ""
    words = [str(word) for word in argv]
    wrapped = len(words) >= 3 and words[-2] in _SHELL_FLAGS and re.search(r"(?:sh|shell|cmd)(?:\.exe)?$", words[0])
    return words[-1] if wrapped else shlex.join(words)


def _file_changes(path: str, change: Change) -> Iterator[tuple[ActionKind, str, str, str]]:
    if change.type == "delete" or change.move_path:
        yield "delete", path, change.content or "", ""
    if change.type == "add":
        yield "write", path, "", change.content or ""
    elif change.type != "delete":
        yield "edit", change.move_path or path, *sides((change.unified_diff or "").split("\n"))


def _folder(location: str) -> str:
    if not location.startswith("file://"):
        return location
    path = unquote("/" + location.removeprefix("file://").partition("/")[2])
    return path[1:].replace("/", "\\") if path[2:3] == ":" else path


def _text(output: Any) -> str:
    return output if isinstance(output, str) else text_at(output, "content")


def _parsed(text: Any) -> Any:
    try:
        return json.loads(text) if isinstance(text, str) else None
    except (ValueError, RecursionError):
        return None
