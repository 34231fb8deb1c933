"""Running the installed hook as a host would."""

import json
import subprocess
import uuid

from frictionloop.live import launcher, worker


def send(host, payload, *route):
    """The hook's reply, or None if it printed nothing. It must exit 0 and keep off stderr."""
    if not launcher.path().exists():
        launcher.install()
    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    done = subprocess.run([launcher.path(), host, *route], input=data, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout) if done.stdout else None


def settle():
    """Wait until the worker has taken in all that hooks sent."""
    worker.settle(60)


class Session:
    """One Claude Code conversation, as its hooks see it."""

    def __init__(self, folder, transcript=None):
        self.id = transcript.session if transcript else str(uuid.uuid4())
        self.base = {
            "session_id": self.id,
            "cwd": str(folder),
            "transcript_path": str(transcript.path) if transcript else "",
        }

    def payload(self, event, **fields):
        return {**self.base, "hook_event_name": event, **fields}

    def fire(self, event, **fields):
        return Reply(send("claude-code", self.payload(event, **fields)) or {})

    def start(self, source="startup"):
        return self.fire("SessionStart", source=source)

    def say(self, prompt):
        return self.fire("UserPromptSubmit", prompt=prompt, prompt_id=str(uuid.uuid4()))

    def tool(self, event, name, **given):
        return self.fire(event, tool_name=name, tool_input=given, tool_use_id=str(uuid.uuid4()))


class Reply(dict):
    @property
    def notice(self):
        return self.get("systemMessage", "")

    @property
    def context(self):
        return self.get("hookSpecificOutput", {}).get("additionalContext", "")
