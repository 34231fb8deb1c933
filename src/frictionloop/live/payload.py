"""Reading a host's payload from standard input."""

import sys
from _json import scanstring

from frictionloop.kernel import hook_json
from frictionloop.kernel.system import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

LIMIT = 16 << 20
_CHUNK = 1 << 16
_KEPT = 1 << 13  # of each end of a long prompt


def read(on_data: "Callable[[], None]") -> "tuple[dict[str, Any], bytearray]":
    """The payload and its bytes. Stops at its end, since a host may keep the pipe open. Raises ValueError."""
    raw, size, prompt = bytearray(), 0, 0
    while chunk := native.read(0, _CHUNK):
        on_data()
        size += len(chunk)
        if size > LIMIT:
            raise ValueError(f"a payload of more than {LIMIT >> 20} MB was skipped")
        raw += chunk
        if size == _CHUNK:
            _widen_pipe()
        if size > _CHUNK and prompt >= 0:
            prompt = _shorten(raw, prompt or _prompt_in(raw))
        if chunk.rstrip().endswith(b"}"):
            try:
                payload = hook_json.loads(raw.decode("utf-8", "replace"))
            except ValueError:
                continue
            if isinstance(payload, dict):
                return payload, raw
    raise ValueError(f"incomplete payload: {size} bytes that are no JSON object")


def _widen_pipe() -> None:
    """Let the host write the rest of a large payload at once, rather than take turns with us."""
    if sys.platform == "linux":
        import fcntl

        try:  # noqa: SIM105 (importing contextlib costs more than the whole hook)
            fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, 1 << 20)
        except OSError:  # it is a file or a socket
            pass


def _prompt_in(raw: bytearray) -> int:
    """Where the text of a field called "prompt" starts, or -1."""
    for opening in (b'"prompt":"', b'"prompt": "'):
        if (at := raw.find(opening)) >= 0:
            return at + len(opening)
    return -1


def _shorten(raw: bytearray, start: int) -> int:
    """Drop the middle of the prompt as it arrives: only its ends are examined, and holding a megabyte costs as much as
    the rest of the hook. Returns `start`, or -1 once the prompt's end has been passed.
    """
    if start < 0 or len(raw) - start < 3 * _KEPT:
        return start
    if raw.find(b'"', start) >= 0:
        text = raw[start : _between_escapes(raw, len(raw))].decode("latin-1")
        if scanstring(text + '"', 0, False)[1] <= len(text):
            return -1
    del raw[_between_escapes(raw, start + _KEPT) : _between_escapes(raw, len(raw) - _KEPT)]
    return start


def _between_escapes(raw: bytearray, at: int) -> int:
    """The nearest place, at or before this one, that is not inside an escape such as \\u00e9."""
    backslash = raw.rfind(b"\\", at - 12, at)
    if backslash < 0:
        return at
    return backslash - (backslash - len(raw[:backslash].rstrip(b"\\"))) % 2  # in a run of them, they go in pairs
