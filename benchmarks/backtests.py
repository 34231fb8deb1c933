"""Backtests on the history in the store at FRICTIONLOOP_HOME, over all projects at once.

python benchmarks/backtests.py             how long each takes
python benchmarks/backtests.py --firings   also every firing of the bans, with its whole line, to read
"""

import sys
import time

from frictionloop.checks.backtest import backtest
from frictionloop.checks.describe import describe
from frictionloop.checks.history import History
from frictionloop.checks.replay import replay
from frictionloop.model import Check
from frictionloop.store import Store

BANS = ("git commit --no-verify", "git commit --amend", "git reset --hard", "git add -A", "git merge", "git rebase")
BANS += ("git stash", "gh pr merge", "rm -rf", "sed -i", "pip install", "npm install", "gh pr diff --stat")
CHECKS = [
    *(Check(kind="command", commands=[ban]) for ban in BANS),
    Check(kind="path", paths=["plans/"], on="commit"),
    Check(kind="path", paths=["migrations/"], tracked=True),
    Check(kind="before", paths=[".changeset/*.md"], on="pr", when_changed=["packages/"]),
    Check(kind="before", commands=["mise run lint"]),
    Check(kind="content", texts=["console.log"]),
]

if __name__ == "__main__":
    with Store() as store:
        history = History(store, None)
        for check in CHECKS:
            started = time.perf_counter()
            result = backtest(store, None, check)
            print(f"{time.perf_counter() - started:5.2f} s  {describe(check)}: {result.summary}")
            if "--firings" in sys.argv and check.kind == "command":
                for step, subject in replay(history, check).firings:
                    print(f"         {subject[:80]!r} in {step.command!r}")
