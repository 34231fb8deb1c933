"""Tone through the installed hook, and `fl tone` on what that leaves."""

import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from frictionloop.config import home as data_folder
from frictionloop.phrasing import iso
from tests.hosts.openclaw.support import MAIN_SESSION, database, payload, prompt, reply
from tests.live.support import Session, send, settle
from tests.tone.support import IRRITATED, LIST

COMPLAINT = "stop with the bullet points"


@pytest.fixture(autouse=True)
def _let_the_worker_end(home):
    yield
    settle()


def _style(message, field="appendSystemContext"):
    return (send("openclaw", message) or {}).get(field, "")


def _configure(text):
    (data_folder() / "config.toml").write_text(f"[tone]\n{text}\n", encoding="utf-8")


def test_one_persons_constraints_reach_nobody_else_and_nothing_of_theirs_is_stored(repo):
    assert "DEFAULT_PROSE" in _style(prompt(f"{COMPLAINT}. And no, use zanzibar, not pip", sender="guest-7788"))
    assert "DEFAULT_PROSE" in _style(prompt("what time is it?", sender="guest-7788"))
    assert send("openclaw", prompt("what time is it?")) is None
    assert send("openclaw", prompt("hi", sender="guest-7788", channel="discord")) is None
    assert send("openclaw", prompt("poll", sender="guest-7788", trigger="heartbeat")) is None
    assert Session(repo).say("what time is it?").context == ""
    settle()
    files = [path for path in data_folder().rglob("*") if path.is_file()]
    stored = b"".join(path.name.encode() + path.read_bytes() for path in files)
    assert b"guest-7788" not in stored
    assert b"zanzibar" not in stored


def test_only_the_owner_is_reminded_of_what_the_owner_said():
    send("openclaw", prompt("remember: always book the quiet carriage"))
    settle()
    question = "book a carriage for Friday"
    assert "quiet carriage" in _style(prompt(question, sessionId="s2"), "appendContext")
    assert send("openclaw", prompt(question, sender="1002", sessionId="s2")) is None


def test_the_plugins_entry_overrides_config_toml():
    _configure("maxResponseLength = 300")
    assert "300 characters" in _style(prompt("be brief"))
    settings = {"settings": {"maxResponseLength": 150, "prependSystemContext": True}}
    assert "150 characters" in _style(prompt("and now?") | settings, "prependSystemContext")


def test_revision_is_an_option():
    send("openclaw", prompt(COMPLAINT))
    draft = payload("before_agent_finalize", {"lastAssistantMessage": LIST, "messages": []})
    assert send("openclaw", draft) is None
    _configure("reviseReplies = true")
    assert send("openclaw", draft)["action"] == "revise"
    assert send("openclaw", draft) is None


def test_in_a_coding_agent_a_request_holds_from_its_own_turn_until_it_is_lifted(repo, fl):
    session = Session(repo)
    assert session.say("give me more detail").context == ""
    assert fl.json("tone") == []
    assert "DEFAULT_PROSE" in session.say(COMPLAINT).context
    session.fire("Stop", last_assistant_message=LIST)
    assert "DEFAULT_PROSE" in Session(repo).say("add a test").context
    session.fire("Stop", last_assistant_message="Added.")
    assert "1 of 2 replies complied" in fl("tone").stdout
    assert f'asked: "{COMPLAINT}"' in fl("tone", "explain", "default_prose").stdout
    assert "DEFAULT_PROSE" in fl("tone", "lift", "NO_EMOJI", code=1).stderr
    fl("tone", "lift", "DEFAULT_PROSE")
    assert "DEFAULT_PROSE" not in session.say("add another").context


def test_what_was_inferred_reaches_coding_agents_only_by_choice(repo, fl):
    send("openclaw", prompt("hello", sender=""))
    for _ in range(3):
        send("openclaw", reply(LIST, sender=""))
        style = _style(prompt(IRRITATED, sender=""))
    assert "DEFAULT_PROSE" in style
    assert "a list" in fl("tone", "incidents", "--min-level", "2").stdout
    assert "DEFAULT_PROSE" not in Session(repo).say("add a test").context
    _configure("inferInCodingAgents = true")
    assert "DEFAULT_PROSE" in Session(repo).say("add a test").context


def test_own_phrases_hold_at_once_and_a_slip_in_them_stops_nothing_else(repo, fl):
    evidence = data_folder() / "friction-evidence.json"
    session = Session(repo)
    evidence.write_text('{"entries": [oops', encoding="utf-8")
    assert "NO_EMOJI" in session.say("no emoji please").context
    assert "friction-evidence.json" in fl("tone", code=1).stderr
    entry = {"id": "DE-1", "level": 1, "patterns": {"de": ["keine Listen"]}, "suggestedConstraints": ["DEFAULT_PROSE"]}
    evidence.write_text(json.dumps({"entries": [entry]}), encoding="utf-8")
    assert "DEFAULT_PROSE" in session.say("Bitte keine Listen").context


def test_reset_needs_to_know_whose_and_forget_takes_everyones(fl):
    for sender in ("1001", "1002", "1003"):
        send("openclaw", prompt(COMPLAINT, sender))
    fl("tone", "reset", "--yes", code=2)
    fl("tone", "reset", "--user", "1002", code=1)
    fl("tone", "reset", "--user", "telegram:1002", "--yes")
    assert len(fl.json("tone", "list")) == 2
    assert _style(prompt("hi", "1002")) == ""
    fl("forget", "--all", "--yes")
    assert fl.json("tone") == []


def test_the_engine_is_light_enough_for_a_hook():
    script = f"""
import sys
sys.path += {sys.path!r}
from frictionloop.tone import engine, profiles, requests, settings
import frictionloop.live.tone, frictionloop.hosts.openclaw.codec
print(*sorted({{"os", "re", "json", "typing", "collections"}} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-I", "-S", "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout == "\n"


@pytest.mark.parametrize("opted_out", [False, True])
def test_a_conversation_after_a_reset_is_still_the_one_that_the_hook_saw(opted_out, fl, monkeypatch):
    said = "no, use uv, not pip"
    if opted_out:
        monkeypatch.setenv("FRICTION_CAPTURE", "0")
    send("openclaw", prompt(said, sessionId=MAIN_SESSION, workspaceDir="/home/dev/.openclaw/workspace"))
    settle()
    monkeypatch.delenv("FRICTION_CAPTURE", raising=False)
    message = {"role": "user", "content": said}
    entry = {"type": "message", "id": "new", "timestamp": iso(time.time() + 1), "message": message}
    with closing(sqlite3.connect(database())) as connection, connection:
        statement = "INSERT INTO transcript_events (session_id, seq, event_json) VALUES (?, 100, ?)"
        connection.execute(statement, (MAIN_SESSION, json.dumps(entry)))
    fl("scan")
    assert [event["quote"] for event in fl.json("recent", "--all-projects")].count(said) == (0 if opted_out else 1)


def test_a_reply_known_only_from_the_history_counts_for_the_person_it_answered():
    question = {"role": "user", "content": "how do I get there?", "__openclaw": {"senderId": "1001"}}
    event = {"prompt": IRRITATED, "messages": [question, {"role": "assistant", "content": LIST}]}
    for sender, blamed in (("1001", True), ("1002", False)):
        styles = [_style(payload("before_prompt_build", event, sender)) for _ in range(3)]
        assert ("DEFAULT_PROSE" in styles[-1]) == blamed
