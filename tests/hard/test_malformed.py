"""No transcript or import stops a scan or breaks a listing, and no payload breaks a hook."""

import json
import os
import random
import sys
import time
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.json import Decoder

from frictionloop.hosts import lines, part
from frictionloop.importers import TOOLS
from frictionloop.live import trouble
from frictionloop.scan import scan
from tests.hard import mutation
from tests.hard.targets import Imports, Payloads, Transcripts, list_everything, run
from tests.hosts.scenarios import HISTORIES, HOOKS, payload
from tests.live.support import send, settle
from tests.llm.support import said, stumbled
from tests.support import Transcript

CORRECTION = "no, never use pip here, always use uv"
linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name or time")


@pytest.mark.parametrize("host", HISTORIES)
def test_a_damaged_transcript_is_read_as_far_as_it_goes(host, rounds):
    target, rng = Transcripts(host), random.Random(host)
    for number in range(25 * rounds):
        choice, newline, content = rng.choice(target.seeds).partition(b"\n")
        target.check(choice + newline + mutation.mutated(mutation.mutated(content, rng), rng))
        if number % 25 == 0:
            list_everything()


@pytest.mark.parametrize("tool", [*TOOLS, "export"])
def test_a_damaged_import_is_taken_or_refused(tool, rounds):
    target, rng = Imports(tool), random.Random(tool)
    for _ in range(10 * rounds):
        choice, newline, content = rng.choice(target.seeds).partition(b"\n")
        target.check(choice + newline + mutation.mutated(content, rng))


@pytest.mark.parametrize("host", HOOKS)
def test_a_damaged_payload_is_decoded_or_ignored(host, rounds):
    target, rng = Payloads(host), random.Random(host)
    for _ in range(1000 * rounds):
        target.check(mutation.mutated(rng.choice(target.seeds), rng))


@pytest.mark.parametrize(("names", "values"), mutation.BY_NAME.items(), ids=[names[0] for names in mutation.BY_NAME])
def test_an_odd_value_in_every_record_leaves_the_listings_whole(home, repo, store, names, values):
    for value in values:
        before = set(home.glob(".claude/projects/*/*"))
        said(repo, CORRECTION, CORRECTION)
        stumbled(repo, times=2)
        for path in set(home.glob(".claude/projects/*/*")) - before:
            records = path.read_bytes().splitlines()
            path.write_bytes(b"".join(mutation.everywhere(line, names, value) + b"\n" for line in records))
    said(repo, "no, stop adding emojis to commit messages")
    assert scan(store).unreadable == []
    assert "stop adding emojis" in run("recent", "--json")
    os.chdir(home)
    list_everything()


def test_a_time_far_ahead_does_not_make_forgetting_last_for_ever(repo):
    Transcript(repo).person("Add it").person(CORRECTION, timestamp="9999-01-01T00:00:00Z")
    run("scan")
    run("forget", "--all", "--yes")
    Transcript(repo, start=time.time() + 5).person("Add it").shell("pip install x").person(CORRECTION)
    run("scan")
    assert len(json.loads(run("recent", "--json"))) == 1


def test_a_reader_that_crashes_costs_only_its_file(repo, store, monkeypatch):
    HISTORIES["codex"].lay_out(repo.parent)
    said(repo, CORRECTION)
    monkeypatch.setattr(part("codex", "reader"), "read", lambda *_: 1 / 0)
    report = scan(store)
    assert report.unreadable
    assert report.conversations == {"claude-code": 1}


@linux
def test_names_that_are_not_utf8(home, fl, store):
    folder = home / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    (home / "link").symlink_to(folder)
    said(home / "link", CORRECTION)
    (transcript,) = home.glob(".claude/projects/*/*")
    transcript.rename(transcript.with_name(os.fsdecode(b"\xff.jsonl")))
    assert [fl.json("scan")["files_read"] for _ in range(2)] == [1, 0]
    os.chdir(folder)
    assert [event["quote"] for event in fl.json("recent")] == [CORRECTION]
    list_everything()


@pytest.mark.parametrize("host", HOOKS)
def test_the_installed_hook_and_its_worker_get_through_odd_values(host, repo, rounds):
    run("rule", "add", "Use uv.", "--deny-command", "pip install", "--mode", "block", "--yes")
    rng = random.Random(host)
    for _ in range(12 * rounds):
        kind, text = rng.choice([("prompt", CORRECTION), ("shell", "pip install x")])
        names, values = rng.choice(list(mutation.BY_NAME.items()))
        # Folders stay inside the test's own, so that the hook looks at no other.
        value = rng.choice(values)
        value = f"{repo}/{value}" if values is mutation.PATHS else value
        send(host, mutation.everywhere(json.dumps(payload(host, kind, text, repo)).encode(), names, value))
    send(host, payload(host, "prompt", "remember: prices are always in cents", repo, session="last"))
    settle()
    assert send(host, payload(host, "shell", "pip install x", repo)).keys() >= HOOKS[host].denied.keys()
    assert "prices are always in cents" in run("recent", "--json")
    assert trouble.last_error("ERROR") == ""


@given(st.lists(st.text('ab \\"\né😀u0', min_size=20), max_size=3), st.booleans())
def test_cutting_the_middle_out_of_huge_strings_leaves_json(texts, escaped):
    texts = [text * 9 for text in texts]
    with patch.multiple(lines, _HUGE=0, _KEPT_END=30):
        read = lines.decode(json.dumps(texts, ensure_ascii=escaped).encode(), Decoder(list[str]))
    assert [(text[:2], text[-1:]) for text in read] == [(text[:2], text[-1:]) for text in texts]
