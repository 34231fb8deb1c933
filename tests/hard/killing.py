"""SIGKILL at a seeded point of some work, which runs in a fork so that no time goes on starting Python."""

import os
import random
import shutil
import signal
import sys
import time
import traceback

import pytest

from frictionloop.config import home as data_home

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="the work is run in a fork")
_EFFECTS = {"execute", "executemany", "executescript", "__exit__", "open", "write", "flush", "fsync", "close"}
_EFFECTS |= {"replace", "unlink", "mkdir", "rmdir", "chmod", "utime"}


def kills(work, prepare, count):
    """Prepare, then run the work and kill it, until that many kills have landed. Yields after each.

    Every other kill comes just before some call to the file system or SQLite, so that short gaps between two are
    met. The rest come after a random time, so that some land inside such a call.
    """
    rng = random.Random(count)
    prepare()
    calls = _count_effects(work)
    prepare()
    started = time.monotonic()
    assert not _was_killed(_start(work))
    seconds = time.monotonic() - started
    while count:
        prepare()
        if count % 2:
            child = _start(work, _killer(rng.randrange(calls)))
        else:
            child = _start(work)
            time.sleep(rng.uniform(0, seconds))
            os.kill(child, signal.SIGKILL)
        if _was_killed(child):
            count -= 1
            yield


def restorer(*folders):
    """A function that puts the data folder and these back as they are now."""
    saved = {folder: folder.with_name(f"{folder.name}.saved") for folder in (data_home(), *folders)}
    for folder, copy in saved.items():
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("pipe", "*.sample"))

    def restore():
        for folder, copy in saved.items():
            for entry in folder.iterdir():
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
            shutil.copytree(copy, folder, dirs_exist_ok=True)

    return restore


def _start(work, at_effect=None):
    if child := os.fork():
        return child
    try:
        if at_effect:
            sys.setprofile(lambda _, event, called: event == "c_call" and _is_effect(called) and at_effect())
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def _is_effect(called):
    return called.__name__ in _EFFECTS and not isinstance(getattr(called, "__self__", None), str | bytes)


def _killer(after):
    countdown = iter(range(after))
    return lambda: next(countdown, None) is None and os.kill(os.getpid(), signal.SIGKILL)


def _count_effects(work):
    tally = data_home().with_name("effects")
    with tally.open("wb", buffering=0) as file:
        assert not _was_killed(_start(work, lambda: file.write(b".")))
    return tally.stat().st_size


def _was_killed(child):
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0
