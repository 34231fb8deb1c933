import json

import pytest

from frictionloop.hosts import lines
from frictionloop.hosts.claude_code import reader
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Action, Interrupt, Result, Turn
from tests.support import REFUSAL, SAMPLES, Transcript

SHOP = SAMPLES / "claude-code" / "projects" / "-home-dev-shop"


def steps(path, kind=object, bookmark=None):
    read = reader.read(path, bookmark or Bookmark())
    return [step for conversation in read for step in conversation.steps if isinstance(step, kind)]


def said(path, bookmark=None):
    return [turn.text for turn in steps(path, Turn, bookmark)]


def sample(prefix):
    return next(SHOP.glob(f"{prefix}*.jsonl"))


def append(talk, **record):
    with talk.path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(record) + "\n")


def test_refusals_with_and_without_words_and_a_note_beside_a_yes():
    path = sample("142060ca")
    assert [result.outcome for result in steps(path, Result)] == ["refused", "refused", "ok"]
    assert [(turn.via, turn.text) for turn in steps(path, Turn)] == [
        ("prompt", "Install requests"),
        ("denial", "use uv add, never pip, in this repo"),
        ("prompt", "Remove the build folder"),
        ("prompt", "Create notes.txt"),
        ("prompt", "but put notes under docs next time"),
    ]


def test_an_interrupted_command_is_no_refusal_and_queued_messages_count_once():
    path = sample("96757891")
    assert [result.outcome for result in steps(path, Result)] == ["interrupted", "ok"]
    assert len(steps(path, Interrupt)) == 2
    assert said(path).count("also keep the output short") == said(path).count("thanks, that is enough") == 1


def test_a_subagent_has_actions_but_no_typed_turns():
    path = next(SHOP.glob("*/subagents/*.jsonl"))
    (conversation,) = reader.read(path, Bookmark())
    assert conversation.subagent
    assert conversation.session == path.parents[1].name
    assert steps(path, Action)
    assert not said(path)


def test_compaction_summaries_and_notifications_are_not_turns():
    assert not [text for text in said(sample("d1551454")) if text.startswith(("<", "This session"))]


def test_every_sample_is_recognised_and_the_prompt_history_is_not():
    assert all(reader.recognises(path, path.read_bytes()[:65536]) for path in SHOP.rglob("*.jsonl"))
    prompts = SAMPLES / "claude-code" / "history.jsonl"
    assert not reader.recognises(prompts, prompts.read_bytes())


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [
        ("<system-reminder>No, never do that.</system-reminder>\ncarry on", ["carry on"]),
        ("<ide_opened_file>a.py</ide_opened_file>", []),
        ("<teammate-message from='x'>no, wrong</teammate-message>", []),
        ("Implement the following plan:\n\nNever use pip.", []),
        ("<command-name>/fix</command-name><command-args>use uv, not pip</command-args>", ["use uv, not pip"]),
        ("<bash-stdout>no such file</bash-stdout>", []),
    ],
)
def test_only_typed_words_are_turns(prompt, typed):
    assert said(Transcript("/srv/shop").person(prompt).path) == typed


def test_a_headless_run_refuses_on_nobodys_behalf():
    fields = {"toolDenialKind": "user-rejected", "permissionDecision": {"source": "config"}}
    talk = Transcript("/srv/shop").tool("Bash", {"command": "rm x"}, REFUSAL, failed=True, **fields)
    assert steps(talk.path, Result)[0].outcome == "blocked"


@pytest.mark.parametrize(("version", "expected"), [("2.1.44", ["start", "no, use uv"]), ("2.1.200", ["start"])])
def test_an_old_client_left_a_mid_turn_message_only_in_its_queue(version, expected):
    talk, bookmark = Transcript("/srv/shop").person("start", version=version), Bookmark()
    append(talk, type="queue-operation", operation="enqueue", timestamp="2026-02-01T10:00:00Z", content="taken back")
    append(talk, type="queue-operation", operation="popAll")
    append(talk, type="queue-operation", operation="enqueue", timestamp="2026-02-01T10:00:05Z", content="no, use uv")
    first = said(talk.path, bookmark)
    append(talk, type="queue-operation", operation="remove")
    assert first + said(talk.path, bookmark) == expected


def test_bad_lines_are_counted_and_their_neighbours_kept():
    talk, bookmark = Transcript("/srv/shop").person("one \ud83d"), Bookmark()
    with talk.path.open("ab") as file:
        file.write(b'{"type": "user", "mess\n\n\xff\xfe\n[1, 2]\n{"type": "user", "message": 3}\n{"type": "new"}\n')
    assert said(talk.person("two").path, bookmark) == ["one ?", "two"]
    assert bookmark.bad_lines == 4


def test_a_line_still_being_written_waits_for_the_next_reading():
    talk, bookmark = Transcript("/srv/shop").person("one").person("two"), Bookmark()
    whole = talk.path.read_bytes()
    talk.path.write_bytes(whole[:-20])
    assert said(talk.path, bookmark) == ["one"]
    talk.path.write_bytes(whole)
    assert said(talk.path, bookmark) == ["two"]
    assert bookmark.bad_lines == 0


def test_a_file_saved_on_windows_reads_the_same():
    talk = Transcript("/srv/shop").person("one").person("two")
    talk.path.write_bytes(b"\xef\xbb\xbf" + talk.path.read_bytes().strip().replace(b"\n", b"\r\n"))
    assert said(talk.path) == ["one", "two"]


def test_a_replaced_file_is_read_from_its_start():
    talk, bookmark = Transcript("/srv/shop").person("one"), Bookmark()
    said(talk.path, bookmark)
    talk.path.unlink()
    assert said(talk.person("other").person("more").path, bookmark) == ["other", "more"]


def test_a_line_over_the_limit_is_skipped_and_counted(monkeypatch):
    monkeypatch.setattr(lines, "LINE_LIMIT", 1_000_000)
    talk, bookmark = Transcript("/srv/shop").person("one").person("x" * 1_500_000).person("two"), Bookmark()
    assert said(talk.path, bookmark) == ["one", "two"]
    assert (bookmark.long_lines, bookmark.bad_lines) == (1, 0)


def test_the_config_folder_can_be_moved(monkeypatch, tmp_path):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "moved"))
    assert reader.roots() == [tmp_path / "moved" / "projects"]


@pytest.mark.parametrize("entrypoint", ["sdk-cli", "sdk-ts", "claude-desktop"])
def test_front_ends_send_typed_words_as_scripts_do(entrypoint):
    marks = {"entrypoint": entrypoint, "promptSource": "sdk"}
    talk = Transcript("/srv/shop").person("use uv", **marks)
    talk.person("never use pip", origin={"kind": "task-notification", "subkind": "scheduled-trigger"}, **marks)
    assert said(talk.path) == ["use uv"]
