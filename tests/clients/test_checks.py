"""Checks in the real Claude Code client."""

import json

import pytest

from frictionloop.git import git
from tests.clients.harness import claude_code
from tests.live.support import settle
from tests.support import commit


@pytest.fixture
def add(fl, repo):
    commit(repo, {"AGENTS.md": "# Rules\n", "lint.sh": "test -f fixed\n"})
    fl("init", "--host", "claude-code", "--yes")
    yield lambda text, *options: fl.json("rule", "add", text, *options, "--mode", "block")["id"]
    settle()


def commands(*lines):
    return [{"when": "go", "steps": [{"tool": "Bash", "input": {"command": line}} for line in lines]}]


def results(client):
    """What the model was told of each call, by its last request."""
    blocks = [block for message in client.requests()[-1]["messages"] for block in message["content"]]
    return [json.dumps(block) for block in blocks if isinstance(block, dict) and block["type"] == "tool_result"]


def test_a_banned_command_is_refused_and_the_model_learns_why(fl, repo, add):
    rule = add("Never tag by hand.", "--deny-command", "git tag", "--instead", "make release")
    with claude_code(repo, commands("true && git tag v1")) as claude:
        claude.ask("go")
        [told] = results(claude)
    assert f"rule {rule}: Never tag by hand." in told
    assert "Instead: make release" in told
    assert git(repo, "tag") == ""
    assert "blocked once" in fl("rule", "show", rule).stdout


def test_a_commit_waits_until_its_command_has_succeeded(repo, add):
    add("Lint before you commit.", "--require", "sh lint.sh")
    attempt = "git add -A && git commit -m {}".format
    steps = [attempt("unlinted"), "sh lint.sh", attempt("failing"), "touch fixed", "sh lint.sh", attempt("linted")]
    with claude_code(repo, commands(*steps)) as claude:
        claude.ask("go")
        refused = ["has not succeeded" in told for told in results(claude)]
    assert refused == [True, False, True, False, False, False]
    assert git(repo, "log", "-2", "--format=%s").splitlines() == ["linted", "Change files"]


def test_finishing_is_held_back_twice_and_no_more(repo, add):
    add("Lint before finishing.", "--require", "sh lint.sh", "--before", "finish")
    with claude_code(repo, commands("touch new.py")) as claude:
        output = claude.ask("go").stdout
        assert len(claude.requests()) == 4
        assert "Finishing now breaks" in claude.sent()
    assert "without meeting rule" in output
