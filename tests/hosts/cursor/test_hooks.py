"""Cursor cannot run here, so these tests show agreement with its documentation, not with Cursor."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from frictionloop.hosts.cursor import codec, installer, instructions, journal
from frictionloop.hosts.installer import Site
from frictionloop.live import launcher
from frictionloop.scan import scan
from tests.hosts.scenarios import payload, run_hook, sample, write_lines
from tests.live.support import send, settle

CORRECTION = "no, always use uv in this project, never pip"


@pytest.fixture
def hook(repo):
    """Sends one of the samples, as an event of one turn in the repository."""
    turn = {"conversation_id": "one", "generation_id": "first", "workspace_roots": [str(repo)], "transcript_path": None}
    yield lambda name, **fields: send("cursor", sample("cursor", name) | turn | fields)
    settle()


def transcript(home, *commands, prompt="show the diff"):
    calls = [{"type": "tool_use", "name": "Shell", "input": {"command": command}} for command in commands]
    rows = [
        {"role": "user", "message": {"content": f"<user_query>{prompt}</user_query>"}},
        {"role": "assistant", "message": {"content": calls}},
    ]
    write_lines(home / ".cursor" / "projects" / "gone" / "agent-transcripts" / "one" / "one.jsonl", rows)


def test_a_stumble_is_put_together_from_hooks_and_the_transcript(hook, fl, home, repo, store):
    wrong, right = "gh pr diff --stat", "gh pr diff --name-only"
    hook("beforeSubmitPrompt", prompt="show the diff")
    printed = "unknown flag: --stat (postgres://demo:fakepw@db.invalid/x)"
    hook("beforeShellExecution", hook_event_name="afterShellExecution", command=wrong, output=printed)
    hook("postToolUseFailure.error", tool_input={"command": wrong})
    hook("postToolUseFailure.hook-denied")
    hook("postToolUse.shell", tool_input={"command": right})
    transcript(home, wrong, "git push --force", right)
    scan(store)
    assert store.column("SELECT outcome FROM actions ORDER BY time") == ["failed", "blocked", "ok"]
    [(project, signature, fix)] = store.rows("SELECT project, signature, fix FROM events")
    assert (project, signature, fix) == (str(repo), wrong, right)
    kept = json.dumps(journal.notes("one"))
    assert not [private for private in ("fakepw", "dev@example.com", "show the diff", "gh pr") if private in kept]
    fl("forget", "--project", repo, "--yes")
    assert journal.notes("one") == []


def test_a_correction_seen_by_the_hook_and_then_in_the_transcript_is_one_event(hook, home, store):
    hook("beforeSubmitPrompt", prompt=CORRECTION)
    assert "never pip" in hook("beforeSubmitPrompt", prompt="fl:y", generation_id="second")["user_message"]
    transcript(home, prompt=CORRECTION)
    hook("stop.completed")
    settle()
    scan(store)
    assert store.rows("SELECT host, origin, verdict FROM events") == [("cursor", "transcript", "yes")]


def test_nothing_is_noted_after_an_opt_out(hook, monkeypatch):
    monkeypatch.setenv("FRICTION_CAPTURE", "0")
    hook("postToolUseFailure.error")
    assert journal.notes("one") == []


def test_a_prompt_that_also_reaches_claude_codes_hook_is_one_event(repo, store):
    launcher.install()
    for turns in (1, 2):
        message = payload("cursor", "prompt", CORRECTION, repo)
        with ThreadPoolExecutor() as pool:
            list(pool.map(send, ["cursor", "claude-code"], [message] * 2))
        settle()
        assert store.column("SELECT host FROM events") == ["cursor"] * turns


def test_a_warning_comes_once_the_command_has_run(hook, fl):
    fl("rule", "add", "Use make check.", "--doc", "AGENTS.md", "--deny-command", "sh check.sh", "--mode", "warn")
    assert hook("preToolUse.shell") == {}
    assert "Use make check" in hook("postToolUseFailure.error")["additional_context"]


@pytest.mark.parametrize("scope", ["user", "project-shared"])
def test_without_frictionloop_the_reply_is_still_json(repo, scope, monkeypatch):
    site = Site(scope, repo, launcher.path())
    installer.install(site)
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    assert run_hook(installer.installed(site)[0], {}) == {}
    assert json.loads(installer.settings_file(site).read_bytes())["version"] == 1


@pytest.mark.parametrize(
    ("roots", "folder"),
    [(["/srv/api", "/home/dev/project"], "/home/dev/project"), (["/c:/Users/dev"], "C:\\Users\\dev"), ([], "/srv/env")],
)
def test_the_folder_is_the_workspace_root_that_holds_the_file(monkeypatch, roots, folder):
    monkeypatch.setenv("CURSOR_PROJECT_DIR", "/srv/env")
    assert codec.decode(sample("cursor", "preToolUse.write") | {"workspace_roots": roots}).folder == folder


def test_only_mdc_rules_are_loaded(repo):
    rules = repo / ".cursor" / "rules"
    rules.mkdir(parents=True)
    (rules / "all.mdc").write_bytes(b"\xef\xbb\xbf---\r\nalwaysApply: true\r\n---\r\n- Use uv.")
    (rules / "web.mdc").write_bytes(b"---\nglobs: *.ts\n---\nalwaysApply: true\n")
    (rules / "plain.md").write_bytes(b"- Use uv.\n")
    assert [(file.path.name, file.always) for file in instructions.loaded(repo)] == [
        ("all.mdc", True),
        ("web.mdc", False),
    ]
    assert [file.path for file in instructions.unread(repo)] == [Path(rules, "plain.md")]
