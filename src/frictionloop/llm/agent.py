"""Ask the person's own agent client, run on its own in an empty folder."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys

import msgspec

from frictionloop.config import Llm, home
from frictionloop.files import write_atomically
from frictionloop.hosts import OWN_CALL_VARIABLE, TITLES
from frictionloop.hosts.headless import Answer, CallFailed, Headless, Question

PACK_BYTES = 100_000


class Agent:
    def __init__(self, host: str, client: Headless, settings: Llm) -> None:
        self.host = host
        self.name = client.PROGRAM
        self.destination = f"{TITLES[host]}, on your own login"
        self.pack_bytes = settings.pack_bytes or PACK_BYTES
        self._client = client
        self._settings = settings

    def ask(self, question: Question) -> Answer:
        done = self._run(question)
        try:
            answer = self._client.answer(done.stdout)
        except msgspec.DecodeError:
            answer = None
        if answer is None or done.returncode:
            said = (done.stderr.strip() or done.stdout.strip() or "it printed nothing")[-2000:]
            raise CallFailed(f"exit {done.returncode}: {' '.join(said.splitlines()[-8:])}")
        return answer

    def _run(self, question: Question) -> subprocess.CompletedProcess[str]:
        program = shutil.which(self.name)
        if not program:
            raise CallFailed(f"`{self.name}` is not on PATH", lasting=True)
        model = self._settings.draft_model if question.purpose == "draft" else self._settings.classify_model
        # Always the same folder, because clients keep a record of each one that they have run in.
        folder = home() / "model-calls" / self.name
        invocation = self._client.invocation(question, model, folder)
        for name, text in invocation.files.items():
            write_atomically(folder / name, text.encode())
        limit = self._settings.timeout_seconds
        with subprocess.Popen(
            [os.path.abspath(program), *invocation.arguments],
            cwd=folder,
            env={**os.environ, **invocation.environment, "PWD": str(folder), OWN_CALL_VARIABLE: "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        ) as process:
            try:
                output, errors = process.communicate(question.text, timeout=limit)
            except subprocess.TimeoutExpired as error:
                _end(process)
                raise CallFailed(f"no answer in {limit:g} s ([llm] timeout_seconds)", lasting=True) from error
            except BaseException:
                _end(process)
                raise
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def _end(process: subprocess.Popen[str]) -> None:
    """End the client and its children: most clients are a launcher in front of the real program."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
