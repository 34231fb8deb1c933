"""A bare remote, and members who each have a home and a clone of their own."""

import json
import os
import subprocess
import sys

from frictionloop.git import git
from frictionloop.projects import locate
from frictionloop.store import Store
from frictionloop.team import remote
from tests.support import Transcript, init_repository


def bare_remote(folder):
    seed = init_repository(folder / "seed")
    git(folder, "clone", "-q", "--bare", str(seed), "shop.git")
    return folder / "shop.git"


class Member:
    def __init__(self, bare, name, monkeypatch):
        self.home, self._monkeypatch = bare.parent / name, monkeypatch
        self.home.mkdir()
        git(self.home, "clone", "-q", str(bare), "shop")
        self.clone = self.home / "shop"
        self.place = locate(self.clone)

    def conversation(self, **options):
        self._monkeypatch.setenv("HOME", str(self.home))
        self._monkeypatch.setenv("USERPROFILE", str(self.home))
        return Transcript(self.clone, **options).person("Review the pull request")

    def stumble(self):
        talk = self.conversation().shell("gh pr diff 4711 --stat", "unknown flag: --stat")
        return talk.shell("gh pr diff 4711 --name-only")

    def store(self):
        (self.home / ".frictionloop").mkdir(exist_ok=True)
        return Store(self.home / ".frictionloop")

    def start(self, *args):
        environment = {**os.environ, "HOME": str(self.home), "USERPROFILE": str(self.home)}
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, "-m", "frictionloop", *args]
        return subprocess.Popen(command, cwd=self.clone, env=environment, encoding="utf-8", **pipes)

    def fl(self, *args, code=0):
        process = self.start(*args)
        out, err = process.communicate(timeout=120)
        assert process.returncode == code, out + err
        return json.loads(out) if "--json" in args else out + err


def publish(member, member_id, content):
    """Put any text on the remote as some member's record."""
    with remote.connect(str(member.clone), "origin") as connection:
        connection.publish(member_id, content if isinstance(content, str) else json.dumps(content))


def record(**parts):
    return {"version": 1, "stumbles": [], "proposals": [], "outcomes": [], **parts}


def stumble(signature="gh pr diff --stat", cause="unknown flag", conversations=1, week="2999-01-07"):
    return {"cause": cause, "signature": signature, "conversations": conversations, "week": week}


def refs(bare):
    return git(bare, "for-each-ref", "--format=%(refname)", remote.REFS).split()
