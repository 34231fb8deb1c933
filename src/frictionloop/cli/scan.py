"""`fl scan`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from frictionloop import themes
from frictionloop.cli.options import json_option
from frictionloop.cli.output import print_json, say, warn
from frictionloop.cli.views import by_host
from frictionloop.parallel import same_workers
from frictionloop.phrasing import counted
from frictionloop.scan import Progress, ScanReport, scan
from frictionloop.store import Store

_WORTH_A_BAR = 20 * 1024 * 1024
_FILES_NAMED = 3


@click.command("scan")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@json_option
def scan_command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Read what is new in your agents' history.

    Looks in every agent's usual place, or in the given files and folders.
    """
    with Store() as store:
        report = scan_with_progress(store, paths)
    if as_json:
        print_json(report)
    elif report.files == len(report.unknown_files):
        show_where(report)
    else:
        read = f"Read {counted(report.files_read, 'new or changed transcript')}" if report.files_read else "Nothing new"
        say(f"{read}: {counted(report.new_events, 'new event')} in {report.seconds:.1f} s.")
        say(f"The store holds {by_host(report.conversations)}.")
    show_problems(report)


def scan_with_progress(store: Store, paths: Sequence[Path] = ()) -> ScanReport:
    with _bar() as progress, same_workers():
        report = scan(store, paths, progress)
        if (store.folder / "sessions").is_dir():
            from frictionloop.trail.runs import close_abandoned

            close_abandoned(store)
        themes.refresh(store, on_all_cores=True)
    return report


def show_where(report: ScanReport) -> None:
    warn("No conversations found. Looked in:")
    for place in report.looked_in:
        warn(f"  {place}")
    warn("If yours are somewhere else: fl scan PATH")


def show_problems(report: ScanReport) -> None:
    for skipped, noun, why in (
        (report.bad_lines, "line", "that could not be read"),
        (report.long_lines, "line", "over the limit of 64 MB"),
        (dict.fromkeys(report.unknown_files, 1), "file", "in no format that we know"),
        (dict.fromkeys(report.unreadable, 1), "file", "that could not be opened"),
    ):
        if skipped:
            warn(f"Skipped {counted(sum(skipped.values()), noun)} {why}:")
            for path in list(skipped)[:_FILES_NAMED]:
                warn(f"  {path}")
            if len(skipped) > _FILES_NAMED:
                warn(f"  and {len(skipped) - _FILES_NAMED:,} more; `fl scan --json` lists them")


@contextmanager
def _bar() -> Iterator[Progress | None]:
    """A bar that appears once there is enough to read, and leaves nothing behind."""
    if not sys.stderr.isatty():
        yield None
        return
    with ExitStack() as stack:
        bars: list[Any] = []

        def advance(done: int, total: int) -> None:
            if total < _WORTH_A_BAR:
                return
            if not bars:
                from rich import progress
                from rich.console import Console

                columns = ("Reading your history", progress.BarColumn(), progress.DownloadColumn())
                bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
                bars.append(stack.enter_context(bar))
                bar.add_task("", total=total)
            bars[0].update(bars[0].task_ids[0], completed=done, refresh=True)

        yield advance
