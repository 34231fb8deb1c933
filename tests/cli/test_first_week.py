"""The mistakes that a new user makes, and what each is told."""

import json
import subprocess

import pytest

from tests.support import Transcript, commit, init_repository


@pytest.mark.parametrize(("typed", "meant"), [("reveiw", "review"), ("rules", "rule"), ("help", "--help")])
def test_a_mistyped_command_gets_a_suggestion(fl, typed, meant):
    assert f"Did you mean `fl {meant}`?" in fl(typed, code=2).stderr


def test_an_option_before_the_command_is_not_ignored(fl):
    assert "`fl recent --json`" in fl("--json", "recent", code=2).stderr


def test_the_report_suggests_only_what_is_left_to_do(fl, repo):
    commit(repo, {"CLAUDE.md": "# Shop\n"})
    for _ in range(2):
        Transcript(repo).person("go").shell("gh pr diff --stat", "unknown flag: --stat").shell("gh pr diff --name-only")
    before = fl().stdout.splitlines()[-1]
    assert "fl review" in before and "fl init" in before
    fl("init", "-y")
    fl("review", "-y")
    after = fl().stdout.splitlines()[-1]
    assert "fl rule list" in after and "fl digest" in after


def test_calls_that_are_numbered_afresh_count_in_each_conversation_and_once_in_a_fork(fl, repo):
    for start in (1.6e9, 1.7e9):
        talk = Transcript(repo, start=start).person("go")
        for command, error in (("gh pr diff --stat", "Exit code 1\nunknown flag: --stat"), ("gh pr diff", "")):
            talk.record(
                "assistant", [{"type": "tool_use", "id": "call_0", "name": "Bash", "input": {"command": command}}]
            )
            result = {"type": "tool_result", "tool_use_id": "call_0", "content": error, "is_error": bool(error)}
            talk.record("user", [result])
    fork = Transcript(repo)
    fork.path.write_bytes(talk.path.read_bytes().replace(talk.session.encode(), fork.session.encode()))
    assert [(theme["sessions"], theme["fix"]) for theme in fl.json()] == [(2, "gh pr diff")]


def test_init_in_the_home_folder_sets_up_every_project(fl, home):
    assert "all of your projects" in fl("init", "-y").stdout.splitlines()[0]
    assert (home / ".claude" / "settings.json").exists() and not (home / ".claude" / "settings.local.json").exists()


def test_init_says_when_the_folder_or_the_agent_looks_wrong(fl, home):
    (home / "Downloads").mkdir()
    said = fl("init", cwd=home / "Downloads", code=1).stdout
    assert "not a git repository" in said and "not found on this machine" in said


def test_init_says_when_personal_hooks_could_be_committed(fl, repo):
    said = fl("init", "-y", "--host", "gemini", "--host", "claude-code").stdout
    assert "Do not commit .gemini/settings.json" in said and said.count("Do not commit") == 1


def test_init_says_what_keeps_the_hooks_from_running(fl, repo):
    commit(repo, {".claude/settings.json": '{"disableAllHooks": true}'})
    assert "Remove `disableAllHooks`" in fl("init", "-y").stdout


def test_init_asks_for_a_restart_only_after_a_change(fl, repo):
    assert ["Restart" in fl("init", "-y", "--host", "openclaw").stdout for _ in range(2)] == [True, False]


def test_uninstall_finds_the_hooks_in_other_projects(fl, home, repo):
    other, shared = init_repository(home / "my blog"), init_repository(home / "ours")
    for folder in (repo, other):
        fl("init", "-y", cwd=folder)
    fl("init", "-y", "--team", "--host", "gemini", cwd=shared)
    assert f"Hooks remain in {other}." in fl("uninstall").stdout
    assert "remain" not in fl("uninstall", "--all-projects", cwd=home).stdout
    assert not (other / ".claude").exists() and (shared / ".gemini" / "settings.json").exists()


def test_a_file_where_the_data_folder_should_be_is_reported_at_a_prompt(fl, home, repo):
    fl("init", "-y")
    hooks = json.loads((repo / ".claude" / "settings.local.json").read_bytes())["hooks"]
    command = ["bash", "-c", hooks["UserPromptSubmit"][0]["hooks"][0]["command"]]
    (home / ".frictionloop").rename(home / "moved")
    assert subprocess.run(command, input=b"{}", capture_output=True, check=True).stdout == b""
    (home / ".frictionloop").touch()
    assert b"fl doctor" in subprocess.run(command, input=b"{}", capture_output=True, check=True).stdout


def test_doctor_explains_a_store_that_opens_but_cannot_be_queried(fl, store, repo):
    fl("init", "-y")
    with store.transaction():
        store.rows("DROP TABLE rules")
    assert "`fl doctor` says what to do" in fl("rule", "list", code=1).stderr
    found = {each["check"]: each for each in fl.json("doctor", code=1)}
    assert "to another folder" in found["store"]["remedy"] and found["able to start"]["state"] == "ok"


def test_the_digest_reads_the_week_first(fl, repo):
    Transcript(repo).person("install it").shell("pip install x").person("no, use uv, not pip")
    assert "1 conversation" in fl("digest").stdout


def test_a_gemini_chat_with_no_hash_is_named_by_its_folder(fl, home):
    (chats := home / ".gemini" / "tmp" / "shop" / "chats").mkdir(parents=True)
    chat = {"sessionId": "a", "messages": [{"id": "1", "type": "user", "content": "no, use uv, not pip"}]}
    (chats / "session-a.json").write_text(json.dumps(chat), encoding="utf-8")
    fl("scan")
    assert [event["project"] for event in fl.json("recent", "--days", "99999")] == ["gemini-shop"]
