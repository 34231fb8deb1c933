"""The detached process behind the hooks. One runs at a time, and it goes on until nothing waits.

It imports little until it has its turn, since several may be started together.
"""

import os
import sys
from contextlib import suppress
from functools import partial
from typing import Any

from frictionloop.kernel import hook_files, hook_json, locks
from frictionloop.kernel.redaction import redact
from frictionloop.kernel.system import data_home
from frictionloop.live import handoff, snapshot, spool, trouble

_TURN_SECONDS = 600


def main(inherited_lock: int) -> None:
    try:
        os.environ["FRICTIONLOOP_HOME"] = os.path.abspath(data_home())
        os.chdir(data_home())  # so that it never keeps a project's folder in use
        if inherited_lock >= 0:
            _leave_the_terminal()
            os.set_inheritable(inherited_lock, False)
            worked = _serve(inherited_lock, [])
        else:
            messages = _decoded(sys.stdin.buffer.read())
            worked = _serve(locks.acquire(handoff.LOCK, _TURN_SECONDS), messages)
        if worked:
            from frictionloop.live import upkeep

            upkeep.chores_if_due()
    except Exception as error:
        trouble.leave("worker", error)


def settle(seconds: float = 10) -> None:
    """Return once the store has what hooks have seen, so that a command shows it and a scan honours opt-outs."""
    if spool.waiting() or os.path.exists(hook_files.live_path(f"{handoff.LOCK}.lock")):
        with suppress(OSError):  # the command itself will say what is wrong with the data folder
            _serve(locks.acquire(handoff.LOCK, seconds), [])


def _leave_the_terminal() -> None:
    """The hook made us the leader of a process group, and a leader cannot start a session."""
    if sys.platform != "win32":
        if os.fork():
            os._exit(0)
        os.setsid()


def _serve(lock: int | None, messages: list[dict[str, Any]]) -> bool:
    """Takes over the lock, releases it, and says whether there was any work."""
    inbox, worked = _Inbox(messages), False
    while lock is not None:
        try:
            while inbox.has_news():
                from frictionloop.live import intake

                worked = True
                awaited = hook_files.stamp(snapshot.awaited())
                intake.take_in(*inbox.empty(), recall_is_ready=partial(_announce, awaited))
            _announce(hook_files.stamp(snapshot.awaited()), unless=inbox)
        finally:
            locks.release(lock)
        # A hook may have written just now, and left it to us because we had the lock.
        lock = locks.acquire(handoff.LOCK, _TURN_SECONDS) if inbox.has_news() else None
    return worked


def _announce(awaited: tuple[int, int], unless: "_Inbox | None" = None) -> None:
    """Let waiting hooks go on, if nothing has come since."""
    if not (unless and unless.has_news()) and hook_files.stamp(snapshot.awaited()) == awaited:
        hook_files.discard(snapshot.awaited())


class _Inbox:
    def __init__(self, messages: list[dict[str, Any]]) -> None:
        self._messages: list[dict[str, Any]] = []
        self._tried: set[str] = set()
        self._set_aside = spool.waiting(spool.SET_ASIDE)
        self._pipe = None
        self._receive(messages)
        if sys.platform != "win32" and os.path.exists(hook_files.live_path("pipe")):
            self._pipe = open(handoff.open_pipe(), "rb", buffering=0)  # noqa: SIM115 (closed with the inbox)

    def __del__(self) -> None:
        if self._pipe:
            self._pipe.close()

    def has_news(self) -> bool:
        if self._pipe:
            self._receive(_decoded(self._pipe.readall() or b""))
        return bool(self._messages or {*spool.waiting(), *self._set_aside} - self._tried)

    def empty(self) -> tuple[list[dict[str, Any]], list[str]]:
        """Messages, and the spool's files. Each file is offered once, so one that fails waits for the next worker."""
        files = [path for path in spool.waiting() if path not in self._tried]
        self._tried.update(files, self._set_aside)
        self.has_news()
        messages, self._messages = self._messages, []
        return messages, files

    def _receive(self, messages: list[dict[str, Any]]) -> None:
        """A correction goes to disk at once, redacted, so that it outlives a kill or a store that is out of reach."""
        self._messages += [each for each in messages if each["feature"] != "correction"]
        if corrections := [each for each in messages if each["feature"] == "correction"]:
            spool.add([{**each, "quote": redact(each["quote"])} for each in corrections], spool.SET_ASIDE)
            self._set_aside = spool.waiting(spool.SET_ASIDE)


def _decoded(lines: bytes) -> list[dict[str, Any]]:
    messages = [hook_json.loads(line.decode()) for line in lines.splitlines()]
    work = [message for message in messages if message["feature"] != handoff.PING]
    if len(work) < len(messages):
        hook_files.touch(handoff.pong())
    return work
