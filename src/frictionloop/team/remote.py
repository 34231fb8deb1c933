"""Records on a git remote: one ref for each member, holding one commit with no parent.

Members never write to the same ref, so pushes cannot collide, and deleting a ref leaves no history behind.
All the work is done in a scratch repository, so nothing that is pulled ever enters the project's own.
"""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from frictionloop.errors import FrictionError
from frictionloop.git import GitError, git, settings_environment, try_git
from frictionloop.team.record import MAX_BYTES

REFS = "refs/frictionloop/team"
FILE = "record.json"
AUTHOR = ("frictionloop", "team@frictionloop.invalid")
MAX_MEMBERS = 2000
MAX_DOWNLOAD = 64 * 1024 * 1024

_FETCH_SECONDS = 120
_MEMBER = re.compile(r"[0-9a-f]{16}")
# A fixed date too: a real one would give away the time zone.
_IDENTITY = {
    f"GIT_{role}_{detail}": value
    for role in ("AUTHOR", "COMMITTER")
    for detail, value in zip(("NAME", "EMAIL", "DATE"), (*AUTHOR, "2000-01-01T00:00:00Z"), strict=True)
}
_HOW_TO_CONNECT = (
    r"^(credential|http|url|ssh|protocol)\.|^core\.(sshcommand|askpass|gitproxy)$"
    r"|^remote\..*\.(url|pushurl|proxy|uploadpack|receivepack)$"
)


def choose(checkout: str, wanted: str) -> str:
    """The remote that was asked for, else origin, else the only one."""
    listed = try_git(checkout, "remote")
    if listed is None:
        raise FrictionError(f"{checkout} is not a git repository. A team shares its counts through a git remote.")
    names = listed.split()
    if not names:
        raise FrictionError("This repository has no remote. A team shares its counts through one: git remote add ...")
    name = wanted or (names[0] if len(names) == 1 else "origin")
    if name not in names:
        raise FrictionError(f"There is no remote called {name}. Choose one with --remote: {', '.join(names)}.")
    return name


def addresses(checkout: str, name: str) -> list[str]:
    """Where a push goes, without any password in the address."""
    urls = git(checkout, "remote", "get-url", "--push", "--all", "--", name).splitlines()
    return [re.sub(r"(?<=://)[^/]*@", "", url) for url in urls]


@contextmanager
def connect(checkout: str, name: str) -> Iterator["Remote"]:
    with tempfile.TemporaryDirectory(prefix="frictionloop-team-", ignore_cleanup_errors=True) as scratch:
        yield Remote(checkout, name, Path(scratch))


class Remote:
    def __init__(self, checkout: str, name: str, scratch: Path) -> None:
        self._checkout, self._name, self._scratch = checkout, name, scratch
        self._environment = {"GIT_DIR": str(scratch), **_IDENTITY}
        hashes = git(checkout, "rev-parse", "--show-object-format")
        git(scratch, "init", "--quiet", "--bare", "--template=", f"--object-format={hashes}", env=self._environment)
        self._borrow_settings()

    def publish(self, member: str, text: str) -> None:
        blob = self._git("hash-object", "-w", "--stdin", stdin=text)
        tree = self._git("mktree", stdin=f"100644 blob {blob}\t{FILE}\n")
        self._push(f"+{self._git('commit-tree', '--no-gpg-sign', '-m', 'Counts', tree)}:{REFS}/{member}")

    def remove(self, member: str) -> None:
        self._push(f":{REFS}/{member}")

    def records(self) -> tuple[dict[str, bytes], dict[str, str]]:
        """Each member's file, and why the other refs were passed over."""
        self._fetch()
        listing = self._git("for-each-ref", f"--count={MAX_MEMBERS + 1}", "--format=%(refname:lstrip=3) %(objectname)")
        commits = dict(line.split(" ") for line in listing.split("\n") if line)
        if len(commits) > MAX_MEMBERS:
            raise FrictionError(f"{self._name} has more than {MAX_MEMBERS:,} refs under {REFS}, which is the limit.")
        described = self._git("cat-file", "--batch-check", stdin="".join(f"{id}:{FILE}\n" for id in commits.values()))
        blobs, refused = {}, {}
        for member, (blob, kind, *size) in zip(commits, map(str.split, described.splitlines()), strict=True):
            if not _MEMBER.fullmatch(member) or kind != "blob":
                refused[member] = "it is not a member's record"
            elif int(size[0]) > MAX_BYTES:
                refused[member] = f"it is over the limit of {MAX_BYTES // 1024} KB"
            else:
                blobs[member] = (blob, int(size[0]))
        return self._contents(blobs), refused

    def _contents(self, blobs: dict[str, tuple[str, int]]) -> dict[str, bytes]:
        wanted = "".join(f"{blob}\n" for blob, _ in blobs.values())
        stream = self._git("cat-file", "--batch", stdin=wanted).encode("utf-8", "surrogateescape")
        found, end = {}, -1
        for member, (_, size) in blobs.items():
            start = stream.index(b"\n", end + 1) + 1
            end = start + size
            found[member] = stream[start:end]
        return found

    def _fetch(self) -> None:
        """git has no limit on what it fetches, so the download is watched as it grows."""
        options = ("--quiet", "--no-tags", "--depth=1", "--keep", "--no-auto-gc", "--no-recurse-submodules")
        command = ["git", "-C", self._checkout, "fetch", *options, "--", self._name, f"+{REFS}/*:{REFS}/*"]
        if not self._git("ls-remote", "--", self._name, f"{REFS}/*"):
            return  # a shallow fetch of nothing is an error
        environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0", **self._environment}
        deadline = time.monotonic() + _FETCH_SECONDS
        with tempfile.TemporaryFile() as errors:
            with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stderr=errors) as fetch:
                try:
                    while fetch.returncode is None:
                        with suppress(subprocess.TimeoutExpired):
                            fetch.wait(0.05)
                        self._hold_limits(deadline)
                finally:
                    fetch.terminate()
            if fetch.returncode:
                errors.seek(0)
                raise GitError(f"git fetch failed: {errors.read(2000).decode('utf-8', 'replace').strip()}")

    def _hold_limits(self, deadline: float) -> None:
        size = 0
        for file in self._scratch.glob("objects/pack/*"):
            with suppress(FileNotFoundError):  # git renames a pack once it is whole
                size += file.stat().st_size
        if size > MAX_DOWNLOAD:
            raise FrictionError(f"{REFS} on {self._name} holds more than {MAX_DOWNLOAD >> 20} MB, which is the limit.")
        if time.monotonic() > deadline:
            raise GitError(f"git fetch did not finish in {_FETCH_SECONDS} s.")

    def _push(self, refspec: str) -> None:
        options = ("--quiet", "--no-signed", "--no-follow-tags", "--recurse-submodules=no")
        self._git("push", *options, "--", self._name, refspec)

    def _borrow_settings(self) -> None:
        """Reach the remote as the project does: by its address, credentials and proxy. They are written nowhere."""
        query = ("config", "--null", "--get-regexp", _HOW_TO_CONNECT)
        shared = []
        with suppress(GitError):  # there may be none
            shared = self._git(*query).split("\0")
        own = [each.partition("\n") for each in git(self._checkout, *query).split("\0") if each and each not in shared]
        self._environment |= settings_environment([(key, value if given else "true") for key, given, value in own])

    def _git(self, *args: str, stdin: str = "") -> str:
        # From the checkout, since a remote's address may be relative to it.
        return git(self._checkout, *args, stdin=stdin, env=self._environment)
