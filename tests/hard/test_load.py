"""Many hooks at once, and each stated limit with little memory."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from frictionloop.live import launcher, trouble
from tests.hard.targets import run
from tests.live.support import Session, settle
from tests.support import Transcript, commit

MB = 1 << 20
CORRECTION = "no, never use pip here, always use uv"
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to its data limit")


def test_64_hooks_at_once_beside_a_scan(repo, store):
    run("rule", "add", "Use uv.", "--deny-command", "pip install", "--mode", "block", "--yes")
    launcher.install()
    for _ in range(400):
        talk = Transcript(repo).person("Add it")
        for number in range(10):
            talk.shell(f"make {number}")
        talk.person(CORRECTION)
    wishes = [f"remember: column {number} is always in cents" for number in range(32)]
    talks = [Transcript(repo, start=talk.time + 3570).person("Add it").person(wish) for wish in wishes]
    sessions = [Session(repo, talk) for talk in talks]
    # The scan stops after its first commit, and goes on as the hooks start.
    held = "from frictionloop.scan import scan; from frictionloop.store import Store; scan(Store(), (), lambda *_: "
    held += "print(flush=True) or __import__('sys').stdin.read())"
    with subprocess.Popen([sys.executable, "-c", held], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as scan:
        scan.stdout.readline()
        assert 0 < store.value("SELECT count(*) FROM conversations") < 432
        with ThreadPoolExecutor(64) as pool:
            said = [pool.submit(session.say, wish) for session, wish in zip(sessions, wishes, strict=True)]
            tried = [pool.submit(each.tool, "PreToolUse", "Bash", command="pip install x") for each in sessions]
            scan.communicate()
    assert scan.returncode == 0
    assert all("noted" in reply.result().notice for reply in said)
    assert all(reply.result()["hookSpecificOutput"]["permissionDecision"] == "deny" for reply in tried)
    Session(repo).fire("Stop")
    settle()
    assert sorted(store.column("SELECT quote FROM events WHERE verdict = 'yes'")) == sorted(wishes)
    assert store.value("SELECT count(*) FROM events") == 432
    assert store.value("SELECT count(*) FROM firings") == 32
    assert store.value("SELECT count(*) FROM actions") == 4000
    assert trouble.last_error() == ""


def capped(*command, stdin=b""):
    """What a program prints when it may have 300 MB of memory."""
    limited = ["sh", "-c", f'ulimit -d {300 * 1024}; exec "$@"', "sh", *command]
    done = subprocess.run(limited, input=stdin, capture_output=True, timeout=120)
    printed = (done.stdout + done.stderr).decode()
    assert done.returncode in (0, 1) and "MemoryError" not in printed + trouble.last_error(), printed
    return printed


def capped_fl(*arguments):
    return capped(sys.executable, "-m", "frictionloop", *arguments)


@linux
@pytest.mark.parametrize(("place", "end"), [("result", "😀"), ("prompt", "\ud83d")], ids=["emoji", "half of one"])
def test_a_transcript_line_just_under_the_limit(repo, store, end, place):
    text = "log " * (63 * MB // 4) + end  # that one character makes Python take four bytes, or two, for each
    talk = Transcript(repo).person("Add it")
    talk.person(text) if place == "prompt" else talk.tool("Bash", {"command": "cat log"}, text, failed=True)
    talk.edit("a.py").person(CORRECTION)
    assert "Skipped" not in capped_fl("scan")
    talk.path.unlink()
    assert CORRECTION in store.column("SELECT quote FROM events")


@linux
def test_a_transcript_line_far_over_the_limit(repo, store):
    talk = Transcript(repo).person("Add it").edit("a.py")
    with talk.path.open("ab") as file:
        file.truncate(400 * MB)
        file.write(b"\n")
    talk.person(CORRECTION)
    assert "1 line over the limit of 64 MB" in capped_fl("scan")
    assert store.column("SELECT quote FROM events") == [CORRECTION]


@linux
def test_a_hook_payload(repo):
    run("rule", "add", "Leave the lock file.", "--deny-edit", "uv.lock", "--mode", "block", "--yes")

    def reply(size):
        given = {"file_path": f"{repo}/uv.lock", "content": "a = { b };" * (size // 10 - 2) + "😀"}
        payload = Session(repo).payload("PreToolUse", tool_name="Write", tool_input=given)
        return capped(launcher.install(), "claude-code", stdin=json.dumps(payload).encode())

    assert '"deny"' in reply(16 * MB - 1000)
    assert reply(17 * MB) == ""
    assert "more than 16 MB" in trouble.last_error()


@linux
def test_an_instruction_file(repo):
    lines = "".join(
        f"- Keep table {number} sorted by its own key, as the reports expect.\n" for number in range(31_000)
    )
    commit(repo, {"AGENTS.md": lines[:1_990_000].rpartition("\n")[0] + "\n"})
    assert "Added" in capped_fl("rule", "add", "Use uv.", "--over-cap")
    with (repo / "AGENTS.md").open("ab") as file:
        file.truncate(400 * MB)
    for command in (["lint"], ["rule", "list"], ["rule", "add", "Use ruff.", "--doc", "AGENTS.md"]):
        assert "over the limit of 2 MB" in capped_fl(*command)


@linux
def test_rules(repo):
    texts = {number: f"Never run tool{number}." for number in range(2001)}
    (repo / "AGENTS.md").write_text("".join(f"- {text}\n" for text in texts.values()), encoding="utf-8")
    folder = repo / ".frictionloop" / "rules"
    folder.mkdir(parents=True)

    def write(number):
        check = f'[check]\nkind = "command"\ncommands = ["tool{number}"]\n'
        rule = f'document = "AGENTS.md"\ntext = "{texts[number]}"\nmode = "block"\n{check}'
        (folder / f"r{number:04}.toml").write_text(rule, encoding="utf-8")

    for number in range(2000):
        write(number)
    call = Session(repo).payload("PreToolUse", tool_name="Bash", tool_input={"command": "tool1999 x"})
    assert texts[1999] in capped(launcher.install(), "claude-code", stdin=json.dumps(call).encode())
    assert "can have 2,000 rules" in capped_fl("rule", "add", "Use uv.", "--over-cap")
    write(2000)
    assert "the limit is 2,000" in capped_fl("rule", "list")
