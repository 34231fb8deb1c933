"""What git says about the work. Nothing here changes a repository."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec import Struct

from frictionloop.git import git, try_git
from frictionloop.projects import Place, locate

_STATES = {"?": "untracked", "A": "added", "D": "deleted", "M": "modified", "T": "modified"}
_UNFINISHED = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
}
_LOG = ("log", "--no-show-signature", "--source", "--format=%x1e%h%x1f%S%x1f%an%x1f%ae%x1f%s%x1f")


class Commit(Struct):
    id: str
    branch: str
    subject: str
    author: str  # empty for the person's own
    added: int
    removed: int


class Change(Struct):
    path: str
    state: str
    staged: bool
    added: int = 0
    removed: int = 0
    secret: str = ""  # why it may hold one


class Repository(Struct):
    path: str
    branch: str  # empty when HEAD is detached
    commits: list[Commit]  # of the window, newest first
    upstream: str
    ahead: int
    behind: int
    has_remote: bool


def read(folder: Path, since: float) -> Repository | None:
    """None when the folder is no repository."""
    if try_git(folder, "rev-parse", "--is-inside-work-tree") != "true":
        return None
    upstream = try_git(folder, "rev-parse", "--abbrev-ref", "@{upstream}") or ""
    has_remote = bool(git(folder, "remote"))
    return Repository(
        str(folder),
        try_git(folder, "symbolic-ref", "--short", "HEAD") or "",
        _commits(folder, since),
        upstream,
        _count(folder, "@{upstream}..HEAD") if upstream else _count(folder, "HEAD", "--not", "--remotes") * has_remote,
        _count(folder, "HEAD..@{upstream}") if upstream else 0,
        has_remote,
    )


def neighbours(place: Place, folders: list[Path], since: float) -> list[Repository]:
    """The other projects among these folders that have a commit in the window."""
    others = {locate(each).project: each for each in reversed(folders) if os.path.exists(each / ".git")}
    others.pop(place.project, None)

    def if_active(folder: Path) -> Repository | None:
        return read(folder, since) if _count(folder, "--branches", f"--max-age={int(since)}") else None

    with ThreadPoolExecutor(8) as pool:
        return [each for each in pool.map(if_active, sorted(others.values())) if each]


def changes(folder: Path) -> list[Change]:
    """Every uncommitted file, those in new folders included. A rename is a deletion and an addition."""
    sizes = {}
    for row in (try_git(folder, "diff", "HEAD", "--numstat", "--no-renames", "-z") or "").split("\0")[:-1]:
        added, removed, path = row.split("\t", 2)
        sizes[path] = (0, 0) if added == "-" else (int(added), int(removed))
    found: dict[str, Change] = {}
    for row in git(folder, "status", "--porcelain", "--untracked-files=all", "--no-renames", "-z").split("\0")[:-1]:
        marks, path = row[:2], row[3:]
        if "U" in marks or marks in ("AA", "DD"):
            state = "conflicted"
        elif marks == "D " and (folder / path).is_file():
            state = "no longer tracked"
        elif path.endswith("/"):
            state = "nested repository"
        else:
            state = "deleted" if "D" in marks else _STATES.get(marks.strip()[0], "modified")
        found.setdefault(path, Change(path, state, marks[0] not in " ?", *sizes.get(path, (0, 0))))
    return list(found.values())


def obstacle(folder: Path) -> str:
    """Why committing and pushing are off here, or ""."""
    private = Path(git(folder, "rev-parse", "--absolute-git-dir"))
    for marker, name in _UNFINISHED.items():
        if (private / marker).exists():
            return f"{name} is in progress"
    return "" if try_git(folder, "symbolic-ref", "HEAD") else "HEAD is detached"


def unpushed_branches(repository: Repository) -> dict[str, int]:
    """The other branches that were worked on in the window, with the number of commits that no remote has."""
    folder = Path(repository.path)
    names = {commit.branch for commit in repository.commits if repository.has_remote} - {repository.branch, "HEAD"}
    return {name: count for name in sorted(names) if (count := _count(folder, name, "--not", "--remotes"))}


def _count(folder: Path, *revisions: str) -> int:
    return int(try_git(folder, "rev-list", "--count", *revisions, "--") or 0)


def _commits(folder: Path, since: float) -> list[Commit]:
    """The current branch's first, so that a commit which several branches share is credited to it."""
    me = (try_git(folder, "var", "GIT_AUTHOR_IDENT") or "").lower()
    branch = try_git(folder, "symbolic-ref", "--short", "HEAD") or "HEAD"
    window = ("--shortstat", "--no-merges", f"--max-age={int(since)}")
    listing = try_git(folder, *_LOG, *window, branch, "--") or ""
    listing += try_git(folder, *_LOG, *window, "--branches", "--not", "HEAD", "--") or ""
    commits = []
    for row in listing.split("\x1e")[1:]:
        if len(fields := row.split("\x1f")) == 6:
            id, source, name, email, subject, stat = fields
            sizes = {sign: int(count) for count, sign in re.findall(r"(\d+) \w+\(([+-])\)", stat)}
            author = "" if f"<{email.lower()}>" in me else name
            commits.append(Commit(id, source, subject, author, sizes.get("+", 0), sizes.get("-", 0)))
    return commits
