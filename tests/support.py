"""Helpers that tests share: the real program, real repositories, and made-up Claude Code transcripts."""

import json
import re
import subprocess
import sys
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

from frictionloop.git import git
from frictionloop.model import Event

SAMPLES = Path(__file__).with_name("samples")
REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."


class Fl:
    def __call__(self, *args, stdin="", cwd=None, code=0):
        command = [sys.executable, "-m", "frictionloop", *map(str, args)]
        done = subprocess.run(command, input=stdin, cwd=cwd, capture_output=True, encoding="utf-8", timeout=300)
        assert done.returncode == code, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)


def init_repository(folder):
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    commit(folder, {"README.md": "# Shop\n"})
    return folder


def commit(folder, files, message="Change files"):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    git(folder, "add", "--", *files)
    git(folder, "commit", "-q", "-m", message)


def event(project, quote="no, use uv, not pip", **fields):
    """A high-confidence correction in a conversation of its own, unless the fields say otherwise."""
    name = uuid.uuid4().hex[:16]
    defaults = {"id": name, "turn_id": name, "session": name, "host": "claude-code", "time": time.time() - 60}
    judged = {"kind": "correction", "source": "person", "confidence": "high", "score": 0.9, "durable": 0.9}
    return Event(project=str(project), quote=quote, **{**defaults, **judged, "origin": "log", **fields})


class Transcript:
    """A Claude Code conversation under the current home. Each call appends to its file, and they chain."""

    def __init__(self, cwd, session=None, start=None, branch="main"):
        self.cwd, self.branch = str(cwd), branch
        self.session = session or str(uuid.uuid4())
        self.time = int(time.time()) - 3599.5 if start is None else start  # exact in a timestamp
        folder = Path.home() / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", self.cwd)
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / f"{self.session}.jsonl"

    def record(self, kind, content, **fields):
        self.time += 1
        self.last_id = str(uuid.uuid4())
        line = {
            "type": kind,
            "uuid": self.last_id,
            "sessionId": self.session,
            "timestamp": datetime.fromtimestamp(self.time, UTC).isoformat(),
            "cwd": self.cwd,
            "gitBranch": self.branch,
            "message": {"role": kind, "content": content},
            **fields,
        }
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(line) + "\n")
        return self

    def person(self, text, **fields):
        return self.record("user", text, **fields)

    def agent(self, text):
        return self.record("assistant", [{"type": "text", "text": text}])

    def tool(self, name, given, output="", failed=False, **fields):
        call = f"toolu_{uuid.uuid4().hex}"
        self.record("assistant", [{"type": "tool_use", "id": call, "name": name, "input": given}])
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}
        return self.record("user", [result], **fields)

    def shell(self, command, error=None):
        output = "" if error is None else f"Exit code 1\n{error}"
        return self.tool("Bash", {"command": command}, output, failed=error is not None)

    def edit(self, path, old="a", new="b"):
        return self.tool("Edit", {"file_path": f"{self.cwd}/{path}", "old_string": old, "new_string": new})

    def create(self, path, content="text"):
        full = f"{self.cwd}/{path}"
        return self.tool("Write", {"file_path": full, "content": content}, f"File created successfully at: {full}")

    def refused(self, command, feedback=""):
        words = f" To tell you how to proceed, the user said:\n{feedback}" if feedback else ""
        return self.tool("Bash", {"command": command}, REFUSAL + words, failed=True)


def wait_for(condition):
    """For what a detached process does. The limit only ends a test that has failed."""
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def everything_stored(home):
    """The bytes of every file in the data folder."""
    return b"\n".join(path.read_bytes() for path in (home / ".frictionloop").rglob("*") if path.is_file())


def history_in(store):
    """All that scans have stored, in a form that can be compared."""
    return {
        table: sorted(store.rows(f"SELECT * FROM {table}")) for table in ("events", "turns", "actions", "conversations")
    }
