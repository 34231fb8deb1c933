"""Propose file changes from a temporary worktree, so that the person's branch and uncommitted work are untouched."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from frictionloop.errors import FrictionError
from frictionloop.git import git, settings_environment, try_git
from frictionloop.phrasing import numbered
from frictionloop.review.forge import PullRequest, open_request
from frictionloop.rules.history import default_branch


class Proposal(Struct):
    paths: list[str]  # relative to the worktree; nothing else is committed
    title: str
    body: str
    reason: str = ""  # the commit's body


class Base(Struct):
    remote: str  # empty when the repository has none
    branch: str
    commit: str


def open_pull_request(checkout: Path, branch: str, edit: Callable[[Path], Proposal]) -> PullRequest:
    """Let `edit` change a fresh copy of the default branch, then commit, push and open the request."""
    with _worktree(checkout) as (folder, base):
        proposal = edit(folder)
        name = _free_name(checkout, base, branch)
        _commit(folder, proposal)
        result = PullRequest(
            branch=name, base=base.branch, pushed=bool(base.remote), title=proposal.title, body=proposal.body
        )
        if not base.remote:
            git(folder, "branch", name)
            result.problem = "this repository has no remote, so the branch is local"
            return result
        commit = git(folder, "rev-parse", "HEAD")
    # From the checkout, where a relative address and a pre-push hook find what they expect.
    git(checkout, "push", "--quiet", "--no-follow-tags", base.remote, f"{commit}:refs/heads/{name}", timeout=600)
    open_request(checkout, base.remote, result)
    return result


@contextmanager
def _worktree(checkout: Path) -> Iterator[tuple[Path, Base]]:
    """The default branch as the remote has it now, checked out in a folder that is gone afterwards."""
    base = _base(checkout)
    with tempfile.TemporaryDirectory(prefix="frictionloop-") as parent:
        folder = Path(parent).resolve() / checkout.name
        try:
            # It needs no large files, and a post-checkout hook would install a whole project into it.
            bare = {"GIT_LFS_SKIP_SMUDGE": "1", **settings_environment([("core.hooksPath", os.devnull)])}
            git(checkout, "worktree", "add", "--quiet", "--detach", str(folder), base.commit, env=bare, timeout=600)
            yield folder, base
        finally:
            try_git(checkout, "worktree", "remove", "--force", str(folder))


def _base(checkout: Path) -> Base:
    if not try_git(checkout, "rev-parse", "--verify", "--quiet", "HEAD"):
        raise FrictionError(f"A pull request needs a git repository with a commit, and {checkout} is not one.")
    remotes = git(checkout, "remote").split()
    if not remotes:
        branch = default_branch(checkout) or "HEAD"
        return Base("", branch, git(checkout, "rev-parse", branch))
    remote = "origin" if "origin" in remotes else remotes[0]
    heads = git(checkout, "ls-remote", "--symref", remote, "HEAD", "refs/heads/main", "refs/heads/master")
    named = re.search(r"^ref: refs/heads/(\S+)\tHEAD$", heads, re.MULTILINE) or re.search(r"\trefs/heads/(\S+)", heads)
    if not named:
        raise FrictionError(f"{remote} has no default branch to propose a change to. Push one first.")
    tracking = f"refs/remotes/{remote}/{named[1]}"
    git(checkout, "fetch", "--quiet", "--no-tags", remote, f"+refs/heads/{named[1]}:{tracking}", timeout=600)
    return Base(remote, named[1], git(checkout, "rev-parse", tracking))


def _free_name(checkout: Path, base: Base, wanted: str) -> str:
    taken = git(checkout, "for-each-ref", "--format=%(refname)", "refs/heads").split()
    if base.remote:
        taken += git(checkout, "ls-remote", "--heads", base.remote, f"{wanted}*").split()
    return next(name for name in numbered(wanted) if f"refs/heads/{name}" not in taken)


def _commit(folder: Path, proposal: Proposal) -> None:
    # Forced, because many projects ignore the agents' folders as a whole.
    if proposal.paths:
        git(folder, "add", "--force", "--sparse", "--", *proposal.paths, env={"GIT_LITERAL_PATHSPECS": "1"})
    if not git(folder, "diff", "--cached", "--name-only"):
        raise FrictionError("The default branch has these changes already, so there is nothing to propose.")
    git(folder, "commit", "--quiet", "--file", "-", stdin=f"{proposal.title}\n\n{proposal.reason}", timeout=600)
