"""How often the verdict is fooled, in a seeded simulation and on real history with made-up adoption dates.

python benchmarks/verdicts.py              the simulation
python benchmarks/verdicts.py --history    also the history in the store at FRICTIONLOOP_HOME
"""

import random
import sys
from collections import Counter

from frictionloop.checks.history import History
from frictionloop.checks.opportunities import Observer
from frictionloop.checks.verdict import compare
from frictionloop.model import Check, Rule
from frictionloop.projects import known_projects
from frictionloop.store import Store
from frictionloop.themes import top

AFTER = 60
BANS = ("git add -A", "git push --force", "git stash", "git commit --amend", "git merge", "git checkout", "rm -rf")
BANS += ("sed -i", "npx", "python3", "cat", "find", "grep", "sleep", "curl", "gh api", "gh pr diff --stat")


def bad_run(rng: random.Random, rate: float, known: int = 60) -> list[bool]:
    """A history of at least `known` conversations that ends with three mistakes in ten."""
    history = [rng.random() < rate for _ in range(known)]
    while not history[-1] or sum(history[-10:]) < 3:
        history.append(rng.random() < rate)
    return history


def first_run(rng: random.Random, rate: float) -> list[bool]:
    """The same for someone who adopts a rule at the very first bad run."""
    return bad_run(rng, rate, known=1)


def worst_of_twenty(rng: random.Random, rate: float) -> list[bool]:
    """The top theme, among twenty mistakes that are in truth equally common."""
    return max(([rng.random() < rate for _ in range(60)] for _ in range(20)), key=sum)


def simulate(adoption, rate: float, removed: float, runs: int, seed: int = 1) -> Counter[str]:
    """The verdicts after 60 more conversations, and how often "helped" showed at any tenth one."""
    rng, verdicts = random.Random(seed), Counter[str]()
    for _ in range(runs):
        before = adoption(rng, rate)
        after = [rng.random() < rate * (1 - removed) for _ in range(AFTER)]
        looks = [compare(before, after[:seen]).verdict for seen in range(10, AFTER + 1, 10)]
        verdicts[looks[-1]] += 1
        verdicts["ever helped"] += "helped" in looks
    return verdicts


def placebos(store: Store) -> dict[str, Counter[str]]:
    """Rules that nobody adopted: each project's themes, and ordinary bans, dated at every possible point."""
    verdicts = {"any date": Counter[str](), "after a bad run": Counter[str]()}
    for project in known_projects(store):
        observer = Observer(History(store, project))
        blank = {"id": "placebo", "project": project, "document": ""}
        rules = [Rule(text=theme.rule, signature=theme.signature, **blank) for theme in top(store, project, limit=10)]
        rules += [Rule(text=ban, check=Check(kind="command", commands=[ban]), **blank) for ban in BANS]
        for rule in rules:
            seen = observer.observe(rule, rule.check)
            series = [name in seen.broken for name in observer.history.conversations if name in seen.chances]
            for date in range(1, len(series) - 9):
                before = series[:date]
                if sum(before) >= 2:  # with fewer there would be no rule
                    verdict = compare(before, series[date:]).verdict
                    verdicts["any date"][verdict] += 1
                    verdicts["after a bad run"][verdict] += before[-1] and sum(before[-10:]) >= 3
    return verdicts


def main() -> None:
    runs = 4000
    print(f"{'adopted after':<17}{'rate':>6}{'removes':>9}{'helped':>8}{'ever':>7}{'not helping':>13}{'harmful':>9}")
    for adoption in (bad_run, first_run, worst_of_twenty):
        for rate, removed in ((0.25, 0), (0.05, 0), (0.25, 0.8), (0.1, -5)):
            got = {name: count / runs for name, count in simulate(adoption, rate, removed, runs).items()}
            shares = [got.get(name, 0) for name in ("helped", "ever helped", "not helping", "harmful")]
            print(
                f"{adoption.__name__:<17}{rate:>6}{removed:>9.0%}", "{:>7.1%}{:>7.1%}{:>13.1%}{:>9.1%}".format(*shares)
            )
    if "--history" in sys.argv:
        with Store() as store:
            for dates, verdicts in placebos(store).items():
                shares = ", ".join(f"{name} {count / verdicts.total():.1%}" for name, count in verdicts.most_common())
                print(f"real history, {dates} ({verdicts.total():,} trials): {shares}")


if __name__ == "__main__":
    main()
