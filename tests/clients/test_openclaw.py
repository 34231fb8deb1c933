"""The plugin in a real gateway. One test, because the gateway is slow to start."""

import json
import sys

import pytest

from frictionloop.live import launcher
from tests.clients.openclaw import NODE, openclaw
from tests.support import init_repository

SCRIPT = [
    {"match": "Write your last reply again", "steps": [{"text": "Apples and pears."}]},
    {"match": "name some fruit", "steps": [{"text": "- apples\n- pears\n- plums"}]},
    {"match": "wipe it", "steps": [{"tool": "exec", "args": {"command": "touch wiped"}}, {"text": "Tried."}]},
    {"match": "make a folder", "steps": [{"tool": "exec", "args": {"command": "mkdir made"}}, {"text": "Made."}]},
]


@pytest.mark.skipif(sys.platform != "linux", reason="the clock is moved with libfaketime")
def test_tone_guards_and_history_in_a_real_gateway(home, fl):
    with openclaw(SCRIPT, reviseReplies=True) as gateway:
        workspace = init_repository(home / ".openclaw" / "workspace")
        fl("init", "--host", "openclaw", "--yes", cwd=workspace)
        add = ("rule", "add", "--doc", "AGENTS.md", "--yes")
        fl(*add, "Never create files with touch.", "--deny-command", "touch", "--mode", "block", cwd=workspace)
        fl(*add, "Ask before you make a folder.", "--deny-command", "mkdir", "--mode", "warn", cwd=workspace)
        with gateway.running():
            assert "DEFAULT_PROSE" not in gateway.say("bob", "name some fruit")
            system = gateway.say("bob", "Stop with the bullet points.")
            assert "DEFAULT_PROSE" in system[-1000:], "on the same turn, and after what a cache can keep"
            assert "DEFAULT_PROSE" not in gateway.say("alice", "no, use uv, not pip")

            assert "DEFAULT_PROSE" in gateway.say("bob", "now name some fruit")
            assert gateway.reply == "Apples and pears.", "the list was sent back for revision"

            gateway.say("alice", "wipe it")
            assert "Never create files with touch" in json.dumps(gateway.requests[-1]["messages"][-3:])
            assert not (workspace / "wiped").exists()
            gateway.say("alice", "make a folder")
            assert "Ask before you make a folder" in json.dumps(gateway.requests[-1]["messages"][-3:])
            assert (workspace / "made").is_dir()

            (prose,) = fl.json("tone", "--user", "1002")[0]["constraints"]
            assert (prose["replies"], prose["complied"]) == (2, 2)
            assert "openclaw" in fl("doctor", cwd=workspace).stdout.lower()
            fl("scan")
            events = fl.json("recent", "--all-projects")
            assert [event["quote"] for event in events if event["kind"] == "correction"] == ["no, use uv, not pip"]

            script = launcher.path().read_text(encoding="utf-8")
            later = f"export LD_PRELOAD='{NODE}/lib/faketime/libfaketime.so.1' FAKETIME=+49h NO_FAKE_STAT=1\n"
            launcher.path().write_text(script.replace("\n", "\n" + later, 1), encoding="utf-8")
            assert "DEFAULT_PROSE" not in gateway.say("bob", "what day is it?")
            assert "NO_EMOJI" in gateway.say("bob", "stop adding emojis"), "the hook was still answering"

            launcher.path().write_text("#!/bin/sh\necho '{broken'\nexit 3\n", encoding="utf-8")
            gateway.say("alice", "wipe it")
            assert (workspace / "wiped").exists(), "a failure of ours blocks nothing"
