"""How long does `fl team pull` take for a large team, beside a plain `git fetch` of the same refs?

python -m benchmarks.team [--members 500]
"""

import random
import statistics
import subprocess
import sys
import time
from datetime import date
from pathlib import Path

import click

from benchmarks.timing import throwaway_home
from frictionloop.git import git
from frictionloop.store.team import Outcome, Proposal
from frictionloop.team.record import Record, Stumble, encode
from frictionloop.team.remote import FILE, REFS


@click.command()
@click.option("--members", default=500, show_default=True)
@click.option("--runs", default=5, show_default=True)
def main(members: int, runs: int) -> None:
    with throwaway_home() as home:
        git(home, "init", "--quiet", "--bare", "shop.git")
        git(home / "shop.git", "fast-import", "--quiet", stdin="".join(map(_commit, range(members))))
        git(home, "clone", "--quiet", "shop.git", "shop")
        pull = [sys.executable, "-m", "frictionloop", "team", "pull"]
        print(subprocess.check_output(pull, cwd=home / "shop", encoding="utf-8").splitlines()[0])
        pulls, fetches = [], []
        for run in range(runs):
            pulls.append(_timed(pull, home / "shop"))
            git(home, "init", "--quiet", "--bare", f"plain{run}")
            fetches.append(_timed(["git", "fetch", "-q", "../shop.git", f"{REFS}/*:{REFS}/*"], home / f"plain{run}"))
    ours, plain = statistics.median(pulls), statistics.median(fetches)
    print(f"fl team pull {ours:.2f} s   git fetch alone {plain:.2f} s   {ours / plain:.1f}x   (target: under 5 s)")


def _commit(member: int) -> str:
    """A busy member: 50 stumbles, 5 rules of their own, and outcomes for 40."""
    rng = random.Random(member)
    flags = rng.sample(range(2000), 50)
    record = Record(
        1,
        [Stumble("unknown flag", f"gh pr view --flag{flag}", rng.randint(1, 9), date.today()) for flag in flags],
        [
            Proposal(f"{member:05x}{rule:03x}", f"Run `make check{member}-{rule}` before you commit.")
            for rule in range(5)
        ],
        [Outcome(f"{rule:08x}", rng.randrange(9), 1, 0, 1, 4, 40, 3, rng.randrange(5), 30) for rule in range(40)],
    )
    text = encode(record)
    header = f"commit {REFS}/{member:016x}\ncommitter member <member@example.invalid> 0 +0000\ndata 0\n"
    return f"{header}M 100644 inline {FILE}\ndata {len(text.encode())}\n{text}\n"


def _timed(command: list[str], folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
