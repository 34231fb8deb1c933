import json
import shutil

import pytest
import zstandard

from frictionloop.hosts.codex import reader
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Action, Turn
from frictionloop.scan import scan
from tests.hosts.scenarios import outline, read, write_lines
from tests.support import SAMPLES

REFUSAL = SAMPLES / "codex" / "rollout-denial-interrupt.jsonl"
FAILURE = SAMPLES / "codex" / "rollout-failed-fixed-correction.jsonl"
OLDER = SAMPLES / "codex" / "rollout-legacy-0.118.jsonl"


def lines_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def rollout(home, *payloads):
    header = {"type": "session_meta", "payload": {"id": "s", "cwd": "/srv/shop", "git": {"branch": "fix"}}}
    lines = [{"type": "event_msg" if "message" in each else "response_item", "payload": each} for each in payloads]
    return write_lines(home / "rollout.jsonl", [header, *lines])


def call(name, output, **given):
    return {"type": "function_call", "name": name, "call_id": "c", **given}, {
        "type": "function_call_output",
        "call_id": "c",
        "output": output,
    }


def test_a_refusal_a_denial_and_an_interrupt_are_told_apart():
    assert outline(read("codex", REFUSAL)) == [
        "clean up the build folder",
        ("shell", "rm -r build", "refused"),
        "no, never delete build. Just push",
        ("shell", "git push --force", "blocked"),
        "run the slow check",
        ("shell", "sleep 25", "interrupted"),
        "interrupt",
        "too slow, skip that",
    ]


def test_a_declined_command_is_nobodys_refusal_under_exec(home):
    lines = lines_of(REFUSAL)
    lines[0]["payload"]["source"] = "exec"
    assert ("shell", "rm -r build", "blocked") in outline(read("codex", write_lines(home / "r.jsonl", lines)))


def test_a_version_without_items_gives_the_same_commands_and_edits(home):
    items = ("CommandExecution", "FileChange")
    lines = [line for line in lines_of(FAILURE) if line["payload"].get("item", {}).get("type") not in items]
    with_items, without = outline(read("codex", FAILURE)), outline(read("codex", write_lines(home / "r.jsonl", lines)))
    assert with_items[1:4] == [
        ("shell", "sh check.sh", "failed"),
        ("shell", "APP_ENV=test sh check.sh", "ok"),
        ("write", "/home/dev/project/CHANGELOG.md", "ok"),
    ]
    assert without[:3] == with_items[:3]
    assert [step[:2] for step in without] == [step[:2] for step in with_items]


def test_the_persons_own_command_is_marked():
    assert [step.command for step in read("codex", OLDER) if isinstance(step, Action) and step.by_person] == [
        "echo mine"
    ]


def test_the_oldest_format_has_its_folder_and_exit_codes():
    [conversation] = reader.read(SAMPLES / "codex" / "rollout-legacy-0.29.jsonl", Bookmark())
    assert conversation.cwd == "/home/dev/project"
    assert outline(conversation.steps) == ["list the folder", ("shell", "ls nope", "failed")]


def test_a_subagent_belongs_to_its_parent_and_says_nothing_as_a_person():
    [conversation] = reader.read(SAMPLES / "codex" / "rollout-subagent.jsonl", Bookmark())
    assert (conversation.session, conversation.subagent) == ("01a2d5b4-c94f-7d42-b274-a6aa0a54c988", True)
    assert outline(conversation.steps) == [("shell", "ls", "ok")]


def test_a_fork_that_copies_its_parent_adds_only_its_own_turns(home, store):
    folder = home / ".codex" / "sessions"
    parent = lines_of(OLDER)
    header = {**parent[0], "payload": {**parent[0]["payload"], "id": "fork"}}
    again = {"type": "event_msg", "payload": {"type": "user_message", "message": "no, never delete the build folder"}}
    write_lines(folder / "rollout-1.jsonl", parent)
    write_lines(folder / "rollout-2.jsonl", [header, *parent, again])
    scan(store)
    assert sorted(store.column("SELECT count(*) FROM turns GROUP BY session")) == [1, 2]


def test_compressing_and_archiving_a_rollout_changes_no_count(home, store):
    plain = home / ".codex" / "sessions" / REFUSAL.name
    plain.parent.mkdir(parents=True)
    shutil.copy(REFUSAL, plain)
    assert scan(store).new_events
    archived = home / ".codex" / "archived_sessions" / f"{REFUSAL.name}.zst"
    archived.parent.mkdir()
    archived.write_bytes(b"".join(map(zstandard.compress, plain.read_bytes().splitlines(keepends=True))))
    plain.unlink()
    report = scan(store)
    assert (report.files_read, report.new_events) == (1, 0)
    assert read("codex", archived) == read("codex", REFUSAL)


def test_a_damaged_compressed_rollout_is_reported(home, store):
    (home / "rollout.jsonl.zst").write_bytes(zstandard.compress(REFUSAL.read_bytes())[:40] + b"\xff" * 4000)
    report = scan(store, [home / "rollout.jsonl.zst"])
    assert len(report.unknown_files + report.unreadable) == 1


def test_the_home_variable_moves_the_roots(monkeypatch, tmp_path):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    assert reader.roots() == [tmp_path / "sessions", tmp_path / "archived_sessions"]


def test_the_editors_context_is_not_the_persons_words(home):
    message = "# Context from my IDE setup:\n\n## Open tabs:\n- no.py\n\n## My request for Codex:\nuse uv\n"
    [turn] = read("codex", rollout(home, {"type": "user_message", "message": message}))
    assert isinstance(turn, Turn) and turn.text == "use uv"


@pytest.mark.parametrize(
    ("argv", "command"),
    [
        (["bash", "-lc", "a | b"], "a | b"),
        (["powershell.exe", "-NoProfile", "-Command", "dir x"], "dir x"),
        (["python", "-c", "print(1)"], "python -c 'print(1)'"),
    ],
)
def test_the_shell_around_a_command_is_dropped(home, argv, command):
    asked = call("shell", "Exit code: 0\nOutput:\n", arguments=json.dumps({"command": argv, "workdir": "web"}))
    action, _ = read("codex", rollout(home, *asked))
    assert (action.command, action.cwd, action.branch) == (command, "/srv/shop/web", "fix")


@pytest.mark.parametrize(
    ("output", "outcome"),
    [
        ("Process exited with code 0\nOutput:\nrejected by user\nExit code: 1\n", "ok"),
        ("exec command rejected by user", "refused"),
        ("Command blocked by PreToolUse hook: no", "blocked"),
        ("something new", "unknown"),
    ],
)
def test_the_outcome_comes_from_codex_and_not_from_what_was_printed(home, output, outcome):
    asked = call("exec_command", output, arguments='{"cmd": "make"}')
    assert outline(read("codex", rollout(home, *asked))) == [("shell", "make", outcome)]


def test_a_patch_that_does_not_apply_fails_for_each_file(home):
    patch = "*** Begin Patch\n*** Delete File: a\n*** Update File: b\n-x\n+y\n*** End Patch"
    steps = read("codex", rollout(home, *call("apply_patch", "apply_patch verification failed: no a", input=patch)))
    assert outline(steps) == [("delete", "/srv/shop/a", "failed"), ("edit", "/srv/shop/b", "failed")]
