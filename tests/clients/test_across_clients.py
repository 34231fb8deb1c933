"""The whole loop through the real Codex, Gemini CLI and Claude Code, set up by `fl init`."""

import json
import subprocess
from contextlib import ExitStack

import pytest

from frictionloop.hosts.codex import installer as codex_installer
from frictionloop.hosts.installer import Site
from frictionloop.live import launcher
from tests.clients.harness import claude_code, codex, gemini
from tests.live.support import settle

UNSANDBOXED = ("-s", "danger-full-access")  # so that only our hook can have stopped a command


def listed_hooks(client):
    """Our hooks as Codex's own server describes them."""
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
        {"id": 2, "method": "hooks/list", "params": {}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([client.path, "app-server"], cwd=client.cwd, env=client.environment(), **pipes) as server:
        server.stdin.write("".join(json.dumps(request) + "\n" for request in requests).encode())
        server.stdin.flush()
        [listing] = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)["result"]["data"]
    assert (listing["warnings"], listing["errors"]) == ([], [])
    return listing["hooks"]


def approve_as_the_person_would(client, home):
    with (home / ".codex" / "config.toml").open("a", encoding="utf-8") as config:
        for hook in listed_hooks(client):
            config.write(f'\n[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{hook["currentHash"]}"\n')


@pytest.fixture
def start(fl, home, repo):
    """Starts a client's mock, and installs our hooks for it."""
    with ExitStack() as running:

        def started(host, script=(), scope="user"):
            client = running.enter_context(
                {"codex": codex, "gemini": gemini, "claude-code": claude_code}[host](repo, script)
            )
            fl("init", "--host", host, "--scope", scope, "--yes")
            if host == "codex":
                approve_as_the_person_would(client, home)
            return client

        yield started
        settle()


def test_a_correction_made_in_one_is_recalled_in_the_others(start, fl):
    in_codex, in_gemini, in_claude = start("codex"), start("gemini"), start("claude-code")

    assert "fl:y" in in_gemini.ask("no, always write US spelling in the changelog, never British").stderr
    in_gemini.ask("fl:y", "--resume", "latest")
    assert in_gemini.requests() == []

    in_codex.ask("no, always install with uv in this project, never with pip")
    in_codex.run("exec", "resume", "--last", "fl:y")
    assert in_codex.requests() == []
    settle()

    for client, words in [
        (in_gemini, ["never with pip"]),
        (in_codex, ["never British"]),
        (in_claude, ["never with pip", "never British"]),
    ]:
        client.ask("pip install requests, then fix the spelling in the changelog")
        assert all(each in client.sent() for each in words), client.path
    settle()
    corrections = [(event["host"], event["quote"][:10]) for event in fl.json("recent")]
    assert sorted(corrections) == [("codex", "no, always"), ("gemini", "no, always")]


SCRIPTS = {
    "codex": [
        {"tool": "exec", "input": 'text(await tools.exec_command({"cmd": "touch banned"}));'},
        {"tool": "exec_command", "args": {"cmd": "mkdir allowed"}},
    ],
    "gemini": [{"tool": "run_shell_command", "args": {"command": each}} for each in ("touch banned", "mkdir allowed")],
    "claude-code": [
        {
            "when": "go",
            "steps": [{"tool": "Bash", "input": {"command": each}} for each in ("touch banned", "mkdir allowed")],
        }
    ],
}


@pytest.mark.parametrize(
    ("host", "scope", "options"),
    [("codex", "project", UNSANDBOXED), ("gemini", "project", ["--yolo"]), ("claude-code", "project", [])],
)
def test_a_blocked_command_does_not_run(start, fl, repo, store, host, scope, options):
    client = start(host, SCRIPTS[host], scope)
    rule = fl.json("rule", "add", "Do not make empty files.", "--deny-command", "touch", "--mode", "block", "--yes")
    client.ask("go", *options)
    assert not (repo / "banned").exists() and (repo / "allowed").exists()
    assert rule["id"] in client.sent()
    opening = json.dumps(next(request for request in client.requests() if request.get("tools") or host == "codex"))
    assert "- Do not make empty files." in opening and "update-context-docs" in opening
    assert "from frictionloop" not in opening  # the rule came through its instruction file, and was not recalled
    settle()
    assert store.column("SELECT outcome FROM actions ORDER BY time") == ["blocked", "ok"]


def test_doctor_agrees_with_codex_about_approval(fl, home, repo):
    site = Site("user", repo, launcher.path())

    def verdicts():
        return {hook["trustStatus"] for hook in listed_hooks(client)}, [
            each.state for each in codex_installer.findings(site)
        ]

    with codex(repo) as client:
        fl("init", "--host", "codex", "--scope", "user", "--yes")
        assert verdicts() == ({"untrusted"}, ["problem"])
        approve_as_the_person_would(client, home)
        fl("init", "--host", "codex", "--scope", "user", "--yes")
        assert verdicts() == ({"trusted"}, ["ok"])
        file = codex_installer.settings_file(site)
        file.write_bytes(file.read_bytes().replace(b'"timeout": 10', b'"timeout": 20', 1))
        assert verdicts() == ({"trusted", "modified"}, ["problem"])


def test_gemini_still_takes_prompts_once_our_program_is_gone(start):
    client = start("gemini")
    launcher.path().unlink()
    client.ask("carry on with the cart")
    assert "carry on with the cart" in client.sent()


def test_init_stops_asking_for_trust_once_codex_has_it(fl, start):
    start("codex")
    assert "trust our hooks" not in fl("init", "--host", "codex", "--scope", "user", "--yes").stdout
