"""Running the reading on all cores, with results in the order of the tasks."""

from collections.abc import Iterator
from functools import partial

from frictionloop.parallel import cores, spread
from frictionloop.scan.plan import Task
from frictionloop.scan.reading import Context, read_task
from frictionloop.store.history import Batch

Outcomes = list[tuple[Task, Batch | str]]

# Files travel in groups: fewer messages, and fewer commits, each of which rewrites index pages.
_GROUP_BYTES = 32 * 1024 * 1024
_GROUP_FILES = 500
# In a large store each new action lands on another page, so there several groups share a commit, except near the end.
_ACTIONS_PER_COMMIT = 4000
_LAST_GROUPS = 6
# With less to read than this for each, a worker costs more time to start than it saves, and memory too.
_BYTES_PER_WORKER = 32 * 1024 * 1024


def read_all(tasks: list[Task], context: Context) -> Iterator[Outcomes]:
    groups = list(_groups(tasks))
    unread = sum(task.size for task in tasks if not task.progress)
    workers = min(len(groups), unread // _BYTES_PER_WORKER)
    held: Outcomes = []
    for number, outcomes in enumerate(spread(partial(_read_group, context), groups, workers), 1):
        held += outcomes
        actions = sum(len(batch.actions.rows) for _, batch in held if isinstance(batch, Batch))
        if len(groups) - number < _LAST_GROUPS or actions >= _ACTIONS_PER_COMMIT or len(held) >= _GROUP_FILES:
            yield held
            held = []


def _groups(tasks: list[Task]) -> Iterator[list[Task]]:
    """They get smaller towards the end, so that the workers finish together and little is left to store."""
    group, size, left = [], 0, sum(task.size for task in tasks)
    for task in tasks:
        group.append(task)
        size += task.size
        left -= task.size
        if size >= min(_GROUP_BYTES, left / (2 * cores())) or len(group) >= _GROUP_FILES:
            yield group
            group, size = [], 0


def _read_group(context: Context, group: list[Task]) -> Outcomes:
    return [(task, read_task(task, context)) for task in group]
