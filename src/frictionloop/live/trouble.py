"""Every failure is logged, without its secrets, and shown to the person once a day at most."""

import os
import time
from contextlib import suppress

from frictionloop import __version__
from frictionloop.errors import FrictionError
from frictionloop.kernel import hook_files
from frictionloop.kernel.hook_call import Call
from frictionloop.kernel.redaction import redact
from frictionloop.kernel.system import data_home

KEPT_DAYS = 7
_left: list[str] = []  # what `leave` could not even write down


def log_folder() -> str:
    return f"{data_home()}/logs"


def log(where: str, message: str, level: str = "WARNING") -> str | None:
    """Returns the log's path, or None if it could not be written."""
    day, moment = time.strftime("%Y-%m-%d %H:%M:%S").split()
    path = f"{log_folder()}/{day}.log"
    entry = f"{day} {moment} {level} {where}: {redact(message)}".replace("\n", "\n    ") + "\n"
    try:
        with open(hook_files.create(path, os.O_WRONLY | os.O_APPEND), "wb") as file:
            file.write(entry.encode("utf-8", "replace"))
    except OSError:
        return None
    rotate()
    return path


def log_error(where: str, error: BaseException) -> str | None:
    import traceback

    frames = "" if isinstance(error, FrictionError) else "".join(traceback.format_tb(error.__traceback__))
    return log(where, f"{_describe(error)}\nfrictionloop {__version__}\n{frames}".strip(), "ERROR")


def report(where: str, error: BaseException, call: Call | None) -> str:
    """Log a hook's failure, and return what to show the person now. Where they would not see it, it waits."""
    leave(f"{where} ({call.host})" if call else where, error)
    return untold(call) if call else ""


def leave(where: str, error: BaseException) -> None:
    """Log a failure, for a later hook to show."""
    log_error(where, error)
    try:
        hook_files.save(hook_files.live_path("untold"), _describe(error))
    except OSError:
        _left.append(_describe(error))


def untold(call: Call) -> str:
    if not call.shows_notices or call.event not in ("start", "prompt"):
        return ""
    path = hook_files.live_path("untold")
    cause = _left[0] if _left else hook_files.load(path)
    hook_files.discard(path)
    if not isinstance(cause, str) or not _is_news(cause, call):
        return ""
    return f"frictionloop has a problem: {cause.rstrip('.')}. Your agent is not affected. Run `fl doctor`."


def last_error(about: str = "") -> str:
    """The first line of the newest entry in the logs that has these words in it."""
    with suppress(OSError):
        for name in sorted(os.listdir(log_folder()), reverse=True):
            lines = hook_files.read(f"{log_folder()}/{name}").decode("utf-8", "replace").splitlines()
            if entries := [line for line in lines if line[:1].isdigit() and about in line]:
                return entries[-1]
    return ""


def rotate() -> None:
    oldest = time.strftime("%Y-%m-%d.log", time.localtime(time.time() - KEPT_DAYS * 86_400))
    with suppress(OSError):
        for name in os.listdir(log_folder()):
            if name <= oldest or hook_files.age(f"{log_folder()}/{name}") > KEPT_DAYS * 86_400:
                hook_files.discard(f"{log_folder()}/{name}")


def _describe(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        # Without the file's name, one full disk is one problem.
        ours = str(error.filename or data_home()).startswith(data_home())
        return f"cannot write in {data_home()} ({error.strerror})" if ours else redact(str(error))
    text = redact(str(error)).partition("\n")[0][:300]
    if type(error).__module__ == "sqlite3":
        return f"the store could not be used ({text})"
    return text if isinstance(error, FrictionError | TimeoutError) else f"{type(error).__name__}: {text}"


def _is_news(cause: str, call: Call) -> bool:
    """Whether it has not been shown today. When the data folder is the trouble, that is noted elsewhere."""
    import tempfile

    today = time.strftime("%F") + data_home()
    try:
        return _claim(hook_files.live_path(f"told/{hook_files.key(today + cause)}"))
    except OSError:
        try:
            return _claim(f"{tempfile.gettempdir()}/frictionloop-{hook_files.key(today)}")
        except OSError:
            return call.event == "start"


def _claim(path: str) -> bool:
    if os.path.lexists(path):
        return False
    with suppress(FileNotFoundError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        return True
    hook_files.touch(path)
    return True
