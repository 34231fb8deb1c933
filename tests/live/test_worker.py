import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from frictionloop.git import git
from frictionloop.live import launcher, trouble
from frictionloop.store import Store, events
from tests.live.support import Session, send, settle
from tests.support import Transcript

CODE = "def total(prices):\n    subtotal = sum(prices)\n    return round(subtotal, 2)\n"


def quotes():
    settle()
    with Store() as store:
        return sorted(each.quote for each in events.select(store))


def corrected(repo, words, **options):
    return Transcript(repo, **options).person("install it").shell("pip install x").person(words).agent("Sorry.")


def test_conversations_that_end_together_are_all_read(repo):
    words = [f"no, use uv{n}, not pip" for n in range(5)]
    sessions = [Session(repo, corrected(repo, each)) for each in words]
    launcher.install()
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda session: session.fire("SessionEnd", reason="clear"), sessions))
    assert quotes() == words


def test_sixty_hooks_at_once_on_an_empty_store(repo):
    command, words = [launcher.install(), "claude-code"], [f"no, use tool{n:02}, not pip" for n in range(60)]
    hooks = []
    for prompt in words:
        hooks.append(hook := subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        hook.stdin.write(json.dumps(Session(repo).payload("UserPromptSubmit", prompt=prompt)).encode())
        hook.stdin.flush()
    replies = [hook.communicate()[0].decode() for hook in hooks]
    assert quotes() == words
    assert sum("fl:y" in reply for reply in replies) == 1 and not trouble.last_error()


def test_a_folder_from_another_system_is_stored_under_names_that_windows_allows(home):
    Session("D:\\demo\\app").say("no, use uv, not pip")
    settle()
    with Store() as store:
        assert [each.project for each in events.select(store)] == ["D:\\demo\\app"]
    assert not [path for path in (home / ".frictionloop").rglob("*") if set(path.name) & set('<>:"\\|?*')]


def test_an_event_delivered_by_two_routes_is_answered_once(repo):
    payload = Session(repo).payload("UserPromptSubmit", prompt="fl:y")
    assert send("claude-code", payload) and not send("claude-code", payload, "plugin")
    assert send("claude-code", payload)


def test_our_own_model_calls_start_nothing(repo, home, monkeypatch):
    launcher.install()
    monkeypatch.setenv("FRICTIONLOOP_OWN_CALL", "1")
    before = set((home / ".frictionloop").rglob("*"))
    assert not Session(repo, corrected(repo, "no, use uv, not pip")).fire("SessionEnd")
    assert set((home / ".frictionloop").rglob("*")) == before


def test_a_conversation_with_capture_off_is_never_backfilled(repo, fl, monkeypatch):
    monkeypatch.setenv("FRICTION_CAPTURE", "0")
    assert not Session(repo, corrected(repo, "no, use uv, not pip")).say("no, use uv, not pip")
    monkeypatch.delenv("FRICTION_CAPTURE")
    corrected(repo, "never commit to main")
    fl("scan")
    assert quotes() == ["never commit to main"]


def test_what_happened_while_disabled_is_never_backfilled(repo, fl):
    fl("disable")
    transcript = corrected(repo, "no, use uv, not pip", start=time.time() - 5)  # the correction is the fourth record
    transcript.time = time.time() - 1
    transcript.person("no, never use yarn")
    assert not Session(repo, transcript).say("no, never use yarn")
    fl("enable")
    fl("scan")
    assert "no, never use yarn" not in quotes() and "no, use uv, not pip" in quotes()
    assert Session(repo).say("never commit to main").notice


def test_checks_hold_while_capture_is_off(repo, fl):
    fl("rule", "add", "Never merge.", "--doc", "README.md", "--deny-command", "git merge", "--mode", "block")
    fl("disable")
    assert "Never merge." in str(Session(repo).tool("PreToolUse", "Bash", command="git merge x"))


def written(repo):
    session = Session(repo)
    (repo / "cart.py").write_text(CODE, encoding="utf-8")
    session.tool("PostToolUse", "Write", file_path=str(repo / "cart.py"), content=CODE)
    return session


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (None, ["deleted cart.py by hand"]),
        ("class Cart:\n    items = []\n", ["rewrote cart.py by hand"]),
        (CODE.replace("    ", "\t").replace(", 2", ",2") + "# in euros\n", []),
    ],
)
def test_a_file_undone_by_hand(repo, content, expected):
    session = written(repo)
    session.fire("Stop")
    if content:
        (repo / "cart.py").write_text(content, encoding="utf-8")
    else:
        (repo / "cart.py").unlink()
    session.say("now add a login page")
    assert quotes() == expected


def test_a_file_that_the_agent_or_a_branch_switch_removed_is_no_undo(repo):
    session = written(repo)
    (repo / "cart.py").unlink()
    session.tool("PostToolUse", "Bash", command="make clean")
    session.fire("Stop")

    git(repo, "switch", "-q", "-c", "work")
    session = written(repo)
    git(repo, "add", "cart.py")
    git(repo, "commit", "-q", "-m", "Add a cart")
    session.fire("Stop")
    git(repo, "switch", "-q", "main")
    session.say("now add a login page")
    assert quotes() == []


def test_the_suggestion_to_wrap_is_repeated_where_it_can_be_seen(repo, home):
    (repo / "draft.txt").touch()
    assert not Session(repo).fire("SessionEnd")
    (home / ".frictionloop" / "wraps.jsonl").touch()
    assert "1 uncommitted file" in Session(repo).fire("SessionEnd").notice
    assert ["fl wrap" in Session(repo).start("clear").notice for _ in range(2)] == [True, False]
