"""Opening a pull request for a branch that has been pushed, on GitHub, GitLab or whatever the remote is."""

import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import quote, urlencode

from msgspec import Struct

from frictionloop.git import git
from frictionloop.kernel.redaction import redact

_ADDRESS = re.compile(
    r"(?:(?P<scheme>\w+)://)?(?:[^@/]+@)?(?P<host>[\w.-]{2,})(?(scheme)(?P<port>:\d+)?/|:/?)(?P<path>.+?)(?:\.git)?/?"
)


class PullRequest(Struct, kw_only=True):
    branch: str
    base: str
    pushed: bool
    title: str
    body: str
    url: str = ""  # of the request if it was opened, else of the page that opens it
    opened: bool = False
    problem: str = ""  # why it was not opened


def open_request(checkout: Path, remote: str, request: PullRequest) -> None:
    """Open it with the forge's own program. Failing that, the branch is pushed, and a link does the rest."""
    address = _ADDRESS.fullmatch(git(checkout, "config", f"remote.{remote}.url"))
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
