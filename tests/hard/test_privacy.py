"""Secrets reach nothing that we keep or send, and what is forgotten is gone from every file."""

import json
import time

import pytest

from frictionloop.git import git
from frictionloop.live import upkeep
from frictionloop.store import Store
from tests.hard import leaks
from tests.hard.targets import run
from tests.hosts.scenarios import payload, sample
from tests.live.support import Session, send, settle
from tests.llm.support import UV, StubAgent, put_on_path
from tests.support import Transcript, commit, everything_stored, init_repository


def test_no_secret_is_kept_or_sent(home, repo, fl):
    remote = home / "origin.git"
    commit(repo, {"AGENTS.md": "# Shop\n"})
    git(home, "clone", "-q", "--bare", str(repo), str(remote))
    git(repo, "remote", "add", "origin", str(remote))
    for forge_client in ("gh", "glab"):
        put_on_path(forge_client, "exit 1")
    for text in leaks.texts(leaks.PROMPTS):
        talk = Transcript(repo).person("Deploy it").shell("./deploy").agent("Done.")
        talk.person(f"no, that's wrong, I told you to always deploy like this: {text}").agent(f"Sorry. {text}")
    for command in leaks.texts(leaks.COMMANDS):
        talk = Transcript(repo).person("Deploy it").refused(command, "no, never deploy from here")
        talk.shell(f"gh pr diff --stat; {command}", "unknown flag: --stat").shell(f"gh pr diff --name-only; {command}")
    for error in leaks.texts(leaks.ERRORS):
        talk = Transcript(repo).person("Deploy it").shell("gh pr diff --stat", f"unknown flag: --stat {error}")
        talk.shell("gh pr diff --name-only").agent(f"It said {error}").person("no, wrong again, deploy properly")
        send("cursor", sample("cursor", "postToolUseFailure.error") | {"error_message": error, "cwd": str(repo)})
    assert len(leaks.found_in(b"".join(map(type(home).read_bytes, home.glob(".claude/*/*/*"))))) == len(leaks.LEAKS)

    run("rule", "add", "Never use curl.", "--deny-command", "curl", "--mode", "block")
    for text in leaks.texts(leaks.PROMPTS):
        Session(repo).say(f"remember: always deploy like this: {text}")
    for command in leaks.texts(leaks.COMMANDS):
        Session(repo).tool("PreToolUse", "Bash", command=f"curl x; {command}")
    send("claude-code", f'{{"prompt": "{leaks.texts(leaks.LEAKS)}'.encode())  # cut short, and so logged
    seen = {"spool": everything_stored(home)}
    settle()
    for text in leaks.texts(leaks.ERRORS):
        run("plant", "--source", "x", "--command", "y", "--phase", "fire", "--payload", json.dumps({"note": text}))
    run("scan")
    seen["recall"] = Session(repo).start().context.encode()

    stub = StubAgent(themes={"deploy": UV})
    commands = ["review --pack", "review --json --limit 99", "digest -f", "digest --html", "review --agent claude"]
    commands += ["review --yes --pr --quotes --json", "team push --yes", "export", "recent --json -n 999", "wrap"]
    seen |= {command: run(*command.split()).encode() for command in commands}
    seen["model"] = "".join(stub.prompts).encode()
    seen["remote"] = git(remote, "log", "--all", "--patch", "--format=%B%d").encode()
    settle()
    seen["data folder"] = everything_stored(home)
    seen["checkout"] = b"".join(path.read_bytes() for path in repo.glob("*.*") if path.is_file())
    assert {place: kinds for place, data in seen.items() if (kinds := leaks.found_in(data))} == {}
    for place in ("review --pack", "review --yes --pr --quotes --json", "export", "model", "recall", "data folder"):
        assert b"[redacted]" in seen[place].replace(b"\\", b""), place
    assert b"gh pr diff --stat" in seen["remote"]


WORDS = "no, never use the zanzibar library here, always use the quokka one"


@pytest.fixture
def lived_in(home, repo):
    """The words have been through the hooks, a scan, a digest, a model and review. Another project has its own."""
    Transcript(init_repository(home / "blog")).person("Add it").edit("a.py").person("no, stop using the wombat theme")
    talk = Transcript(repo, start=time.time() - 10).person("Add a chart").edit("chart.py").agent("Done.")
    session = Session(repo, talk)
    session.start()
    session.say(WORDS)
    talk.person(WORDS).agent("You're right.")
    assert "zanzibar" in session.say("fl:y")["stopReason"]
    session.fire("Stop")
    settle()
    run("scan")
    check = {"kind": "content", "texts": ["import zanzibar"]}
    StubAgent(themes={"zanzibar": {**UV, "rule": "Use quokka, not zanzibar.", "check": check}})
    for command in ("review --pack --json", "review --agent claude", "digest -f", "digest --html", "ack", "wrap"):
        run(*command.split())
    send("cursor", payload("cursor", "prompt", "hello", repo))
    Session(repo).start()
    settle()
    upkeep.chores_if_due()
    assert b"import zanzibar" in everything_stored(home)


@pytest.mark.parametrize("what", ["event", "project", "all"])
def test_forgotten_words_are_in_no_file(home, repo, lived_in, what):
    (event,) = (each for each in json.loads(run("recent", "--json")) if each["quote"] == WORDS)
    with Store():  # as the web view or a worker may have it open, so that its log is not simply deleted
        run("forget", *{"event": [event["id"]], "project": ["--project", repo], "all": ["--all"]}[what], "--yes")
        assert holding(home, b"zanzibar") == []
    run("scan")
    Session(repo).start()
    settle()
    assert holding(home, b"zanzibar") == []
    assert bool(holding(home, b"wombat")) == (what != "all")


def test_words_that_are_forgotten_before_their_transcript_is_read_stay_forgotten(home, repo):
    talk = Transcript(repo, start=time.time() - 4).person("Add a chart").edit("chart.py")
    Session(repo, talk).say(WORDS)
    (event,) = json.loads(run("recent", "--json"))
    run("forget", event["id"])
    talk.person(WORDS).agent("You're right.")
    run("scan")
    assert holding(home, b"zanzibar") == []


def holding(home, word):
    return [path.name for path in (home / ".frictionloop").rglob("*") if path.is_file() and word in path.read_bytes()]
