"""Real agent clients against scripted models on loopback, in the test's throwaway home.

with claude_code(repo, [{"when": "go", "steps": [{"tool": "Bash", "input": {"command": "ls"}}]}]) as claude:
    claude.ask("go")
    assert "README.md" in claude.sent()

Each mock's docstring gives the shape of its script.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.clients.install import CLIENTS

MOCKS = Path(__file__).with_name("mocks")


def program(client, name):
    """The path of an installed client. Without it a test is skipped, except in CI."""
    path = CLIENTS / client / "node_modules" / ".bin" / name
    if not path.exists():
        reason = f"{client} is not installed: run `python tests/clients/install.py {client}`"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    return path


class Model:
    """A running mock."""

    def __init__(self, folder):
        self.folder = folder
        self.url = f"http://127.0.0.1:{(folder / 'port').read_text(encoding='utf-8')}"

    def requests(self):
        """The body of each request so far."""
        log = self.folder / "requests.jsonl"
        return [json.loads(line)["body"] for line in log.read_bytes().splitlines()] if log.exists() else []


@contextmanager
def mock_model(name, script=(), *options):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "script.json").write_text(json.dumps(list(script)), encoding="utf-8")
        arguments = ["--script", "script.json", "--log", "requests.jsonl", "--port", "0", "--port-file", "port"]
        server = subprocess.Popen([sys.executable, MOCKS / f"mock_{name}.py", *arguments, *options], cwd=folder)
        try:
            deadline = time.monotonic() + 30
            while not ((folder / "port").exists() and (folder / "port").stat().st_size):
                assert server.poll() is None and time.monotonic() < deadline, "the mock model did not start"
                time.sleep(0.02)
            yield Model(folder)
        finally:
            server.kill()
            server.wait()


class Client:
    """A client, its model, and the arguments that make it take one prompt without a terminal."""

    def __init__(self, path, model, cwd, prompt_arguments, variables):
        self.path, self.model, self.cwd = path, model, cwd
        self._prompt_arguments = prompt_arguments
        self._seen = 0
        temporary = Path.home() / "tmp"
        temporary.mkdir(exist_ok=True)
        # Whatever else a client tries to reach is sent to the mock too, which refuses it.
        proxy = {"HTTPS_PROXY": model.url, "HTTP_PROXY": model.url, "NO_PROXY": "127.0.0.1,localhost"}
        self.variables = {"TMPDIR": str(temporary), "SHELL": "/bin/bash", "TERM": "dumb", **proxy, **variables}

    def environment(self):
        """The test's own, which the `home` fixture has emptied, and what points the client at the mock."""
        return {name: value for name, value in os.environ.items() if name != "CI"} | self.variables

    def run(self, *arguments, code=0):
        self._seen = len(self.model.requests())
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.cwd,
            env=self.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
        assert done.returncode == code, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def ask(self, prompt, *options, code=0):
        """One prompt, in a new conversation unless the options resume one."""
        return self.run(*self._prompt_arguments, prompt, *options, code=code)

    def requests(self):
        """What the model was sent during the last run."""
        return self.model.requests()[self._seen :]

    def sent(self):
        """The same as one text, to search."""
        return json.dumps(self.requests(), ensure_ascii=False)


@contextmanager
def claude_code(cwd, script=()):
    """Prints one JSON object a line, hooks' messages included. Bash, Edit and Write need no approval."""
    path = program("claude-code", "claude")
    arguments = ["--allowedTools=Bash,Edit,Write", "--permission-mode", "manual", "--output-format", "stream-json"]
    quiet = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
    with mock_model("anthropic", script) as model:
        variables = {"ANTHROPIC_API_KEY": "dummy-key", "ANTHROPIC_BASE_URL": model.url, **dict.fromkeys(quiet, "1")}
        yield Client(path, model, cwd, [*arguments, "--verbose", "-p"], variables)


@contextmanager
def codex(cwd, script=()):
    """Writes ~/.codex/config.toml. Hooks run unapproved only with the option --dangerously-bypass-hook-trust."""
    path = program("codex", "codex")
    with mock_model("openai_responses", script) as model:
        config = Path.home() / ".codex" / "config.toml"
        config.parent.mkdir(exist_ok=True)
        config.write_text(_CODEX_CONFIG.format(url=model.url, project=json.dumps(str(cwd))), encoding="utf-8")
        yield Client(path, model, cwd, ["exec"], {"MOCK_API_KEY": "dummy"})


@contextmanager
def gemini(cwd, script=()):
    """Adds to ~/.gemini/settings.json what the client needs to run without an account."""
    path = program("gemini", "gemini")
    folder = Path.home() / ".gemini"
    folder.mkdir(exist_ok=True)
    file = folder / "settings.json"
    present = json.loads(file.read_bytes()) if file.exists() else {}
    file.write_text(json.dumps(_GEMINI_SETTINGS | present, indent=2), encoding="utf-8")
    (folder / "trustedFolders.json").write_text(json.dumps({str(cwd): "TRUST_FOLDER"}), encoding="utf-8")
    with mock_model("gemini", script) as model:
        variables = {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": model.url, "GEMINI_CLI_NO_RELAUNCH": "true"}
        yield Client(path, model, cwd, ["-p"], variables)


_CODEX_CONFIG = """\
model = "gpt-6.2-sol"
model_provider = "mock"
check_for_update_on_startup = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[analytics]
enabled = false

[features]
daemon_auto_start = false
plugins = false
apps = false

[projects.{project}]
trust_level = "trusted"
"""
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "model": {"name": "gemini-2.5-pro"},
}
