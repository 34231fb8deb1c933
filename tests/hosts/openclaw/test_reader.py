import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from frictionloop.hosts import databases
from frictionloop.hosts.openclaw import database as transcripts
from frictionloop.hosts.openclaw import reader
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Action, Reply, Result, Turn
from tests.hosts.openclaw.support import FOLDER, database, enveloped, session_file


def _steps(path, kind, bookmark=None):
    read = reader.read(path, Bookmark() if bookmark is None else bookmark)
    return [step for conversation in read for step in conversation.steps if isinstance(step, kind)]


def _change(path, statement, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement, values)


def test_the_database_gives_the_owners_turns_alone():
    path = database()
    assert list(reader.find(reader.roots()[0])) == [path]
    assert reader.recognises(path, path.read_bytes()[:100])
    turns = {turn.text: turn.via for turn in _steps(path, Turn)}
    assert turns["no, that is not what I asked"] == "queued"
    assert max(map(len, turns)) > 1024, "a compressed row"
    assert not any(word in text for text in turns for word in ("Bob", "blocked tool", "heartbeat"))
    replies = [reply.text for reply in _steps(path, Reply)]
    assert "Second draft." in replies
    assert not {"First draft. REVISE_ME", "That was blocked."} & set(replies)
    actions = _steps(path, Action)
    assert [action.command for action in actions] == ["echo hello", "sleep 6"]
    assert [(each.action_id, each.outcome) for each in _steps(path, Result)] == [(each.id, "ok") for each in actions]


def test_a_reset_begins_another_conversation():
    conversations = list(reader.read(database(), Bookmark()))
    assert len({each.session for each in conversations}) == 3
    assert {each.cwd for each in conversations} == {"/home/dev/.openclaw/workspace"}


def test_only_new_rows_are_read_again_and_a_bad_one_is_counted():
    path, bookmark = database(), Bookmark()
    _steps(path, Turn, bookmark)
    assert _steps(path, Turn, bookmark) == []
    entry = {"type": "message", "id": "new", "message": {"role": "user", "content": "one more"}}
    insert = """INSERT INTO transcript_events (session_id, seq, event_json, event_zstd)
                SELECT session_id, ?, ?, ? FROM session_windows WHERE chat_type = 'direct'"""
    _change(path, insert, 100, None, b"not zstd")
    _change(path, insert, 101, json.dumps(entry), None)
    assert [turn.text for turn in _steps(path, Turn, bookmark)] == ["one more"]
    assert bookmark.bad_lines == 1


@pytest.mark.parametrize("key", ["agent:main:incognito-1", "agent:main:cron:1", "agent:main:subagent:1"])
def test_sessions_that_hold_no_turn_for_us(key):
    path = database()
    _change(path, "UPDATE session_windows SET session_key = ?", key)
    assert _steps(path, Turn | Reply) == []
    assert bool(_steps(path, Action)) != ("incognito" in key)


@pytest.mark.parametrize("statement", ["SELECT * FROM auth_profiles", "DELETE FROM transcript_events"])
def test_the_connection_can_neither_read_other_tables_nor_write(statement):
    path = database()
    _change(path, "CREATE TABLE auth_profiles (key TEXT)")
    with databases.opened(path, transcripts.TABLES) as connection, pytest.raises(sqlite3.DatabaseError):
        connection.execute(statement)


@pytest.mark.parametrize("release", ["2026.4.2", "2026.7.35"])
def test_older_files(release, home):
    (home / ".openclaw").mkdir()
    (home / ".openclaw/openclaw.json").write_text("{commands: {ownerAllowFrom: ['telegram:1001']}}", encoding="utf-8")
    path = home / "session.jsonl"
    shutil.copy(FOLDER / f"session-group-{release}.jsonl", path)
    assert reader.recognises(path, path.read_bytes())
    assert [turn.text for turn in _steps(path, Turn)] == ["Hi team bot"]


def test_with_no_owner_marked_or_configured_it_is_whoever_began_a_direct_chat():
    said = [("mine", "u1"), ("theirs", "u2"), ("mine too", "u1")]
    direct = session_file(*(("user", enveloped(text, sender_id=sender)) for text, sender in said))
    group = session_file(("user", enveloped("anyone's", sender_id="u1", is_group_chat=True)))
    assert [turn.text for turn in _steps(direct, Turn)] == ["mine", "mine too"]
    assert _steps(group, Turn) == []


def test_reset_files_are_found_and_trajectories_are_not():
    wanted = {session_file(name="a.jsonl"), session_file(name="b.jsonl.reset.2026-07-01")}
    session_file(name="a.trajectory.jsonl")
    session_file(name="a.jsonl.lock")
    assert set(reader.find(reader.roots()[0])) == wanted


def test_an_enveloped_correction_is_stored_bare_and_a_heartbeat_is_not(fl, home):
    session_file(
        ("assistant", "Done 🎉"),
        ("user", enveloped("stop adding emojis", sender_id="sender-u1")),
        ("assistant", "Understood."),
        ("user", "[OpenClaw heartbeat poll]"),
    )
    fl("scan")
    assert [(each["kind"], each["quote"]) for each in fl.json("recent", "--all-projects")] == [
        ("correction", "stop adding emojis")
    ]
    stored = b"".join(path.read_bytes() for path in (home / ".frictionloop").rglob("*") if path.is_file())
    assert b"sender-u1" not in stored
    assert b"heartbeat" not in stored
