"""`fl review` as a person meets it, on a real pseudo-terminal."""

import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from frictionloop.config import load_config, save_setting
from tests.llm.support import UV, StubAgent, said, stumbled
from tests.support import commit

termios = pytest.importorskip("termios")


class Terminal:
    def __init__(self, master, process):
        self.master, self.process, self.unread = master, process, ""

    def wait_for(self, text):
        """All that was shown up to that text."""
        deadline = time.monotonic() + 60
        while text not in self.unread:
            assert time.monotonic() < deadline, self.unread
            ended = self.process.poll() is not None
            if select.select([self.master], [], [], 0.1)[0]:
                self.unread += os.read(self.master, 65536).decode(errors="replace")
            else:
                assert not ended, self.unread
        before, _, self.unread = self.unread.partition(text)
        return before

    def press(self, keys, after="q done"):
        """Keys that arrive before the program listens for single ones would be thrown away."""
        shown = self.wait_for(after)
        deadline = time.monotonic() + 60
        while termios.tcgetattr(self.master)[3] & termios.ICANON and time.monotonic() < deadline:
            time.sleep(0.005)
        os.write(self.master, keys.encode())
        return shown

    def enter(self, line, after):
        shown = self.wait_for(after)
        os.write(self.master, f"{line}\n".encode())
        return shown


@contextmanager
def review():
    master, slave = os.openpty()
    command, environment = [sys.executable, "-m", "frictionloop", "review"], {**os.environ, "NO_COLOR": "1"}
    with subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=environment) as process:
        try:
            yield Terminal(master, process)
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(master)
            os.close(slave)


@pytest.fixture
def history(repo):
    commit(repo, {"AGENTS.md": "# Shop\n\n- Keep routes in kebab-case.\n"})
    stumbled(repo)
    said(repo, "no, use uv, not pip", "I told you we use uv, stop using pip")
    return StubAgent(themes={"uv": UV})


def test_one_key_sends_the_pack_and_the_diff_comes_before_the_edit(repo, history):
    with review() as terminal:
        offer = terminal.press("y", after="never ask")
        assert "bytes" in offer and "Claude Code" in offer
        assert "gh pr diff --stat" in terminal.press("r")
        assert "“no, use uv, not pip”" in terminal.press("e")
        terminal.press(" Always.\n", after="> Install")
        terminal.press("a")
        assert f"+- {UV['rule']} Always." in terminal.wait_for("Write this?")
        assert "uv" not in (repo / "AGENTS.md").read_text(encoding="utf-8")
        terminal.enter("y", after="]")
        terminal.wait_for("1 added, 1 rejected")
    assert (repo / "AGENTS.md").read_text(encoding="utf-8").endswith(f"- {UV['rule']} Always.\n")
    assert load_config().llm.provider == "claude"


def test_a_refusal_is_remembered_and_bulk_approval_leaves_out_guesses(repo, history):
    stumbled(repo, "git log --stats", "git log --stat", times=2)
    with review() as terminal:
        terminal.press("x", after="never ask")
        terminal.press("A")
        shown = terminal.enter("n", after="Write this?")
        assert "a guess from your words" in shown and "+- " in shown
        terminal.wait_for("Nothing was written")
    with review() as terminal:
        assert "never ask" not in terminal.press("q")
    assert not history.calls and not (repo / ".frictionloop").exists()


def test_a_full_document_offers_to_merge_two_rules(repo):
    commit(repo, {"AGENTS.md": "- Keep routes in kebab-case.\n- Always keep the routes in kebab-case.\n"})
    save_setting("rules", "max_lines", 2)
    stumbled(repo)
    with review() as terminal:
        terminal.press("a")
        assert "the cap is 2" in terminal.enter("1", after="Make room")
        terminal.press("\n", after="> Keep")
        terminal.enter("y", after="Write this?")
        terminal.wait_for("1 added")
    kept, added = (repo / "AGENTS.md").read_text(encoding="utf-8").splitlines()
    assert kept == "- Keep routes in kebab-case." and "gh pr diff" in added
