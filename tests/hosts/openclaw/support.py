"""OpenClaw's recorded samples, and made-up payloads and histories."""

import json
import sqlite3
import time
import uuid
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from tests.support import SAMPLES

FOLDER = SAMPLES / "openclaw"
MAIN_SESSION = "e8b3e4e1-4fd3-4316-ad66-a8978ec575fe"  # in the sample database, which resets it once


def recorded(name):
    return [json.loads(line) for line in (FOLDER / f"events-{name}.jsonl").read_bytes().splitlines()]


def database():
    """The sample database, in its usual place under the current home."""
    path = Path.home() / ".openclaw/agents/main/agent/openclaw-agent.sqlite"
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("PRAGMA synchronous = OFF;" + (FOLDER / "sessions-2026.9.6.sql").read_text("utf-8"))
    return path


def session_file(*messages, name=None):
    """An older release's transcript of (role, text) pairs."""
    session = str(uuid.uuid4())
    path = Path.home() / ".openclaw/agents/main/sessions" / (name or f"{session}.jsonl")
    path.parent.mkdir(parents=True, exist_ok=True)
    now = datetime.fromtimestamp(time.time() - 60, UTC).isoformat()
    entries = [{"type": "session", "version": 3, "id": session, "timestamp": now, "cwd": "/home/dev/workspace"}]
    for number, (role, text) in enumerate(messages):
        message = {"role": role, "content": [{"type": "text", "text": text}]}
        entries.append({"type": "message", "id": f"{number:08}", "timestamp": now, "message": message})
    path.write_text("".join(json.dumps(entry) + "\n" for entry in entries), encoding="utf-8")
    return path


def enveloped(text, **fields):
    return f"Conversation info (untrusted metadata):\n```json\n{json.dumps(fields)}\n```\n\n{text}"


def payload(hook, event, sender="1001", **context):
    usual = {"sessionId": "s1", "sessionKey": "agent:main:main", "runId": uuid.uuid4().hex, "trigger": "user"}
    chat = {"channel": "telegram", "accountId": "default", "senderId": sender} if sender else {}
    where = {"workspaceDir": str(Path.home())}
    return {"hook": hook, "event": event, "ctx": usual | chat | where | context, "owners": ["telegram:1001"]}


def prompt(text, sender="1001", **context):
    return payload("before_prompt_build", {"prompt": text, "messages": []}, sender, **context)


def reply(text, sender="1001", **context):
    messages = [{"role": "user", "content": "hello"}, {"role": "assistant", "content": text, "stopReason": "stop"}]
    return payload("agent_end", {"messages": messages, "success": True}, sender, **context)
