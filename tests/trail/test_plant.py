import json
import os
import subprocess
import sys
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frictionloop.kernel import hook_json
from frictionloop.trail import journal
from frictionloop.trail.plant import plant, plant_from_arguments
from tests.trail.support import entry, lines

CALL = ["--source", "planner", "--command", "scope", "--phase", "start"]


def test_the_line_is_vibe_wraps(fl, home):
    extras = ["--skill", "scope", "--outcome=in_progress", "--payload", '{"n": 3, "note": "café"}']
    done = fl("plant", "--session-id", "s1", *CALL, *extras)
    text = (home / ".frictionloop/breadcrumbs/s1.jsonl").read_text(encoding="utf-8")
    stamp = json.loads(text)["ts"]
    assert text == (
        f'{{"schema_version":1,"ts":"{stamp}","sessionUUID":"s1","source":"planner","command":"scope","phase":"start",'
        '"outcome":"in_progress","payload":{"n":3,"note":"café"},"skill":"scope"}\n'
    )
    assert datetime.fromisoformat(stamp).isoformat(timespec="seconds") == stamp
    assert datetime.fromisoformat(stamp).tzinfo
    assert done.stdout + done.stderr == ""


@pytest.mark.parametrize(
    "arguments",
    [
        CALL,
        ["--session-id", *CALL],
        [*CALL, "--session-id"],
        ["--session-id", " ", *CALL],
        ["--session-id=", *CALL],
        ["--session-id", "${SESSION_ID}", *CALL],
    ],
)
def test_no_id_makes_an_orphan(fl, arguments):
    fl("plant", *arguments)
    (crumb,) = lines("breadcrumbs/_orphan.jsonl")
    assert crumb["sessionUUID"] is None
    assert "skill" not in crumb


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([*CALL, "--colour", "red"], "unknown flag '--colour'"),
        ([], "--source is required"),
        (CALL[:4], "--phase is required"),
        ([*CALL, "--skill"], "--skill needs a value"),
        ([*CALL, "--payload", "{oops"], "not valid JSON"),
        ([*CALL, "--payload", "[1]"], "one JSON object"),
        ([*CALL, "--payload", "{}, {}"], "one JSON object"),
        ([*CALL, "--payload", '{"a": NaN}'], "JSON cannot hold"),
        ([*CALL, "--payload", '{"a":' * 5000], "not valid JSON"),
    ],
)
def test_bad_calls_warn_and_write_nothing(fl, arguments, complaint):
    assert complaint in fl("plant", *arguments).stderr
    assert lines("breadcrumbs/*") == []


def test_unknown_values_warn_and_are_kept(fl):
    done = fl("plant", *CALL[:4], "--phase", "midway", "--outcome", "odd")
    assert "unknown phase 'midway'" in done.stderr
    assert "unknown outcome 'odd'" in done.stderr
    assert [(crumb["phase"], crumb["outcome"]) for crumb in lines("breadcrumbs/*")] == [("midway", "odd")]


def test_a_failed_write_only_warns(fl, home):
    (home / ".frictionloop").write_text("in the way")
    assert "nothing written" in fl("plant", *CALL).stderr


def test_a_full_disk_leaves_no_half_line(monkeypatch):
    plant("a", "b", "fire")
    write = os.write
    with monkeypatch.context() as patch:
        patch.setattr(os, "write", lambda descriptor, data: write(descriptor, data[:10]))
        assert plant("c", "d", "fire") is False
    assert [crumb["source"] for crumb in lines("breadcrumbs/*")] == ["a"]


def test_nothing_is_ever_raised(monkeypatch, capsys):
    assert plant(None, "b", "fire") is False
    assert plant("a", "b", "fire", payload={"thing": object()}) is False

    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(journal, "append", interrupted)
    plant_from_arguments(CALL)
    assert capsys.readouterr().err.count("nothing written") == 3
    monkeypatch.setattr(sys, "stderr", None)
    assert plant("", "", "") is False


@pytest.mark.parametrize("session", ["../stray", "/tmp/stray", "..\\stray", "..", "会話 1" * 100])
def test_an_id_cannot_leave_the_folder(home, session):
    assert plant("a", "b", "fire", session_id=session)
    assert [path.parent.name for path in home.rglob("*.jsonl")] == ["breadcrumbs"]
    assert lines("breadcrumbs/*")[0]["sessionUUID"] == session


def test_secrets_are_not_written(home):
    payload = {"url": "postgres://demo:fakepw@db.invalid/x", "env": [{"password": "hunter2hunter2"}], "gaps": 3}
    plant("a", "DEMO_API_KEY=not-a-real-key-12345 deploy", "fire", payload=payload)
    (crumb,) = lines("breadcrumbs/*")
    assert not [secret for secret in ("fakepw", "hunter2", "not-a-real-key") if secret in json.dumps(crumb)]
    assert crumb["payload"]["gaps"] == 3


def test_a_file_with_no_final_newline_keeps_its_last_line(home):
    plant("a", "b", "fire")
    path = home / ".frictionloop/breadcrumbs/_orphan.jsonl"
    path.write_bytes(path.read_bytes().rstrip())
    plant("c", "d", "fire")
    assert len(lines("breadcrumbs/*")) == 2


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()


@given(st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=10))
def test_our_json_is_the_standard_librarys(value):
    assert hook_json.dumps(value) == json.dumps(value)
    assert hook_json.compact(value) == json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def test_plant_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-c", "from frictionloop.entry import main; main()", "plant"]
    done = subprocess.run([*command, *CALL, "--payload", '{"a": 1}'], capture_output=True, text=True, check=True)
    after_start = done.stderr.partition("| site\n")[2]
    imported = {line.rpartition("|")[2].strip() for line in after_start.splitlines()}
    assert "frictionloop.trail.plant" in imported
    assert not imported & {"re", "json", "typing", "pathlib", "click", "msgspec", "sqlite3"}


def test_200_calls_at_once_lose_and_tear_no_line(store):
    program = [sys.executable, "-m", "frictionloop"]
    payload = json.dumps({"filler": "word " * 4000})
    calls = []
    for number in range(200):
        if number % 5:
            flags = ["--session-id", "s", "--source", str(number), *CALL[2:], "--payload", payload]
            calls.append(subprocess.Popen([*program, "plant", *flags]))
        else:
            calls.append(subprocess.Popen([*program, "log"], stdin=subprocess.PIPE, text=True))
    for number, call in enumerate(calls):
        if call.stdin:
            call.stdin.write(json.dumps(entry(symptom=str(number))))
            call.stdin.close()
    assert {call.wait() for call in calls} == {0}
    written = [each["source"] for each in lines("breadcrumbs/*")] + [
        each["symptom"] for each in lines("friction.jsonl")
    ]
    assert sorted(map(int, written)) == list(range(200))
    assert store.value("SELECT count(*) FROM events") == 40
