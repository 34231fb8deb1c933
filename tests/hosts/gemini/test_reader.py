import hashlib
import shutil

import pytest

from frictionloop.hosts.gemini import reader
from frictionloop.hosts.gemini.typed import command_result
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Action, Reply
from frictionloop.scan import scan
from tests.hosts.scenarios import outline, read, write_lines
from tests.support import SAMPLES

OLDER = SAMPLES / "gemini" / "session-legacy-0.38.json"
HEADER = {"sessionId": "b", "projectHash": "0" * 64, "startTime": "2027-01-02T09:00:00Z", "kind": "main"}


def user(id, text, **fields):
    return {"id": id, "type": "user", "content": [{"text": text}], **fields}


def reply(id, text):
    return {"id": id, "type": "gemini", "content": text, "model": "gemini-2.5-pro"}


def replayed(id, text):
    return {"id": id, "type": "gemini", "content": [{"text": text}]}


def test_what_the_client_removes_from_the_chat_is_still_read():
    assert outline(read("gemini", SAMPLES / "gemini" / "session-denial-interrupt.jsonl")) == [
        "clean up the build folder",
        ("shell", "rm -r build", "refused"),
        "no, never delete build. Just push",
        ("shell", "git push --force", "blocked"),
        "run the slow check",
        ("shell", "sleep 25", "interrupted"),
        "interrupt",
        "explain the layout",
        "interrupt",
        "too slow, skip that",
    ]


def test_both_formats_say_the_same():
    steps = outline(read("gemini", SAMPLES / "gemini" / "session-failed-fixed-correction.jsonl"))
    assert steps[1:4] == [
        ("shell", "sh check.sh", "failed"),
        ("shell", "APP_ENV=test sh check.sh", "ok"),
        ("write", "/home/dev/project/CHANGELOG.md", "ok"),
    ]
    assert outline(read("gemini", OLDER)) == steps


def test_a_folder_of_old_new_and_unknown_files(home, store):
    chats = home / ".gemini" / "tmp" / "shop" / "chats"
    correction = user("3", "no, use uv, not pip")
    messages = [user("1", "add requests"), reply("2", "Ran pip."), correction, {"$set": {"messages": [correction]}}]
    write_lines(chats / "session-b.jsonl", [HEADER, *messages])
    shutil.copy(OLDER, chats / "session-a.json")
    unknown = write_lines(chats / "session-c.json", [{"version": 9, "turns": []}])
    report = scan(store)
    assert (report.conversations, report.unknown_files) == ({"gemini": 2}, [str(unknown)])
    assert store.column("SELECT quote FROM events WHERE session = 'b'") == ["no, use uv, not pip"]


def test_history_that_is_written_again_after_compression_counts_once(home):
    before = [user("1", "no, use uv"), reply("2", "Using uv.")]
    summary = [user("3", "The user said no."), replayed("4", "Got it. Thanks for the additional context!")]
    kept = [user("5", "no, use uv"), replayed("6", "Using uv.")]
    said_again = [user("7", "no, use uv"), reply("8", "Using uv.")]
    steps = read("gemini", write_lines(home / "s.jsonl", [HEADER, *before, *summary, *kept, *said_again]))
    assert [step.id for step in steps] == ["1", "2", "7", "8"]


def test_a_retry_that_displays_the_prompt_again_is_not_a_turn(home):
    retry = user("2", "System: Potential loop detected. Details: ...", displayContent=[{"text": "no, use uv"}])
    assert outline(read("gemini", write_lines(home / "s.jsonl", [HEADER, user("1", "no, use uv"), retry]))) == [
        "no, use uv"
    ]


def test_the_persons_own_command_is_no_turn(home):
    text = "I ran the following shell command:\n```sh\ngit restore a\n```\n\nThis produced the following result:\n"
    [step] = read("gemini", write_lines(home / "s.jsonl", [HEADER, user("1", text)]))
    assert isinstance(step, Action) and (step.command, step.by_person) == ("git restore a", True)


def test_a_subagent_belongs_to_its_parent(home):
    lines = [HEADER | {"kind": "subagent"}, user("1", "no, not that one"), reply("2", "ok")]
    [conversation] = reader.read(write_lines(home / "chats" / "parent" / "b.jsonl", lines), Bookmark())
    assert (conversation.session, conversation.subagent) == ("parent", True)
    assert [type(step) for step in conversation.steps] == [Reply]


def test_an_old_folder_named_by_hash_finds_its_project(home):
    folder = "/srv/my shop"
    hashed = hashlib.sha256(folder.encode()).hexdigest()
    chat = home / ".gemini" / "tmp" / hashed / "chats" / "session-a.jsonl"
    write_lines(chat, [HEADER | {"projectHash": hashed}, user("1", "hello")])
    assert next(reader.read(chat, Bookmark())).cwd == f"gemini-{hashed[:8]}"
    (home / ".gemini" / "tmp" / "my-shop").mkdir()
    (home / ".gemini" / "tmp" / "my-shop" / ".project_root").write_text(folder, encoding="utf-8")
    assert next(reader.read(chat, Bookmark())).cwd == folder


@pytest.mark.parametrize(
    ("told", "result"),
    [
        ("Output: Exit Code: 1\nfine\nProcess Group PGID: 7", ("ok", "Exit Code: 1\nfine")),
        ("Output: no\nExit Code: 2\nProcess Group PGID: 7\n\n<hook_context>x</hook_context>", ("failed", "no")),
        ("Command: ls\nOutput: a\nError: (none)\nExit Code: 0\nSignal: (none)\nBackground PIDs: (none)", ("ok", "a")),
    ],
)
def test_a_commands_outcome_is_in_the_lines_after_its_output(told, result):
    assert command_result(told) == result
