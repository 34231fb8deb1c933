"""Every command that a person calls, through the installed program, on stores of three sizes.

    python benchmarks/commands.py [HISTORY] [--only TEXT] [--runs 5]

HISTORY is a folder laid out as Claude Code's `projects`. Hooks and `fl plant` have their own benchmarks.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

import large_store
from timing import BARE, Job, medians, throwaway_home

from frictionloop.phrasing import iso

FL = Path(sys.executable).with_name("fl")
TARGET = 20
# These have the target. `{rule}` stands for a rule's id.
LISTINGS = (
    *("scan", "", "--all-projects", "recent", "recent --json", "recent --all-projects", "pattern", "pattern --json"),
    *("pattern --all-projects --days 999", "pending", "pending --all-projects", "status", "status --all-projects"),
    *("rule list", "rule show {rule}", "review --json --no-model", "digest list", "tone", "--help"),
)
OTHERS = (
    *("rule test {rule}", "lint", "check", "digest --force", "share-stats", "wrap --status", "evolve"),
    "export ../export.jsonl",
)
_SAID = cycle(("no, don't use pip here, use uv", "you forgot the changelog again", "that broke the login page"))


def tiny(home: Path) -> Path:
    project = large_store.repository(home / "shop")
    for _ in range(6):
        say_something(project)
    return project


def say_something(project: Path) -> None:
    """One new turn, in a conversation of its own."""
    session = str(uuid.uuid4())
    record = {"parentUuid": None, "type": "user", "uuid": session, "sessionId": session, "cwd": str(project)}
    record |= {"timestamp": iso(time.time()), "message": {"role": "user", "content": next(_SAID)}}
    folder = Path.home() / ".claude" / "projects" / project.name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{session}.jsonl").write_text(json.dumps(record) + "\n", encoding="utf-8")


def with_history(history: Path) -> Callable[[Path], Path]:
    def build(home: Path) -> Path:
        project = tiny(home)
        (home / ".claude" / "projects" / "history").symlink_to(history)
        return project

    return build


def large(home: Path) -> Path:
    project = large_store.build(home)[0]
    say_something(project)
    return project


def fl(*words: str) -> str:
    return subprocess.run([FL, *words], capture_output=True, encoding="utf-8", check=True).stdout


def jobs(project: Path) -> dict[str, Job]:
    fl("init", "--host", "claude-code", "--yes")
    fl("scan")
    rule = json.loads(fl("rule", "add", "Never force a push.", "--deny-command", "git push -f", "--yes", "--json"))
    found = {
        f"fl {line}": Job([FL, *shlex.split(line.format(rule=rule["id"]))], target=TARGET if line in LISTINGS else None)
        for line in (*LISTINGS, *OTHERS)
    }
    ids = cycle(event["id"] for event in json.loads(fl("recent", "--json", "--days", "999", "--limit", "50")))
    return found | {
        "fl doctor": Job([FL, "doctor"], may_exit_with=1),  # no agent has run the hooks
        "fl confirm": Job([FL, "confirm", next(ids), "y"]),
        "fl pattern, after confirm": Job([FL, "pattern"], target=TARGET, before=lambda: fl("confirm", next(ids), "y")),
        "fl scan, one new turn": Job([FL, "scan"], before=lambda: say_something(project)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("history", nargs="?", type=lambda name: Path(name).resolve())
    parser.add_argument("--only", default="", help="time the commands that have this text in their name")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    stores = {"tiny": tiny, "history": options.history and with_history(options.history), "100,000": large}
    columns = {}
    for size, build in stores.items():
        if build:
            with throwaway_home() as home:
                project = build(home)
                os.chdir(project)
                chosen = {name: job for name, job in jobs(project).items() if options.only in name}
                columns[size] = medians(chosen, options.runs)
    print(f"{'':<38}" + "".join(f"{size:>18}" for size in columns))
    for name, job in chosen.items():
        ratios = [took[name] / took[BARE] for took in columns.values()]
        cells = (f"{took[name] * 1000:8.0f} ms {took[name] / took[BARE]:5.1f}x" for took in columns.values())
        verdict = f"  target {job.target:g}x{'' if max(ratios) <= job.target else '  MISSED'}" if job.target else ""
        print(f"{name:<38}{''.join(cells)}{verdict}")


if __name__ == "__main__":
    main()
