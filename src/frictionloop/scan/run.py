"""A scan from start to end, and its report."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from frictionloop.model import Conversation
from frictionloop.phrasing import storable
from frictionloop.scan.places import Atlas, follow_folders, join_strays
from frictionloop.scan.plan import Task, make_plan
from frictionloop.store import Store, exclusions, history, moves

Progress = Callable[[int, int], None]  # bytes done, bytes in all


class ScanReport(Struct):
    """The bad lines and unknown files are those of every file looked at, read now or before."""

    looked_in: list[str]
    files: int = 0
    files_read: int = 0
    new_events: int = 0
    conversations: dict[str, int] = {}  # in the store, by host
    bad_lines: dict[str, int] = {}  # by file
    long_lines: dict[str, int] = {}
    unknown_files: list[str] = []
    unreadable: list[str] = []
    seconds: float = 0.0


def scan(store: Store, paths: Sequence[Path | str] = (), progress: Progress | None = None) -> ScanReport:
    """Read what is new in every agent's usual place, or in the given files and folders."""
    started = time.monotonic()
    plan = make_plan(store, paths)
    report = ScanReport(plan.looked_in, plan.files, unreadable=plan.unreadable)
    for source in plan.unchanged:
        _note(report, source)
    if plan.tasks:
        before = history.event_count(store)
        _read(store, plan.tasks, report, progress)
        join_strays(store)
        report.new_events = max(history.event_count(store) - before, 0)
    follow_folders(store)
    report.conversations = history.conversations_by_host(store)
    report.seconds = round(time.monotonic() - started, 3)
    return report


def ingest(store: Store, conversation: Conversation) -> None:
    """Store a whole conversation that no file holds."""
    from frictionloop.scan.reading import Context, Position, follow_all

    task = Task("", conversation.host, "none", 0, time.time())
    history.save(store, follow_all([conversation], task, Position(), Context(Atlas(store), exclusions.load(store))))


def _read(store: Store, tasks: list[Task], report: ScanReport, progress: Progress | None) -> None:
    # Detection is imported only now, so that a rescan with nothing new stays quick.
    from frictionloop.scan.reading import Context
    from frictionloop.scan.workers import read_all

    done, total = 0, sum(task.size for task in tasks)
    while tasks:
        context = Context(Atlas(store), exclusions.load(store))
        unfinished: list[Task] = []
        for outcomes in read_all(tasks, context):
            with store.transaction():
                batches = (batch for _, batch in outcomes if not isinstance(batch, str))
                conversations = [row for batch in batches for row in batch.conversations.rows]
                if context.exclusions.spans:  # a project that was opted out may be here under a new path
                    for project in {str(row[2]) for row in conversations}:
                        moves.bring_opt_outs(store, project)
                sessions = {str(row[1]) for row in conversations}
                if exclusions.load(store).differ(context.exclusions, sessions):  # opted out or forgotten meanwhile
                    unfinished += [replace(task, progress=history.progress(store, task.path)) for task, _ in outcomes]
                    continue
                for task, batch in outcomes:
                    if isinstance(batch, str):
                        report.unreadable.append(storable(batch))
                    else:
                        history.save(store, batch)
                        if not batch.source.stamp:
                            unfinished.append(replace(task, host=batch.source.host, progress=batch.progress))
                            continue
                        _note(report, batch.source)
                        report.files_read += bool(batch.source.host)
                    done += task.size
            if progress:
                progress(done, total)
        tasks = unfinished


def _note(report: ScanReport, source: history.Source) -> None:
    if not source.host:
        report.unknown_files.append(source.path)
    if source.bad_lines:
        report.bad_lines[source.path] = source.bad_lines
    if source.long_lines:
        report.long_lines[source.path] = source.long_lines
