"""Timing whole processes side by side, in a throwaway home. Runs are interleaved, so noise falls on all alike."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

BARE = "bare interpreter"
WARM_UPS = 2  # rounds that only fill the caches


class Job(NamedTuple):
    command: Sequence[str | Path]
    stdin: bytes | Callable[[], bytes] = b""  # a function gives each run its own
    target: float | None = None  # as a multiple of the bare interpreter
    after: Callable[[], object] | None = None  # not timed; to let background work end, say
    before: Callable[[], object] | None = None  # not timed
    may_exit_with: int = 0  # besides 0


@contextmanager
def throwaway_home() -> Iterator[Path]:
    """An empty home and a clean environment, for this process and those that it starts."""
    before, folder_before = dict(os.environ), os.getcwd()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder).resolve()
        os.environ.clear()
        os.environ.update({name: before[name] for name in ("PATH", "SYSTEMROOT") if name in before})
        os.environ.update(HOME=str(home), USERPROFILE=str(home), LANG="C.UTF-8")
        os.chdir(home)
        try:
            yield home
        finally:
            os.chdir(folder_before)
            os.environ.clear()
            os.environ.update(before)


def medians(jobs: Mapping[str, Job], runs: int = 60) -> dict[str, float]:
    """Seconds for each job and for BARE."""
    jobs = {BARE: Job([sys.executable, "-I", "-S", "-c", "pass"]), **jobs}
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(WARM_UPS + runs):
        for name, job in jobs.items():
            if job.before:
                job.before()
            stdin = job.stdin() if callable(job.stdin) else job.stdin
            started = time.perf_counter()
            _run(job, stdin)
            seconds[name].append(time.perf_counter() - started)
            if job.after:
                job.after()
    return {name: statistics.median(each[WARM_UPS:]) for name, each in seconds.items()}


def _run(job: Job, stdin: bytes) -> None:
    """Input goes in one write, as a host's does. `subprocess.run` would feed it 4 KB at a time."""
    command = job.command
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        with process.stdin:
            process.stdin.write(stdin)
        output = process.stdout.read()
    if process.returncode not in (0, job.may_exit_with):
        sys.stderr.buffer.write(output)
        raise subprocess.CalledProcessError(process.returncode, command)


def compare(jobs: Mapping[str, Job], runs: int = 60) -> None:
    """Print each job's time, its ratio to the bare interpreter's, and its target."""
    measured = medians(jobs, runs)
    width = max(map(len, measured))
    for name, seconds in measured.items():
        ratio, target = seconds / measured[BARE], jobs[name].target if name in jobs else None
        verdict = f"  target {target:g}x{'' if ratio <= target else '  MISSED'}" if target else ""
        print(f"{name:<{width}}  {seconds * 1000:7.1f} ms  {ratio:5.2f}x{verdict}")
