"""friction-guard's known faults, none of which may be ours."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from frictionloop.hosts.installer import Site
from frictionloop.hosts.openclaw import installer
from frictionloop.tone import control, profiles
from tests.tone.support import CALM, IRRITATED, LIST, Chat


@pytest.mark.parametrize(
    "text",
    [
        "Make sure the build passes before the release goes out today.",
        "Deploy the service to AWS when the tests are green.",
        "Could you please rename the helper?",
        "Write a shitake risotto recipe for the assistant.",
        "ok",
    ],
)
def test_calm_requests_are_calm_on_a_new_profile(text):
    assert Chat().say(text) == 0


def test_different_requests_are_no_repetition():
    chat = Chat()
    assert chat.chat(CALM) == [0] * 6
    assert (chat.profile.incidents, chat.note) == ([], "")


def test_time_ends_constraints_and_a_high_signature_does_not_renew_them():
    chat = Chat()
    for _ in range(4):
        chat.reply(LIST)
        chat.say("What the fuck is this garbage, you idiot?")
    until = chat.profile.constraints["DEFAULT_PROSE"].until
    chat.chat(CALM[:3], after=10)
    assert chat.signature("bullet_mismatch") > 0.7
    assert chat.profile.constraints["DEFAULT_PROSE"].until == until
    chat.wait(24 * 365)
    chat.say(CALM[0])
    assert chat.note == ""
    assert chat.signature("bullet_mismatch") < 0.01


def test_execute_first_ends_once_a_tool_has_run():
    chat = Chat()
    for text in (CALM[0], "And?"):
        chat.say(text)
        chat.reply("I'll look that up for you.")
    chat.say(IRRITATED)
    assert "EXECUTE_FIRST" in chat.note
    chat.reply("It leaves at ten.", acted=True)
    chat.say(CALM[1])
    assert chat.note == ""


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_plugin_loads_from_where_it_is_installed_with_nothing_beside_it(home):
    installer.install(Site("user", home, home / "frictionloop-hook"))
    index = (home / ".openclaw/extensions/frictionloop/index.js").as_uri()
    script = f"(await import({index!r})).default.register({{on: (name) => console.log(name)}})"
    done = subprocess.run(["node", "--input-type=module", "-e", script], capture_output=True, text=True, check=True)
    assert "before_prompt_build" in done.stdout


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: b"\0" * 4])
def test_a_half_written_profile_starts_afresh(damage):
    with profiles.Editing("", 1.0) as profile:
        profile.level = 2
    path = Path(profiles.path_of(profiles.LOCAL))
    path.write_bytes(damage(path.read_bytes()))
    with profiles.Editing("", 2.0) as profile:
        assert profile.level == 0
    assert profiles.load(profiles.LOCAL).updated == 2.0


def test_a_turn_that_was_half_written_loses_only_itself():
    path = Path(profiles.path_of(profiles.LOCAL))
    for level in (1, 2):
        with profiles.Editing("", 1.0) as profile:
            profile.level = level
    path.write_bytes(path.read_bytes()[:-5])
    with profiles.Editing("", 2.0) as profile:
        assert profile.level == 1
        profile.level = 3
    assert profiles.load(profiles.LOCAL).level == 3


def test_earlier_states_do_not_pile_up_or_keep_a_phrase_that_was_taken_back():
    path, sizes = Path(profiles.path_of(profiles.LOCAL)), []
    for _ in range(30):
        with profiles.Editing("", 1.0) as profile:
            profile.bans["delve"] = (9.0, "asked")
        sizes.append(path.stat().st_size)
    assert max(sizes) < 9 * sizes[0]
    with profiles.Editing("", 1.0) as profile:
        profile.bans.clear()
    assert b"delve" not in path.read_bytes()


def test_writers_at_once_lose_nothing():
    script = """
from frictionloop.tone import profiles
for _ in range(10):
    with profiles.Editing("telegram:default:7", 1.0) as profile:
        profile.baseline.turns += 1
"""
    writers = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(6)]
    assert [writer.wait() for writer in writers] == [0] * 6
    assert [profiles.load(person).baseline.turns for person in profiles.people()] == [60]


def test_nothing_is_sent_out_and_everything_can_be_lifted(monkeypatch):
    monkeypatch.delattr(socket, "socket")
    chat = Chat()
    chat.now = 4_000_000_000.0
    chat.say('Stop with the bullet points. Stop saying "no worries".')
    chat.reply(LIST)
    profiles.save(profiles.LOCAL, chat.profile)
    control.lift(profiles.LOCAL, "default_prose")
    control.lift(profiles.LOCAL, "No worries")
    chat.profile = profiles.load(profiles.LOCAL)
    assert chat.note == ""
