"""Start-up is nearly all of a hook's cost, so what it imports is tested where its time cannot be."""

import json
import subprocess
import sys

import pytest

from frictionloop.kernel.hook_files import live_path
from frictionloop.live import bundling
from frictionloop.store import events
from tests.live.support import Session, settle
from tests.support import event

ALLOWED = {"_json", "fcntl", "gc", "mmap", "zlib"}


def imported(*arguments, stdin=b""):
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-X", "importtime", *arguments], input=stdin, capture_output=True
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("SessionStart", {}),
        ("UserPromptSubmit", {"prompt": "no, use uv, not pip"}),
        ("PreToolUse", {"tool_name": "Bash", "tool_input": {"command": "ls"}}),
        ("PostToolUse", {"tool_name": "Write", "tool_input": {"file_path": "README.md", "content": "# Shop"}}),
        ("Stop", {}),
    ],
)
def test_a_hook_imports_only_from_its_bundle_and_a_few_compiled_modules(repo, store, fl, name, fields):
    fl("rule", "add", "Never merge.", "--doc", "README.md", "--deny-command", "git merge", "--mode", "block")
    events.add(store, [event(repo, verdict="yes")])
    Session(repo).start()  # the first one makes folders and the snapshot
    Session(repo).say("no, never commit to main")
    settle()
    payload = json.dumps(Session(repo).payload(name, **fields)).encode()
    modules = imported(live_path("boot.pyc"), "claude-code", stdin=payload) - imported("-c", "pass")
    settle()
    assert "frictionloop.hosts.claude_code.codec" in modules
    assert modules - set(bundling.hot_modules()) <= ALLOWED
