"""Running a function over many items on several cores, with results in the order of the items."""

import gc
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from frictionloop.errors import FrictionError

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_WORKERS = 8

_function: list[Callable[[Any], Any]] = []


@cache
def cores() -> int:
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), _MAX_WORKERS)
    return min(os.cpu_count() or 1, _MAX_WORKERS)


def spread(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """As `map`, in up to so many processes. Each is sent the function once, so it may hold what all items need."""
    workers = min(workers, cores())
    return map(function, items) if workers < 2 else _in_processes(function, iter(items), workers)


def _in_processes(function: Callable[[Item], Result], waiting: Iterator[Item], workers: int) -> Iterator[Result]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    can_fork = sys.platform == "linux" and threading.active_count() == 1
    pool = ProcessPoolExecutor(workers, get_context("fork" if can_fork else "spawn"), _start_worker, (function,))
    try:
        # Only a few items ahead, so that results do not pile up behind a slow one.
        running = deque(pool.submit(_work_on, item) for item in islice(waiting, 4 * workers))
        while running:
            result = running.popleft().result()
            running.extend(pool.submit(_work_on, item) for item in islice(waiting, 1))
            yield result
    except BrokenProcessPool as error:
        raise FrictionError("A process of the scan was killed. What was read is kept: run `fl scan` again.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(function: Callable[[Any], Any]) -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    gc.set_threshold(100_000)  # the work makes many objects and few cycles
    _function.append(function)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
    os._exit(1)


def _work_on(item: Any) -> Any:
    return _function[0](item)
