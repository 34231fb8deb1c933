"""No command, hook or worker opens a connection unless the person asked. strace sees child processes too."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import click
import pytest

from frictionloop.cli.main import fl
from frictionloop.git import git
from frictionloop.live import launcher
from tests.hard.targets import run
from tests.live.support import Session
from tests.llm.support import chat_server, completion, configure, said, stumbled
from tests.support import commit

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")

QUIET = """
    --all-projects; init --yes --host claude-code; doctor; scan; recent; pattern; pending; confirm --all-yes; status
    digest --html; ack; share-stats; detect; lint; check; review --pack; review --json; review --no-model --dry-run
    rule list; rule show {rule}; rule test {rule}; rule mode {rule} block; rule pause {rule}; rule retire {rule} --yes
    rule add Cents. --yes; team status; team push --dry-run; tone list; tone explain; tone incidents; tone lift x
    tone reset --yes; wrap; wrap commit; wrap decide a
    plant --source a --command b --phase fire; log; run start a .; run end x; evolve
    export all.json; import all.json; disable; enable; completion bash; forget --all --yes; uninstall
"""
ASKING = ["team pull", "team withdraw", "team push --yes", "wrap push"]


def connections(script, home):
    """The internet addresses that a shell script and all that it starts connect or send to."""
    trace = home / "trace"
    watch = ["strace", "-f", "-qq", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", trace]
    function = f'fl() {{ {shlex.quote(sys.executable)} -m frictionloop "$@"; }}\n'
    done = subprocess.run([*watch, "sh", "-c", function + script], input="", capture_output=True, encoding="utf-8")
    assert "Usage:" not in done.stderr and "a bug of ours" not in done.stderr, done.stderr
    return re.findall(r"AF_INET6?, .*?}", trace.read_text(encoding="utf-8"))


def names(group):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield from (f"{name} {each}" for each in names(command)) if isinstance(command, click.Group) else [name]


@pytest.fixture
def server(repo):
    """A model and a git remote that are set up, so that a command could reach them. Both are on loopback."""
    with chat_server(completion('{"lessons": [], "themes": []}')) as (address, _):
        commit(repo, {"AGENTS.md": "# Shop\n"})
        git(repo, "remote", "add", "origin", f"{address}/shop.git")
        said(repo, *["no, never use pip here, always use uv"] * 3)
        stumbled(repo)
        yield address


def test_nothing_connects_by_itself(home, repo, server):
    rule = json.loads(run("rule", "add", "Use uv.", "--deny-command", "pip install", "--json"))["id"]
    commands = [each.strip().format(rule=rule) for each in re.split("[;\n]", QUIET.strip())]
    assert [name for name in names(fl) if not any(each.startswith(name) for each in commands + ASKING)] == ["web"]
    session, hook = Session(repo), shlex.quote(str(launcher.install()))
    payloads = [
        session.payload("SessionStart"),
        session.payload("UserPromptSubmit", prompt="remember: never use pip"),
        session.payload("PreToolUse", tool_name="Bash", tool_input={"command": "pip install x"}),
        session.payload("Stop"),
        session.payload("SessionEnd"),
    ]
    script = [f"echo {shlex.quote(json.dumps(each))} | {hook} claude-code" for each in payloads]
    script += [f"fl {command}" for command in commands]
    web = shlex.join([sys.executable, "-m", "frictionloop", "web", "--no-open"])
    script += [f"{web} > web.out & while kill -0 $! && ! grep -q http web.out; do sleep 0.1; done; kill $!"]
    assert connections("\n".join(script), home) == []
    assert "http://" in (repo / "web.out").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["review", "team pull"])
def test_a_connection_that_was_asked_for_is_seen(home, server, command):
    configure(provider="local", base_url=server, draft_model="any")
    seen = connections(f"fl scan; fl {command}", home)
    assert seen
    assert all('"127.0.0.1"' in address for address in seen)
