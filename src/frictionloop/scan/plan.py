"""Which files there are, and which of them have changed."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from frictionloop.errors import FrictionError
from frictionloop.hosts.protocol import readers
from frictionloop.phrasing import storable
from frictionloop.store import Store, history

_DATABASES = (".sqlite", ".db", ".vscdb")


class Task(Struct):
    path: str
    host: str  # the one whose folder it was found in; empty for a file that was given
    stamp: str
    size: int
    modified: float
    progress: bytes = b""


class Plan(Struct):
    looked_in: list[str] = []
    files: int = 0
    tasks: list[Task] = []
    unchanged: list[history.Source] = []
    unreadable: list[str] = []


def make_plan(store: Store, paths: Sequence[Path | str]) -> Plan:
    plan = Plan()
    known = history.sources(store)
    seen = set()
    for host, file in _given(paths, plan) if paths else _usual(plan):
        path = str(file)
        try:
            status = os.stat(path)
        except OSError as error:
            plan.unreadable.append(f"{storable(path)}: {error.strerror}")
            continue
        if path in seen or not status.st_size:
            continue
        seen.add(path)
        stamp = _stamp(path, status)
        source = known.get(storable(path))
        if source and source.stamp == stamp:
            plan.unchanged.append(source)
        else:
            progress = history.progress(store, path) if source else b""
            host = source.host if source and source.host else host
            plan.tasks.append(Task(path, host, stamp, status.st_size, status.st_mtime, progress))
    plan.files = len(seen)
    # Oldest first, so that the records that a fork copied stay with the conversation that they came from.
    plan.tasks.sort(key=lambda task: (task.modified, task.path))
    return plan


def _usual(plan: Plan) -> Iterator[tuple[str, Path]]:
    for host, reader in readers().items():
        for root in reader.roots():
            plan.looked_in.append(str(root))
            if os.path.exists(root):
                yield from ((host, file) for file in reader.find(root.absolute()))


def _given(paths: Sequence[Path | str], plan: Plan) -> Iterator[tuple[str, Path]]:
    for path in (Path(os.path.abspath(each)) for each in paths):
        if not path.exists():
            raise FrictionError(f"{path} does not exist.")
        plan.looked_in.append(storable(str(path)))
        if not path.is_dir():
            yield "", path
        for folder, subfolders, names in os.walk(path):
            subfolders[:] = [name for name in subfolders if name not in (".git", "node_modules")]
            yield from (("", Path(folder, name)) for name in names if not name.endswith(("-wal", "-shm")))


def _stamp(path: str, status: os.stat_result) -> str:
    stamp = f"{status.st_size}:{status.st_mtime_ns}"
    # A database's new rows stand in its write-ahead log until a checkpoint.
    if path.endswith(_DATABASES) and os.path.exists(log := f"{path}-wal") and (log_status := os.stat(log)).st_size:
        return f"{stamp}:{log_status.st_size}:{log_status.st_mtime_ns}"
    return stamp
