"""The first scan against a plain `json.loads` loop over the same files, its memory, and a rescan.

    python benchmarks/scan.py HISTORY [--times 10]

HISTORY is a folder laid out as Claude Code's `projects`. `--times` multiplies it with distinct conversations.
"""

import argparse
import shutil
import subprocess
import sys
import time
from pathlib import Path

from timing import Job, compare, medians, throwaway_home

FL = Path(sys.executable).with_name("fl")
PARSE = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in path.open("rb"):
        json.loads(line)
"""


def multiplied(history: Path, folder: Path, times: int) -> Path:
    for copy in range(times):
        for path in history.rglob("*.jsonl"):
            data = path.read_bytes()
            for start in (b'"uuid":"', b'"sessionId":"', b'"toolu_'):
                data = data.replace(start, start + b"%d" % copy)
            target = folder / path.parent.relative_to(history) / f"{copy}{path.name}"
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
    return folder


def peak_megabytes() -> float:
    """Of a first scan: the resident memory of all its processes, added up, shared pages counted in each. Linux only."""
    peak = 0
    with subprocess.Popen([FL, "scan"], stdout=subprocess.DEVNULL) as scan:
        while scan.poll() is None:
            try:
                children = Path(f"/proc/{scan.pid}/task/{scan.pid}/children").read_text().split()
                pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in (scan.pid, *children))
            except OSError:  # one of them has just ended
                continue
            peak = max(peak, pages)
            time.sleep(0.005)
    return peak * 4096 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("history", type=lambda name: Path(name).resolve())
    parser.add_argument("--times", type=int, default=1)
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    with throwaway_home() as home:
        history = options.history if options.times == 1 else multiplied(options.history, home / "all", options.times)
        (home / ".claude").mkdir()
        (home / ".claude" / "projects").symlink_to(history)
        data = home / ".frictionloop"
        parse = Job([sys.executable, "-c", PARSE, history])
        took = medians({"parse": parse, "scan": Job([FL, "scan"], after=lambda: shutil.rmtree(data))}, options.runs)
        print(f"{sum(path.stat().st_size for path in history.rglob('*.jsonl')) / 1e6:,.0f} MB of history")
        print(f"parse       {took['parse']:6.2f} s")
        print(f"first scan  {took['scan']:6.2f} s  {took['scan'] / took['parse']:.2f}x parse  target 0.5x")
        if sys.platform == "linux":
            print(f"memory      {peak_megabytes():6.0f} MB  target 300 MB")
        compare({"rescan, nothing new": Job([FL, "scan"], target=20), "fl, nothing new": Job([FL])}, runs=15)
        print(f"store       {sum(path.stat().st_size for path in data.glob('store*')) / 1e6:6.0f} MB")


if __name__ == "__main__":
    main()
