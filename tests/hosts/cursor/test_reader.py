import re
from datetime import UTC, datetime

from frictionloop.hosts.cursor import reader
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Reply
from tests.hosts.scenarios import outline, read, write_lines
from tests.support import SAMPLES

SAMPLE = SAMPLES / "cursor" / "transcript-handwritten.jsonl"
PLAIN = """\
user:
<user_query>
fix this log:
assistant:
boom
</user_query>

assistant:
[Thinking] Perhaps a test.
Running it.
[Tool call] Shell
  command: python3 <<'PY'
print(1)
PY
  description: Try

[Tool result] Shell

user:
<user_query>
no, use uv
</user_query>
"""


def query(text):
    return {"role": "user", "message": {"content": f"<user_query>\n{text}\n</user_query>"}}


def test_the_sample():
    steps = read("cursor", SAMPLE)
    assert outline(steps)[-5:] == [
        ("edit", "/home/dev/project/notes.txt", "unknown"),
        "clean up the build folder",
        ("shell", "rm -r build", "unknown"),
        "interrupt",
        "no, never delete build",
    ]
    assert datetime.fromtimestamp(int(steps[0].time), UTC) == datetime(2026, 10, 5, 7, 10, tzinfo=UTC)
    assert [step.time for step in steps] == sorted({step.time for step in steps})


def test_the_older_plain_text(home):
    path = home / "old.txt"
    path.write_bytes(PLAIN.replace("\n", "\r\n").encode())
    assert reader.recognises(path, path.read_bytes())
    steps = read("cursor", path)
    assert outline(steps) == [
        "fix this log:\nassistant:\nboom",
        ("shell", "python3 <<'PY'\nprint(1)\nPY", "unknown"),
        "no, use uv",
    ]
    assert [step.text for step in steps if isinstance(step, Reply)] == ["Running it."]


def test_ids_survive_a_rewrite_and_words_said_again_get_their_own(home):
    before = read("cursor", write_lines(home / "a.jsonl", [query("first"), query("no, use uv")]))
    after = read("cursor", write_lines(home / "a.jsonl", [query("no, use uv"), query("no, use uv")]))
    assert before[1].id == after[0].id != after[1].id


def test_reopening_a_chat_is_no_interrupt(home):
    closed = {"type": "turn_ended", "status": "error", "error": "User aborted request"}
    assert outline(read("cursor", write_lines(home / "a.jsonl", [query("go"), closed]))) == ["go"]


def test_a_subagents_task_is_not_the_persons(home):
    rows = [query("no, not that one"), {"role": "assistant", "message": {"content": "ok"}}]
    [conversation] = reader.read(write_lines(home / "parent" / "subagents" / "child.jsonl", rows), Bookmark())
    assert (conversation.session, conversation.subagent, outline(conversation.steps)) == ("parent", True, [])


def test_the_folder_is_found_from_its_slug(home):
    folder = home / "my_app.v2" / "web app"
    folder.mkdir(parents=True)
    (home / "my").mkdir()
    slug = re.sub(r"[^A-Za-z0-9]+", "-", str(folder)).strip("-")
    path = write_lines(home / ".cursor" / "projects" / slug / "agent-transcripts" / "a" / "a.jsonl", [query("go")])
    assert list(reader.find(reader.roots()[0])) == [path]
    assert next(reader.read(path, Bookmark())).cwd == str(folder)
