"""What the conformance suite needs to know of each host: its sample history, its payloads and its reply dialect."""

import json
import shutil
import sqlite3
import subprocess
import uuid
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from frictionloop.hosts.protocol import Bookmark, readers
from frictionloop.model import Action, Interrupt, Result, Turn
from tests.hosts.openclaw import support as openclaw
from tests.support import SAMPLES


@dataclass
class History:
    lay_out: Callable[[Path], None]  # puts the samples in their usual place under a home
    turns: int  # that a person typed, each counted once
    correction: str  # the start of one of them
    failed: str | None  # a command that failed
    json_lines: bool = True


@dataclass
class Hooks:
    prompt: Callable[[str], dict]
    shell: Callable[[str], dict]  # before a command runs
    place: Callable[[str, str, str], dict]  # the fields for a session, a folder and a fresh turn id
    context: dict  # the exact reply that adds "T" to a prompt
    blocked: dict | None  # that stops a prompt with "R"; None where the host cannot
    denied: dict  # that refuses a tool with "R"
    silence: dict | None = None


def sample(host, name):
    return json.loads((SAMPLES / host / "hooks" / f"{name}.json").read_bytes())


def payload(host, kind, text, folder, session="one"):
    """A "prompt" or "shell" payload, for a new turn."""
    hooks = HOOKS[host]
    return getattr(hooks, kind)(text) | hooks.place(session, str(folder), uuid.uuid4().hex)


def run_hook(command, message):
    """Run a hook's command as a host would, and give its reply."""
    done = subprocess.run(["sh", "-c", command], input=json.dumps(message).encode(), capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout) if done.stdout else None


def damaged(value, wrong):
    """Copies of a JSON value, each with one field or item replaced."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        for replacement in (wrong, *damaged(value[key], wrong)):
            copy = value.copy()
            copy[key] = replacement
            yield copy


def read(host, path, bookmark=None):
    """Every step of a transcript after the bookmark."""
    return [step for batch in readers()[host].read(path, bookmark or Bookmark()) for step in batch.steps]


def outline(steps):
    """A turn as its text, an interrupt as "interrupt", and an action as (kind, command or path, outcome)."""
    outcomes = {step.action_id: step.outcome for step in steps if isinstance(step, Result)}
    shown = {
        Turn: lambda turn: turn.text,
        Interrupt: lambda _: "interrupt",
        Action: lambda action: (action.kind, action.command or action.path, outcomes.get(action.id)),
    }
    return [shown[type(step)](step) for step in steps if type(step) in shown]


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records), encoding="utf-8")
    return path


def _copy(host, pattern, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for path in (SAMPLES / host).glob(pattern):
        shutil.copy(path, folder)


def _gemini(home):
    _copy("gemini", "session-*", home / ".gemini/tmp/project/chats")
    (home / ".gemini/tmp/project/.project_root").write_text("/home/dev/project", encoding="utf-8")


def _openclaw(home):
    openclaw.database()
    _copy("openclaw", "session-group-*", home / ".openclaw/agents/main/sessions")


def _database(path, dump):
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"BEGIN; {dump.read_text(encoding='utf-8')} COMMIT;")


HISTORIES = {
    "claude-code": History(
        lambda home: shutil.copytree(SAMPLES / "claude-code/projects", home / ".claude/projects"),
        turns=17,
        correction="use uv add, never pip",
        failed="python test_cart.py",
    ),
    "codex": History(
        lambda home: _copy("codex", "rollout-*", home / ".codex/sessions/2027/01/02"),
        turns=9,
        correction="no, never delete build",
        failed="sh check.sh",
    ),
    "gemini": History(_gemini, turns=9, correction="no, never delete build", failed="sh check.sh"),
    "cursor": History(
        lambda home: _copy("cursor", "*.jsonl", home / ".cursor/projects/home-dev-project/agent-transcripts"),
        turns=4,
        correction="no, never delete build",
        failed=None,
    ),
    "openclaw": History(_openclaw, turns=9, correction="No, I already told you", failed=None),
    "opencode": History(
        lambda home: _database(home / ".local/share/opencode/opencode.db", SAMPLES / "opencode/opencode.sql"),
        turns=8,
        correction="no, never delete build",
        failed="sh check.sh",
        json_lines=False,
    ),
}

_PROMPT_CONTEXT = {"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": "T"}}
_TOOL_DENIED = {
    "hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "R"}
}
HOOKS = {
    "claude-code": Hooks(
        lambda text: sample("claude-code", "UserPromptSubmit") | {"prompt": text},
        lambda command: sample("claude-code", "PreToolUse.Bash") | {"tool_input": {"command": command}},
        lambda session, folder, turn: {"session_id": session, "cwd": folder, "prompt_id": turn},
        _PROMPT_CONTEXT,
        {"continue": False, "stopReason": "R"},
        _TOOL_DENIED,
    ),
    "codex": Hooks(
        lambda text: sample("codex", "UserPromptSubmit") | {"prompt": text},
        lambda command: sample("codex", "PreToolUse.shell") | {"tool_input": {"command": command}},
        lambda session, folder, turn: {"session_id": session, "cwd": folder, "turn_id": turn},
        _PROMPT_CONTEXT,
        {"decision": "block", "reason": "R"},
        _TOOL_DENIED,
    ),
    "gemini": Hooks(
        lambda text: sample("gemini", "BeforeAgent") | {"prompt": text},
        lambda command: sample("gemini", "BeforeTool.shell") | {"tool_input": {"command": command}},
        lambda session, folder, turn: {"session_id": session, "cwd": folder, "timestamp": turn},
        {"hookSpecificOutput": {"hookEventName": "BeforeAgent", "additionalContext": "T"}},
        {"decision": "deny", "reason": "R"},
        {"decision": "deny", "reason": "R", "systemMessage": "R"},
    ),
    "cursor": Hooks(
        lambda text: sample("cursor", "beforeSubmitPrompt") | {"prompt": text},
        lambda command: sample("cursor", "preToolUse.shell") | {"tool_input": {"command": command, "cwd": ""}},
        lambda session, folder, turn: {"conversation_id": session, "workspace_roots": [folder], "generation_id": turn},
        {"continue": True, "additional_context": "T"},
        {"continue": False, "user_message": "R"},
        {"permission": "deny", "user_message": "R", "agent_message": "R"},
        silence={},
    ),
    "openclaw": Hooks(
        lambda text: openclaw.prompt(text, sender=""),
        lambda command: openclaw.payload("before_tool_call", {"toolName": "exec", "params": {"command": command}}),
        lambda session, folder, turn: {"ctx": {"sessionId": session, "workspaceDir": folder, "runId": turn}},
        {"appendContext": "T"},
        None,
        {"block": True, "blockReason": "R"},
    ),
}
