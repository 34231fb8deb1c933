"""A real OpenClaw gateway, whose Telegram channel talks to a stand-in for the Bot API on loopback."""

import contextlib
import json
import os
import queue
import signal
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.clients.harness import Client, mock_model, program
from tests.clients.install import CLIENTS

PEOPLE = {"alice": 1001, "bob": 1002}  # Alice is the owner.
NODE = CLIENTS / "openclaw" / "node"
_BOT = {"id": 42, "is_bot": True, "first_name": "Bot", "username": "test_bot"}
_PATIENCE = 240


class Telegram(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _BotApi)
        self.updates, self.replies, self.polling, self.messages = queue.Queue(), queue.Queue(), threading.Event(), 0

    def message(self, chat, sender, text):
        self.messages += 1
        where = {"id": chat, "type": "private"}
        return {"message_id": self.messages, "date": int(time.time()), "chat": where, "from": sender, "text": text}


class _BotApi(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        method = self.path.rpartition("/")[2]
        result = {"getMe": _BOT, "getWebhookInfo": {"url": ""}, "getUpdates": []}.get(method, True)
        if method == "getUpdates":
            self.server.polling.set()
            with contextlib.suppress(queue.Empty):
                result = [self.server.updates.get(timeout=1)]
        elif method == "sendMessage":
            result = self.server.message(int(body["chat_id"]), _BOT, body["text"])
            self.server.replies.put(body["text"])
        with contextlib.suppress(ConnectionError):  # The gateway drops its long poll when it stops.
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"ok": True, "result": result}).encode())

    do_GET = do_POST


class Gateway:
    def __init__(self, client, telegram):
        self.client, self.telegram = client, telegram
        self.reply, self.requests = "", []

    @contextlib.contextmanager
    def running(self):
        log = Path.home() / "gateway.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [self.client.path, "gateway", "run"],
                env=self.client.environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            deadline = time.monotonic() + _PATIENCE
            while not self.telegram.polling.wait(0.2):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text(encoding="utf-8")
            yield
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def say(self, name, text):
        """Send a direct message and wait for the reply. Returns the system prompt that the model was given for it."""
        seen = len(self.client.model.requests())
        sender = {"id": PEOPLE[name], "is_bot": False, "first_name": name.title(), "username": name}
        message = self.telegram.message(PEOPLE[name], sender, text)
        self.telegram.updates.put({"update_id": message["message_id"], "message": message})
        self.reply = self.telegram.replies.get(timeout=_PATIENCE)
        self.requests = self.client.model.requests()[seen:]
        time.sleep(0.5)  # A message sent before the run has wound down would join it.
        return self.requests[0]["messages"][0]["content"]


@contextlib.contextmanager
def openclaw(script=(), **plugin_settings):
    """Writes ~/.openclaw/openclaw.json. The gateway starts with `running()`."""
    path = program("openclaw", "openclaw")
    with mock_model("openai_chat", script, "--ignore", "^<<<BEGIN_OPENCLAW") as model, Telegram() as telegram:
        threading.Thread(target=telegram.serve_forever, daemon=True).start()
        config = _config(model.url, f"http://127.0.0.1:{telegram.server_port}")
        config["plugins"]["entries"] = {"frictionloop": {"config": plugin_settings}}
        (Path.home() / ".openclaw").mkdir()
        (Path.home() / ".openclaw" / "openclaw.json").write_text(json.dumps(config, indent=2), encoding="utf-8")
        quiet = ("OPENCLAW_NO_AUTO_UPDATE", "OPENCLAW_DISABLE_BONJOUR", "OPENCLAW_NO_RESPAWN", "DO_NOT_TRACK")
        variables = {"PATH": f"{NODE / 'bin'}{os.pathsep}{os.environ['PATH']}", "OPENCLAW_EXEC_SHELL_SNAPSHOT": "0"}
        try:
            yield Gateway(Client(path, model, Path.home(), [], variables | dict.fromkeys(quiet, "1")), telegram)
        finally:
            telegram.shutdown()


def _config(model, telegram):
    with ThreadingHTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as unused:
        port = unused.server_port
    models = [{"id": "mock-model", "name": "Mock", "contextWindow": 200000, "maxTokens": 4096}]
    provider = {"baseUrl": f"{model}/v1", "apiKey": "dummy-key", "api": "openai-completions", "models": models}
    channel = {"enabled": True, "botToken": "42:dummy", "apiRoot": telegram, "streaming": {"mode": "off"}}
    return {
        "update": {"checkOnStart": False},
        "discovery": {"mdns": {"mode": "off"}},
        "logging": {"file": str(Path.home() / "openclaw.log")},
        "gateway": {"mode": "local", "bind": "loopback", "port": port, "auth": {"mode": "token", "token": "dummy"}},
        "agents": {"defaults": {"model": {"primary": "mock/mock-model"}}},
        "models": {"mode": "replace", "catalogRefresh": {"enabled": False}, "providers": {"mock": provider}},
        "commands": {"ownerAllowFrom": [f"telegram:{PEOPLE['alice']}"]},
        "channels": {"telegram": channel | {"dmPolicy": "allowlist", "allowFrom": list(map(str, PEOPLE.values()))}},
        "plugins": {"allow": ["telegram"], "slots": {"memory": "none"}},
    }
