"""Running the reading on all cores, with results in the order of the tasks."""

import gc
import os
import sys
import threading
from collections import deque
from collections.abc import Iterator
from functools import cache
from itertools import islice

from frictionloop.errors import FrictionError
from frictionloop.scan.plan import Task
from frictionloop.scan.reading import Context, read_task
from frictionloop.store.history import Batch

Outcomes = list[tuple[Task, Batch | str]]

# Files travel in groups: fewer messages, and fewer commits, each of which rewrites index pages.
_GROUP_BYTES = 32 * 1024 * 1024
_GROUP_FILES = 500
# With less to read than this for each, a worker costs more time to start than it saves, and memory too.
_BYTES_PER_WORKER = 32 * 1024 * 1024
_MAX_WORKERS = 8

_context: list[Context] = []


def read_all(tasks: list[Task], context: Context) -> Iterator[Outcomes]:
    groups = list(_groups(tasks))
    unread = sum(task.size for task in tasks if not task.progress)
    workers = min(_cores(), _MAX_WORKERS, len(groups), unread // _BYTES_PER_WORKER)
    if workers < 2:
        for group in groups:
            yield [(task, read_task(task, context)) for task in group]
    else:
        yield from _in_parallel(groups, context, workers)


def _groups(tasks: list[Task]) -> Iterator[list[Task]]:
    """They get smaller towards the end, so that the workers finish together and little is left to store."""
    group, size, left = [], 0, sum(task.size for task in tasks)
    for task in tasks:
        group.append(task)
        size += task.size
        left -= task.size
        if size >= min(_GROUP_BYTES, left / (2 * _cores())) or len(group) >= _GROUP_FILES:
            yield group
            group, size = [], 0


@cache
def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _in_parallel(groups: list[list[Task]], context: Context, workers: int) -> Iterator[Outcomes]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    can_fork = sys.platform == "linux" and threading.active_count() == 1
    pool = ProcessPoolExecutor(workers, get_context("fork" if can_fork else "spawn"), _start_worker, (context,))
    waiting = iter(groups)
    try:
        # Only a few groups ahead, so that finished rows do not pile up behind a slow file.
        running = deque(pool.submit(_read_group, group) for group in islice(waiting, 4 * workers))
        while running:
            outcomes = running.popleft().result()
            running.extend(pool.submit(_read_group, group) for group in islice(waiting, 1))
            yield outcomes
    except BrokenProcessPool as error:
        raise FrictionError("A process of the scan was killed. What was read is kept: run `fl scan` again.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(context: Context) -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    gc.set_threshold(100_000)  # reading makes many objects and no cycles
    _context.append(context)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
    os._exit(1)


def _read_group(group: list[Task]) -> Outcomes:
    return [(task, read_task(task, _context[0])) for task in group]
