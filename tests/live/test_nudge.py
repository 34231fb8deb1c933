import time

import pytest

from frictionloop.config import save_setting
from frictionloop.kernel import hook_files
from frictionloop.kernel.verdicts import split_verdict
from frictionloop.live import corrections
from frictionloop.store import events
from tests.live.support import Session, settle
from tests.support import Transcript, event, wait_for


def stored(store):
    settle()
    return {each.quote: each for each in events.select(store)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fl:y", ("yes", "")),
        ("  FL:Yes \n", ("yes", "")),
        ("fl:n carry on", ("no", "carry on")),
        ("fl:ignore, thanks", ("ignore", "thanks")),
        ("fl：y", ("yes", "")),
        ("fl:yellow", (None, "fl:yellow")),
        ("say fl:y", (None, "say fl:y")),
    ],
)
def test_verdict_words(text, expected):
    assert split_verdict(text) == expected


def test_yes_saves_the_nudged_correction_and_stops_the_prompt(repo, store):
    session = Session(repo)
    assert "fl:y" in session.say("no, use uv, not pip").notice
    reply = session.say("fl:y")
    assert reply["continue"] is False and "no, use uv, not pip" in reply["stopReason"]
    assert {quote: each.verdict for quote, each in stored(store).items()} == {"no, use uv, not pip": "yes"}
    assert "nothing in this conversation" in session.say("fl:y")["stopReason"]


def test_a_prefix_records_the_verdict_and_lets_the_rest_through(repo, store):
    session = Session(repo)
    session.say("no, use uv, not pip")
    reply = session.say("fl:n now add a login page")
    assert "continue" not in reply and "Disregard" in reply.context
    assert [each.verdict for each in stored(store).values()] == ["no"]


def test_a_verdict_answers_only_its_own_conversation(repo, store):
    Session(repo).say("no, use uv, not pip")
    other = Session(repo)
    other.tool("PostToolUse", "Bash", command="ls")
    assert "nothing in this conversation" in other.say("fl:y")["stopReason"]
    assert [each.verdict for each in stored(store).values()] == [None]


def test_a_verdict_follows_the_event_once_the_transcript_has_been_read(repo, store):
    transcript = Transcript(repo, start=time.time() - 5).person("install requests").shell("pip install requests")
    session = Session(repo, transcript)
    session.say("no, use uv, not pip")
    transcript.person("no, use uv, not pip").agent("You're right, using uv.")
    session.fire("Stop")
    settle()
    session.say("fl:y")
    transcript.person("fl:y")
    session.fire("SessionEnd")
    (found,) = stored(store).values()
    assert (found.origin, found.verdict) == ("transcript", "yes") and "pip install" in found.action


def test_nudges_are_limited_across_conversations(repo):
    assert Session(repo).say("no, use uv, not pip").notice
    assert not Session(repo).say("never commit to main").notice
    save_setting("behavior", "notification_cooldown_minutes", 0)
    assert [bool(Session(repo).say("never commit to main").notice) for _ in range(6)] == [True] * 4 + [False] * 2
    hook_files.save(hook_files.live_path("nudges"), [time.time() - 90_000] * 5)
    assert Session(repo).say("never commit to main").notice


@pytest.mark.parametrize("how", ["setting", "FRICTIONLOG_SILENT", "FRICTIONLOOP_SILENT"])
def test_silent_mode_still_captures(repo, store, monkeypatch, how):
    if how == "setting":
        save_setting("behavior", "silent_mode", True)
    else:
        monkeypatch.setenv(how, "on")
    assert not Session(repo).say("no, use uv, not pip")
    assert list(stored(store)) == ["no, use uv, not pip"]


def test_ordinary_prompts_and_one_off_complaints_get_no_nudge(repo):
    assert not Session(repo).say("add a login page")
    assert not Session(repo).say("it still fails with the same error")


def test_verdicts_move_the_threshold(repo, store):
    events.add(store, [event(repo, f"no, not {n}", verdict="no", durable=0.5) for n in range(4)])
    raised = corrections.threshold(store)
    events.add(store, [event(repo, f"always {n}", verdict="yes", durable=0.7, time=time.time()) for n in range(4)])
    assert corrections.USUAL_THRESHOLD < corrections.threshold(store) < raised


def test_only_the_typed_turn_is_a_correction(repo, store):
    session = Session(repo)
    assert not session.say("<task-notification>Build failed. No, don't retry, use the cache.</task-notification>")
    assert not session.say("[frictionloop] No, never do that.")
    session.say("no, use uv, not pip")
    assert list(stored(store)) == ["no, use uv, not pip"]


def test_corrections_in_other_scripts_are_stored_intact(repo, store):
    corrections = ["不对，要用 uv", "違う、uv を使って", "아니, uv 써"]
    for prompt in [*corrections, "No problem, 続けて", "これで合っていますか？"]:
        Session(repo).say(prompt)
    assert sorted(stored(store)) == sorted(corrections)


def test_a_secret_never_reaches_the_disk(repo, store, home):
    session = Session(repo)
    session.say("no, use DEMO_API_KEY=not-a-real-key-12345")
    assert "DEMO_API_KEY" in session.say("fl:y")["stopReason"]
    settle()
    files = [path for path in (home / ".frictionloop").rglob("*") if path.is_file()]
    assert not [path for path in files if b"not-a-real-key" in path.read_bytes()]


def test_a_message_too_long_for_the_shared_pipe_still_arrives(repo, store):
    Session(repo).say("remember: " + "金额一律以分为单位。" * 150)
    wait_for(lambda: stored(store))
    assert [each.verdict for each in stored(store).values()] == ["yes"]


def test_a_first_message_is_judged_as_the_scan_will_judge_it(repo, store):
    session = Session(repo)
    session.start()
    session.say("pip install requests, then fix the spelling in the changelog")
    assert stored(store) == {}
    assert "fl:y" in session.say("no, use uv, not pip").notice
