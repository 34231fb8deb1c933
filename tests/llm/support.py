"""A stub agent on PATH, a scripted server on loopback, and a little history for them to look at."""

import json
import os
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from frictionloop.config import save_setting
from tests.support import Transcript

UV = {"rule": "Install packages with `uv`, not `pip`.", "type": "correction", "severity": "low"}


def put_on_path(name, command):
    """A program in the test's own folder at the front of PATH."""
    path = Path(os.environ["PATH"].split(os.pathsep)[0], name)
    path.write_text(f"#!/bin/sh\n{command}\n", encoding="utf-8")
    path.chmod(0o755)
    return path


class StubAgent:
    """`themes` maps words to the fields of the theme that holds every item with those words."""

    def __init__(self, **plan):
        put_on_path("claude", f'exec "{sys.executable}" -I -S "{Path(__file__).with_name("stub_agent.py")}" "$@"')
        self.will(**plan)

    def will(self, **plan):
        (Path.home() / "stub.json").write_text(json.dumps(plan), encoding="utf-8")

    @property
    def calls(self):
        log = Path.home() / "stub-calls.jsonl"
        return [json.loads(line) for line in log.read_bytes().splitlines()] if log.exists() else []

    @property
    def prompts(self):
        return [call["prompt"] for call in self.calls]


def configure(**settings):
    for key, value in settings.items():
        save_setting("llm", key, value)


def said(repo, *messages):
    """Each message as a correction in a conversation of its own."""
    for message in messages:
        conversation = Transcript(repo).person("Add the requests library").shell("pip install requests")
        conversation.agent("Installed it.").person(message).agent("You're right, I'll redo it.")


def stumbled(repo, wrong="gh pr diff --stat", right="gh pr diff --name-only", times=3):
    for _ in range(times):
        Transcript(repo).person("Look at the change").shell(wrong, error=f"unknown flag: {wrong.split()[-1]}").shell(
            right
        )


def completion(content):
    return 200, {"choices": [{"message": {"content": content}}], "usage": {"prompt_tokens": 11, "completion_tokens": 5}}


@contextmanager
def chat_server(*replies):
    """Answers with each (status, body) in turn, and the last for ever. Yields its address and the requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append({"path": self.path, "key": self.headers["Authorization"], **body})
            status, reply = replies[min(len(requests), len(replies)) - 1]
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
