"""What git knows about rules: when a line was written, and whether a rule file has been committed or merged."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

from frictionloop.git import try_git
from frictionloop.phrasing import DAY
from frictionloop.rules.rule_files import FOLDER
from frictionloop.rules.wording import key

_BULLET = re.compile(r"^[\s>\ufeff]*(?:[-*+]|\d+[.)])\s+")
# A repository's attributes and the person's settings must neither run a program nor change what we parse.
PLAIN_LOG = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-show-signature")


def default_branch(checkout: Path) -> str:
    """The local branch that work is merged into; "" when there is none."""
    wanted = ["refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master", "refs/heads/trunk"]
    listing = try_git(checkout, "for-each-ref", "--format=%(refname) %(symref)", *wanted) or ""
    refs = {name: target for name, _, target in (line.partition(" ") for line in listing.splitlines())}
    if remote := refs.get(wanted[0]):
        return remote.removeprefix("refs/remotes/origin/")
    if usual := next((name for name in wanted[1:] if name in refs), None):
        return usual.removeprefix("refs/heads/")
    branches = (try_git(checkout, "for-each-ref", "--count=2", "--format=%(refname)", "refs/heads") or "").split()
    return branches[0].removeprefix("refs/heads/") if len(branches) == 1 else ""


def on_default_branch(checkout: Path) -> bool:
    """A folder with no repository, or with no commit yet, has only the one line of work."""
    current = try_git(checkout, "rev-parse", "--symbolic-full-name", "HEAD")
    return current is None or current == f"refs/heads/{default_branch(checkout)}"


def committed_rules(checkout: Path, revision: str, since: float) -> set[str]:
    """The ids of the rule files that this history has touched. `since` spares a walk through all of it."""
    a_month_earlier = f"--max-age={max(int(since) - 30 * DAY, 0)}"
    options = ("--format=", "--name-only", "--no-renames", "--full-history", a_month_earlier)
    names = try_git(checkout, "log", *PLAIN_LOG, *options, revision, "--", FOLDER) or ""
    return {Path(name).stem for name in names.splitlines() if name}


def written_at(checkout: Path, documents: Collection[str], texts: Iterable[str]) -> dict[str, float]:
    """When each list item entered these documents. Moving it, even between them, or a new bullet is no change."""
    paths = [f":(literal){name}" for name in documents]
    log = try_git(checkout, "log", *PLAIN_LOG, "--reverse", "--format=%x00%at", "-p", "-U0", "--", *paths) or ""
    copies: Counter[str] = Counter()
    since: dict[str, float] = {}
    for commit in log.split("\0")[1:]:
        moment, *lines = commit.split("\n")
        changes: Counter[str] = Counter()
        for line in lines:
            if line[:1] in ("+", "-") and _BULLET.match(line[1:]):
                changes[key(_BULLET.sub("", line[1:]))] += 1 if line[0] == "+" else -1
        for line, change in changes.items():
            if copies[line] <= 0 < change and moment.isdigit():
                since[line] = float(moment)
            copies[line] = max(copies[line] + change, 0)
    dates = {}
    for text in texts:
        # An item that is wrapped over several lines is known by its first.
        words = key(text).split(" ")
        starts = (" ".join(words[:count]).rstrip(".!;。") for count in range(len(words), 0, -1))
        if first_line := next((start for start in starts if copies[start] and start in since), None):
            dates[text] = since[first_line]
    return dates


def head_files(checkout: Path, commits: bool = True) -> list[Path]:
    """The files that change when the checkout switches branch and, with `commits`, when it commits or pulls."""
    log = ("--git-path", "logs/HEAD") if commits else ()
    names = try_git(checkout, "rev-parse", "--git-path", "HEAD", *log) or ""
    return [Path(os.path.normpath(checkout / name)) for name in names.splitlines()]
