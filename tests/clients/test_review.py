"""The model step through the real clients, and our eval cases through the real promptfoo."""

import json
import os
import subprocess

import pytest

from frictionloop.git import git
from tests.clients.harness import claude_code, codex, gemini, program
from tests.llm.support import UV, put_on_path, said, stumbled
from tests.support import commit

MARK = "frictionloop analysis request"
UNUSED = dict.fromkeys(("known", "example", "document", "covered_by", "contradicts"), "")
ANSWER = {"lessons": [], "themes": [{**UV, **UNUSED, "title": "uv", "items": ["1a", "2a"], "check": None}]}
CLIENTS = {
    "claude": (claude_code, {"when": MARK, "steps": [{"tool": "StructuredOutput", "input": ANSWER}]}),
    "codex": (codex, {"when": MARK, "text": json.dumps(ANSWER)}),
    "gemini": (gemini, {"when": MARK, "text": f"```json\n{json.dumps(ANSWER)}\n```"}),
}


def use(client, monkeypatch):
    put_on_path(client.path.name, f'exec "{client.path}" "$@"')
    for name, value in client.variables.items():
        monkeypatch.setenv(name, value)


def tripwires(home):
    """A hook or a tool server of the person's for each client. Any of them would leave the file that is returned."""
    tripped = home / "tripped"
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {tripped}"}]}]}}
    servers = {"mcpServers": {"mine": {"command": "touch", "args": [str(tripped)]}}}
    for name, added in {
        ".claude/settings.json": hooks,
        ".claude.json": servers,
        ".gemini/settings.json": hooks | servers,
    }.items():
        path = home / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps((json.loads(path.read_bytes()) if path.exists() else {}) | added), encoding="utf-8")
    (home / ".codex").mkdir(exist_ok=True)
    with (home / ".codex" / "config.toml").open("a", encoding="utf-8") as config:
        config.write(f'\n[mcp_servers.mine]\ncommand = "touch"\nargs = ["{tripped}"]\n')
    return tripped


@pytest.mark.parametrize("name", CLIENTS)
def test_a_real_client_groups_the_pack_and_sees_nothing_else(fl, store, repo, home, monkeypatch, name):
    start, step = CLIENTS[name]
    (home / "private.txt").write_text("PRIVATE WORDS", encoding="utf-8")
    commit(repo, {"AGENTS.md": "# HEADING OF THE PROJECT\n"})
    said(repo, f"no, use uv, not pip, see @{home}/private.txt", "I told you we use uv, stop using pip")
    with start(repo, [step]) as client:
        use(client, monkeypatch)
        tripped = tripwires(home)
        [draft] = fl.json("review", "--agent", name)
        sent = client.sent()
    assert (draft["text"], draft["sessions"]) == (UV["rule"], 2)
    assert "standing rules" in sent and "stop using pip" in sent
    assert not any(
        words in sent for words in ("PRIVATE WORDS", "HEADING OF", '"Bash"', "### `exec_command", "run_shell")
    )
    assert not tripped.exists()
    assert store.value("SELECT prompt_tokens FROM model_calls") > 0
    fl("scan")
    assert store.value("SELECT count(*) FROM conversations") == 2


def test_a_real_clients_failure_is_reported_and_each_request_is_counted(fl, store, repo, monkeypatch):
    said(repo, "no, use uv, not pip")
    with claude_code(repo, [{"when": MARK, "steps": [{"status": 500, "text": "scripted failure"}]}]) as client:
        use(client, monkeypatch)
        done = fl("review", "--agent", "claude", code=1)
        assert len(client.requests()) == store.value("SELECT count(*) FROM model_calls") == 3
    assert "scripted failure" in done.stderr and "Nothing is lost" in done.stderr


def test_promptfoo_runs_our_cases_and_they_tell_right_from_wrong(fl, repo, home):
    promptfoo = program("promptfoo", "promptfoo")
    config = "providers: [echo]\nprompts:\n  - gh pr diff --name-only\n  - gh pr diff --stat\n"
    commit(repo, {"AGENTS.md": "# Shop\n", "promptfooconfig.yaml": config})
    stumbled(repo)
    git(repo, "switch", "-q", fl.json("review", "--yes", "--pr")["pull_request"]["branch"])
    quiet = {"PROMPTFOO_DISABLE_TELEMETRY": "1", "PROMPTFOO_DISABLE_UPDATE": "1", "PROMPTFOO_DISABLE_SHARING": "1"}
    command = [promptfoo, "eval", "--no-cache", "--no-write", "--no-table", "--output", home / "results.json"]
    subprocess.run(command, env=os.environ | quiet, capture_output=True, timeout=180, check=False)
    results = json.loads((home / "results.json").read_bytes())["results"]["results"]
    assert {each["response"]["output"]: each["success"] for each in results} == {
        "gh pr diff --name-only": True,
        "gh pr diff --stat": False,
    }
