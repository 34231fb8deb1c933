import sqlite3
from contextlib import closing

import pytest

from frictionloop.hosts.opencode import reader
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Result, Turn
from tests.hosts.scenarios import HISTORIES, outline, read


@pytest.fixture
def path(home):
    HISTORIES["opencode"].lay_out(home)
    [found] = reader.find(reader.roots()[0])
    return found


def test_each_session_of_the_sample(path):
    first, subagent, fork, last = reader.read(path, Bookmark())
    assert outline(first.steps)[:2] == ["run the checks, then add a changelog", ("shell", "sh check.sh", "failed")]
    assert ("shell", "git push --force", "blocked") in outline(first.steps)
    assert outline(first.steps)[-1] == ("shell", "rm -r build", "blocked")  # nobody was there to refuse it
    assert (subagent.session, outline(subagent.steps)) == (first.session, [("shell", "ls", "ok")])
    assert outline(fork.steps) == ["no, never delete build"]
    assert outline(last.steps) == [
        "clean up the build folder",
        ("shell", "rm -r build", "refused"),
        "no, never delete build",
        "run the slow check",
        ("shell", "sleep 25", "interrupted"),
        "interrupt",
        "too slow, skip that",
        ("shell", "echo mine", "unknown"),
    ]
    refusal, feedback = last.steps[2:4]
    assert isinstance(refusal, Result) and isinstance(feedback, Turn)
    assert (feedback.id, feedback.via) == (refusal.id, "denial")


def test_an_answer_that_is_still_being_written_waits_for_the_next_scan(path):
    bookmark = Bookmark()
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        id, data = database.execute("SELECT id, data FROM message ORDER BY time_created DESC").fetchone()
        database.execute("UPDATE message SET data = json_remove(data, '$.time.completed') WHERE id = ?", (id,))
        assert outline(read("opencode", path, bookmark))[-1] == "too slow, skip that"
        database.execute("UPDATE message SET data = ? WHERE id = ?", (data, id))
    action, _ = read("opencode", path, bookmark)
    assert (action.command, action.by_person) == ("echo mine", True)
    assert read("opencode", path, bookmark) == []
