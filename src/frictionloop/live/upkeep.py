"""The worker's occasional work, and clearing out what has had its day."""

import os
import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from frictionloop.kernel import hook_files, locks
from frictionloop.live import spool, trouble
from frictionloop.phrasing import DAY

_EVERY_SECONDS = 600
_WATCHED_SECONDS = 7 * DAY
_LIFETIMES = {"claims": 60, "receipts": 60, "told": 2 * DAY, "notes": 30 * DAY, "snapshots": 30 * DAY}


def chores_if_due() -> None:
    """They have a lock of their own, so that a slow model never keeps a correction waiting."""
    done = hook_files.live_path("chores")
    if 0 <= hook_files.age(done) < _EVERY_SECONDS or (lock := locks.acquire("chores")) is None:
        return
    try:
        hook_files.touch(done)
        sweep()
        _chores()
    finally:
        locks.release(lock)


def sweep() -> None:
    trouble.rotate()
    for folder, seconds in _LIFETIMES.items():
        for path in map(str, Path(hook_files.live_path(folder)).glob("*")):
            if hook_files.age(path) > seconds:
                hook_files.discard(path)


def forget_caches() -> None:
    """Delete every copy that hooks keep of what is in the store."""
    for folder in ("snapshots", "notes", "receipts", spool.SET_ASIDE):
        shutil.rmtree(hook_files.live_path(folder), ignore_errors=True)


def _chores() -> None:
    from frictionloop import hosts
    from frictionloop.digest.files import write_if_due
    from frictionloop.live import snapshot, snapshot_build
    from frictionloop.live.features import FEATURES, worker_half
    from frictionloop.live.intake import transcripts_at
    from frictionloop.llm.background import second_pass
    from frictionloop.scan import scan
    from frictionloop.store import Store, live
    from frictionloop.trail.runs import close_abandoned

    if hasattr(os, "nice"):
        os.nice(10)
    with Store(announces=False) as store:
        live.forget_before(store, time.time() - _WATCHED_SECONDS)
        # A conversation that was killed, or whose last lines came after its last hook, is caught up with here.
        missed = transcripts_at(live.watched(store))
        work: list[Callable[[], object]] = [partial(scan, store, missed)] if missed else []
        work += [partial(close_abandoned, store), *(journal.prune for journal in hosts.parts("journal").values())]
        work += [partial(half.chores, store) for half in map(worker_half, FEATURES) if hasattr(half, "chores")]
        work += [partial(second_pass, store), partial(write_if_due, store)]
        before = store.value("SELECT total_changes()")
        for chore in work:
            try:
                chore()
            except Exception as error:
                trouble.leave("chores", error)
        for folder, _ in snapshot_build.existing() if store.value("SELECT total_changes()") != before else ():
            if hook_files.age(snapshot.path_of(folder)) < _EVERY_SECONDS:
                snapshot_build.rebuild(store, folder)
            else:
                hook_files.discard(snapshot.path_of(folder))
