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
    if (pipe := post(messages)) is not None:
        wake(pipe)


def post(messages: "list[dict[str, Any]]") -> int | None:
    """Returns the shared pipe if they wait in it. `wake` must then be called before this process ends."""
    lines = "".join([hook_json.dumps(message) + "\n" for message in messages]).encode()
    pipe = None if sys.platform == "win32" else _send_shared(lines)
    if pipe is None:
        _send_privately(lines)
    return pipe


def wake(pipe: int, *, has_answered: bool = False) -> None:
    """Start a worker unless one is running. A fork, unlike a spawn, does not wait for the child to be given a core."""
    if sys.platform == "win32" or (lock := locks.acquire(LOCK)) is None:
        return
    if has_answered:  # or the host would wait for the child to close them
        _close_streams()
    if child := native.fork():
        try:  # noqa: SIM105
            native.setpgid(child, 0)  # the host may end the hook's group before the child has run
        except OSError:  # it has run
            pass
        locks.release(lock)
        return
    try:
        native.setpgid(0, 0)
        _close_streams()
        # The worker inherits both: the pipe's contents outlive the hook, and no second worker is started.
        native.set_inheritable(lock, True)
        native.set_inheritable(pipe, True)
        native.execv(sys.executable, _command(lock))
    except OSError as error:
        from frictionloop.live import trouble

        trouble.leave("worker", error)
    finally:
        native._exit(1)


def _close_streams() -> None:
    nowhere = native.open("/dev/null", native.O_RDWR)
    for stream in (0, 1, 2):
        native.dup2(nowhere, stream)


if sys.platform != "win32":

    def open_pipe() -> int:
        """What is written stays in the kernel for as long as any process has the pipe open."""
        path = live_path("pipe")
        try:  # noqa: SIM105 (importing contextlib costs more than the whole hook)
            native.mkfifo(path, 0o600)
        except FileExistsError:
            pass
        return native.open(path, native.O_RDWR | native.O_NONBLOCK)

    def _send_shared(lines: bytes) -> int | None:
        try:
            pipe = open_pipe()
            if len(lines) > native.fpathconf(pipe, "PC_PIPE_BUF"):  # a longer write could be mixed with another's
                return None
            native.write(pipe, lines)
        except OSError:  # it is full, or this file system has no pipes
            return None
        return pipe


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
