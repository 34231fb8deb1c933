"""Propose file changes from a temporary worktree, so that the person's branch and uncommitted work are untouched."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlencode

from msgspec import Struct

from frictionloop.errors import FrictionError
from frictionloop.git import git, try_git
from frictionloop.kernel.redaction import redact
from frictionloop.phrasing import numbered

_ADDRESS = re.compile(
    r"(?:(?P<scheme>\w+)://)?(?:[^@/]+@)?(?P<host>[\w.-]{2,})(?(scheme)(?P<port>:\d+)?/|:/?)(?P<path>.+?)(?:\.git)?/?"
)


class Proposal(Struct):
    paths: list[str]  # relative to the worktree; nothing else is committed
    title: str
    body: str
    reason: str = ""  # the commit's body


class PullRequest(Struct, kw_only=True):
    branch: str
    base: str
    pushed: bool
    title: str
    body: str
    url: str = ""  # of the request if it was opened, else of the page that opens it
    opened: bool = False
    problem: str = ""  # why it was not opened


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
    _open(checkout, base, result)
    return result


@contextmanager
def _worktree(checkout: Path) -> Iterator[tuple[Path, Base]]:
    """The default branch as the remote has it now, checked out in a folder that is gone afterwards."""
    base = _base(checkout)
    with tempfile.TemporaryDirectory(prefix="frictionloop-") as parent:
        folder = Path(parent).resolve() / checkout.name
        try:
            git(
                checkout,
                "worktree",
                "add",
                "--quiet",
                "--detach",
                str(folder),
                base.commit,
                env=_scratch(),
                timeout=600,
            )
            yield folder, base
        finally:
            try_git(checkout, "worktree", "remove", "--force", str(folder))


def _scratch() -> dict[str, str]:
    """A scratch checkout needs no large files, and its post-checkout hook would install a whole project into it."""
    at = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    no_hooks = {f"GIT_CONFIG_KEY_{at}": "core.hooksPath", f"GIT_CONFIG_VALUE_{at}": os.devnull}
    return {"GIT_LFS_SKIP_SMUDGE": "1", "GIT_CONFIG_COUNT": str(at + 1), **no_hooks}


def _base(checkout: Path) -> Base:
    if not try_git(checkout, "rev-parse", "--verify", "--quiet", "HEAD"):
        raise FrictionError(f"A pull request needs a git repository with a commit, and {checkout} is not one.")
    remotes = git(checkout, "remote").split()
    if not remotes:
        local = (
            name for name in ("main", "master") if try_git(checkout, "rev-parse", "--verify", f"refs/heads/{name}")
        )
        branch = next(local, "HEAD")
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


def _open(checkout: Path, base: Base, request: PullRequest) -> None:
    """Open it with the forge's own program. Failing that, the branch is pushed, and a link does the rest."""
    address = _ADDRESS.fullmatch(git(checkout, "config", f"remote.{base.remote}.url"))
    host = address["host"] if address else ""
    if address:
        port = address["port"] if address["port"] and address["scheme"].startswith("http") else ""
        request.url = _link(host, f"https://{host}{port}/{address['path']}", request)
    commands = {
        "gh": ["pr", "create", "--base", request.base, "--head", request.branch, "--body-file", "-"],
        "glab": [
            *("mr", "create", "--target-branch", request.base, "--source-branch", request.branch),
            *("--description", request.body, "--yes"),
        ],
    }
    fitting = ["glab"] if "gitlab" in host else ["gh"] if "github" in host else list(commands)
    request.problem = f"{' or '.join(fitting)} is not installed"
    for name in fitting:
        if not (program := shutil.which(name)):
            continue
        command = [program, *commands[name], "--title", request.title]
        try:
            done = subprocess.run(
                command, cwd=checkout, input=request.body.encode(), capture_output=True, timeout=120, check=False
            )
        except subprocess.TimeoutExpired:
            request.problem = f"{name} did not answer"
            return
        if not done.returncode:
            links = re.findall(r"https?://\S+", done.stdout.decode("utf-8", "replace"))
            request.url, request.opened, request.problem = links[-1] if links else "", True, ""
            return
        request.problem = f"{name} said: {redact(' '.join(done.stderr.decode('utf-8', 'replace').split()))}"


def _link(host: str, site: str, request: PullRequest) -> str:
    if "gitlab" in host:
        fields = {"source_branch": request.branch, "target_branch": request.base, "title": request.title}
        link = f"{site}/-/merge_requests/new?" + urlencode({f"merge_request[{k}]": v for k, v in fields.items()})
    elif "bitbucket" in host:
        link = f"{site}/pull-requests/new?" + urlencode({"source": request.branch, "dest": request.base})
    else:
        link = f"{site}/compare/{quote(request.base)}...{quote(request.branch)}?expand=1"
    return link
