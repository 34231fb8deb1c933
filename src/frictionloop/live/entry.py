"""One run of the hook, from payload to reply. It always exits 0, and always by its own deadline."""

import _thread
import sys
import time

from frictionloop.hosts import OWN_CALL_VARIABLE, part
from frictionloop.kernel import hook_files, hook_json
from frictionloop.kernel.hook_call import Answer, Call
from frictionloop.kernel.system import environment, native
from frictionloop.live import dispatch, payload

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, NoReturn

    from frictionloop.hosts.codec import Codec

PAYLOAD_SECONDS = 2  # of silence
ANSWER_SECONDS = 7
SELF_TEST = "self-test"  # the route that `fl doctor` uses: it must not pass for the agent firing
_SAME_EVENT_SECONDS = 10
_PADDING = "\ufeff \r\n".encode()
_NEVER = float("inf")


def run(arguments: "Sequence[str]", launcher_is_stale: "Callable[[], bool]") -> "NoReturn":
    """The arguments are the host and, for a hook that may also be installed another way, the route that it came by."""
    host, route = (*arguments, "", "")[:2]
    if environment(OWN_CALL_VARIABLE) or not (codec := part(host, "codec")):
        native._exit(0)
    exchange = _Exchange(host, codec)
    _thread.start_new_thread(exchange.keep_time, ())
    reply = None
    try:
        reply = exchange.answer(route)
        if launcher_is_stale():
            from frictionloop.live import launcher

            launcher.install()
    except BaseException as error:
        from frictionloop.live import trouble

        notice = trouble.report("hook", error, exchange.call)
        reply = reply or exchange.excuse(notice)
    exchange.finish(reply)


def repair_and_run(arguments: "Sequence[str]") -> "NoReturn":
    """`fl hook`: the way in when the launcher is missing or cannot start."""
    run(arguments, lambda: True)


class _Exchange:
    call: "Call | None" = None
    posted: int | None = None

    def __init__(self, host: str, codec: "Codec") -> None:
        self.host, self.codec = host, codec
        self.payload: dict[str, Any] = {}
        self._wait_for_more()
        self._finishing = _thread.allocate_lock()

    def answer(self, route: str) -> "dict[str, Any] | None":
        try:
            self.payload, raw = payload.read(self._wait_for_more)
        except ValueError as error:
            self._log(str(error))
            return None
        self.silence_ends = _NEVER
        self.call = call = self.codec.decode(self.payload)
        if not call:
            return None
        if route == SELF_TEST:
            call.shows_notices = False
            return {SELF_TEST: "passed" if dispatch.self_test(call) else "failed"}
        try:
            if not _is_first(raw, f"{self.host} {route}"):
                return None
            hook_files.touch(hook_files.live_path(f"fired/{call.host}"))
        except OSError:
            pass  # guards can still answer, and whatever cannot be saved is reported then
        answer = dispatch.respond(call)
        self.posted = answer.posted
        return self._encode(call, answer)

    def excuse(self, notice: str) -> "dict[str, Any] | None":
        if not (self.call and notice):
            return None
        answer = Answer()
        answer.notice = notice
        return self._encode(self.call, answer)

    def finish(self, reply: "dict[str, Any] | None") -> "NoReturn":
        if not self._finishing.acquire(timeout=1):  # the other thread has answered, and is stuck since
            native._exit(0)
        try:
            if reply is None:
                reply = self.codec.silence(self.payload)
            if reply is not None:
                sys.stdout.buffer.write(hook_json.dumps(reply).encode() + b"\n")
                sys.stdout.buffer.flush()
        finally:
            self._leave()

    def _leave(self) -> "NoReturn":
        try:
            if self.posted is not None:
                from frictionloop.live import handoff

                handoff.wake(self.posted, has_answered=True)
        except OSError as error:
            from frictionloop.live import trouble

            trouble.leave("worker", error)
        finally:
            native._exit(0)  # an orderly shutdown would take longer than the work did

    def keep_time(self) -> None:
        """Runs beside the hook, which may be stuck on a pipe, a lock or a disk."""
        deadline = time.monotonic() + ANSWER_SECONDS
        while (left := min(deadline, self.silence_ends) - time.monotonic()) > 0:
            time.sleep(left)
        whole = self.silence_ends == _NEVER
        reply = None
        try:
            from frictionloop.live import handoff, trouble

            if whole:
                late = TimeoutError(f"no answer was ready in {ANSWER_SECONDS} s")
                reply = self.excuse(trouble.report("deadline", late, self.call))
                if self.call:
                    handoff.send([{"feature": "refresh", "checkout": self.call.folder}])
            else:
                self._log("incomplete payload: the rest did not come in time")
        finally:
            self.finish(reply)

    def _wait_for_more(self) -> None:
        self.silence_ends = time.monotonic() + PAYLOAD_SECONDS

    def _encode(self, call: Call, answer: Answer) -> "dict[str, Any] | None":
        codec: Codec = self.codec if call.host == self.host else part(call.host, "codec")
        return codec.encode(call, answer)

    def _log(self, message: str) -> None:
        from frictionloop.live import trouble

        trouble.log(f"hook ({self.host})", message)


def _is_first(raw: bytearray, route: str) -> bool:
    """Whether this copy of an event is the one to answer, when several routes deliver it.

    One route may send the same payload again and again: those are separate events.
    """
    ends = bytes(raw[:2000].strip(_PADDING)[:1000] + raw[-2000:].strip(_PADDING)[-1000:])
    claim = hook_files.live_path(f"claims/{hook_files.key(ends)}")
    try:
        won = hook_files.create(claim, native.O_WRONLY | native.O_EXCL)
    except FileExistsError:
        if hook_files.age(claim) < _SAME_EVENT_SECONDS:
            return hook_files.read(claim) == route.encode()
        won = hook_files.create(claim, native.O_WRONLY | native.O_TRUNC)
    native.write(won, route.encode())
    native.close(won)
    return True
