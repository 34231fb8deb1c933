"""Waking the detached worker, and passing it text that must not touch the disk before it is redacted.

Hooks share one named pipe, so a burst of them needs one worker. A hook writes and then looks for a worker; a worker
gives up its lock and then looks in the pipe. Whichever comes second finds the other, so nothing is left behind.
"""

import sys

from frictionloop.kernel import hook_json, locks
from frictionloop.kernel.hook_files import live_path
from frictionloop.kernel.system import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LOCK = "worker"
PING = "ping"  # the self-test's message, which the worker answers by making `pong()`
_START = "import sys; sys.path[:] = sys.argv[2:]; from frictionloop.live.worker import main; main(int(sys.argv[1]))"


def pong() -> str:
    return live_path("pong")


def send(messages: "list[dict[str, Any]]") -> None:
    lines = "".join([hook_json.dumps(message) + "\n" for message in messages]).encode()
    if sys.platform == "win32" or not _send_shared(lines):
        _send_privately(lines)


if sys.platform != "win32":

    def open_pipe() -> int:
        """What is written stays in the kernel for as long as any process has the pipe open."""
        path = live_path("pipe")
        try:  # noqa: SIM105 (importing contextlib costs more than the whole hook)
            native.mkfifo(path, 0o600)
        except FileExistsError:
            pass
        return native.open(path, native.O_RDWR | native.O_NONBLOCK)

    def _send_shared(lines: bytes) -> bool:
        try:
            pipe = open_pipe()
            if len(lines) > native.fpathconf(pipe, "PC_PIPE_BUF"):  # a longer write could be mixed with another's
                return False
            native.write(pipe, lines)
        except OSError:  # it is full, or this file system has no pipes
            return False
        lock = locks.acquire(LOCK)
        if lock is not None:
            # The worker inherits both: the pipe's contents outlive this process, and no second worker is started.
            native.set_inheritable(lock, True)
            native.set_inheritable(pipe, True)
            nowhere = [(native.POSIX_SPAWN_OPEN, stream, "/dev/null", native.O_RDWR, 0) for stream in (0, 1, 2)]
            native.posix_spawn(sys.executable, _command(lock), native.environ, file_actions=nowhere, setpgroup=0)
            locks.release(lock)
        return True


def _send_privately(lines: bytes) -> None:
    """Start a worker with these on its standard input. It waits its turn before it loads anything heavy."""
    import subprocess

    detached = getattr(subprocess, "DETACHED_PROCESS", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    worker = subprocess.Popen(
        _command(-1),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=detached,
    )
    if worker.stdin:
        with worker.stdin as pipe:
            pipe.write(lines)


def _command(lock: int) -> list[str]:
    return [sys.executable, "-I", "-S", "-c", _START, str(lock), *filter(None, sys.path)]
