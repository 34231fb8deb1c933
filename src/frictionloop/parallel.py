"""Running a function over many items on several cores, with results in the order of the items."""

import gc
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from frictionloop.errors import FrictionError

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_WORKERS = 8
_KEPT_FREE_BYTES = 8 * 1024 * 1024


class _Team(threading.local):
    pool: "Executor | None" = None
    size = 0
    users = 0


_team = _Team()


@cache
def cores() -> int:
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), _MAX_WORKERS)
    return min(os.cpu_count() or 1, _MAX_WORKERS)


def spread(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """As `map`, in about so many processes. Each keeps one copy of the function, so it may hold what all items need."""
    workers = min(workers, cores())
    return map(function, items) if workers < 2 else _in_processes(function, iter(items), workers)


def meanwhile(function: Callable[[], Result]) -> Callable[[], Result]:
    """Start work that lets go of the interpreter, such as a long query. Calling what is returned waits for it."""
    from concurrent.futures.thread import ThreadPoolExecutor

    thread = ThreadPoolExecutor(1)
    future = thread.submit(function)
    thread.shutdown(wait=False)
    return future.result


@contextmanager
def same_workers() -> Iterator[None]:
    """The processes that one `spread` starts also serve the next, with what they have loaded."""
    _team.users += 1
    try:
        yield
    finally:
        _team.users -= 1
        if not _team.users:
            _dismiss()


def _in_processes(function: Callable[[Item], Result], waiting: Iterator[Item], workers: int) -> Iterator[Result]:
    import pickle
    from concurrent.futures.process import BrokenProcessPool

    pickled = pickle.dumps(function)
    with same_workers():
        pool = _pool(workers)
        try:
            # Only a few items ahead, so that results do not pile up behind a slow one.
            running = deque(pool.submit(_work_on, pickled, item) for item in islice(waiting, 4 * workers))
            while running:
                result = running.popleft().result()
                running.extend(pool.submit(_work_on, pickled, item) for item in islice(waiting, 1))
                yield result
        except BrokenProcessPool as error:
            message = "A process of the scan was killed. What was read is kept: run `fl scan` again."
            raise FrictionError(message) from error


def _pool(workers: int) -> "Executor":
    from concurrent.futures.process import ProcessPoolExecutor
    from multiprocessing import get_context

    if not _team.pool or _team.size < workers:
        _dismiss()
        _keep_freed_memory()
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        _team.pool = ProcessPoolExecutor(workers, get_context("fork" if can_fork else "spawn"), _start_worker)
        _team.size = workers
    return _team.pool


def _dismiss() -> None:
    pool, _team.pool = _team.pool, None
    if pool:
        pool.shutdown(cancel_futures=True)


def _keep_freed_memory() -> None:
    """Once glibc has seen a block this large freed, it stops giving smaller ones back only to fault them in again."""
    bytes(_KEPT_FREE_BYTES)


def _start_worker() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    gc.set_threshold(100_000)  # the work makes many objects and few cycles
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
    os._exit(1)


def _work_on(function: bytes, item: Any) -> Any:
    return _unpickled(function)(item)


@lru_cache(maxsize=1)
def _unpickled(function: bytes) -> Any:
    import pickle

    return pickle.loads(function)
