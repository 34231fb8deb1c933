import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frictionloop.git import git
from frictionloop.scan import reading, scan, workers
from frictionloop.store import Store, events, exclusions
from tests.support import SAMPLES, Transcript, event, history_in

LONG_AGO = 1_700_000_000


def busy_conversation(start=None):
    talk = Transcript("/srv/shop", start=start).person("Add coupons").agent("Which test runner does this project use?")
    talk.person("vitest").shell("python a.py", "command not found: python").shell("python3 a.py")
    talk.edit("cart.py", "old", "new").agent("Done.").person("revert that").agent("Sorry.").edit(
        "cart.py", "new", "old"
    )
    talk.refused("pip install x", "no, use uv, not pip").agent("You're right. " * 30).refused("git push")
    return talk.person("hm, why the lock file?").agent("It pins versions.").person("thanks").agent("Bye.")


@settings(max_examples=25)
@given(st.lists(st.floats(0, 1), max_size=6), st.sampled_from([None, LONG_AGO]))
def test_reading_in_any_pieces_gives_what_reading_at_once_does(cuts, start):
    talk = busy_conversation(start)
    whole = talk.path.read_bytes()
    one, other = (Path(tempfile.mkdtemp(dir=Path.home())) for _ in range(2))
    with Store(one) as at_once, Store(other) as in_pieces:
        scan(at_once, [talk.path])
        for cut in (*sorted(cuts), 1):
            talk.path.write_bytes(whole[: int(cut * len(whole))])
            scan(in_pieces, [talk.path])
        assert len(history_in(at_once)["events"]) >= 5
        assert history_in(in_pieces) == history_in(at_once)


def test_the_last_words_of_an_old_conversation_are_kept_only_once_it_goes_on(store):
    talk = Transcript("/srv/shop", start=LONG_AGO).person("Add coupons").agent("They are in the basket.")
    scan(store)
    assert b"basket" not in store.value("SELECT progress FROM sources")
    talk.agent("And in the receipt.")
    scan(store)
    assert b"receipt" in store.value("SELECT progress FROM sources")


def test_scanning_again_changes_nothing_and_keeps_verdicts(store):
    talk = busy_conversation()
    scan(store)
    events.set_verdict(store, [events.select(store)[0].id], "no")
    before = history_in(store)
    assert scan(store).files_read == 0
    shutil.copy(talk.path, talk.path.with_name("copy.jsonl"))
    assert scan(store).new_events == 0
    assert history_in(store) == before


def test_a_fork_counts_once(store):
    scan(store, [SAMPLES / "claude-code" / "projects"])
    turn_ids = store.column("SELECT turn_id FROM turns")
    assert len(turn_ids) == len(set(turn_ids)) > 10
    assert store.value("SELECT count(*) FROM conversations") == 4


def test_all_cores_and_small_handovers_give_the_same_result(store, tmp_path, monkeypatch):
    for _ in range(4):
        busy_conversation()
    scan(store)
    monkeypatch.setattr(workers, "_GROUP_BYTES", 1)
    monkeypatch.setattr(workers, "_BYTES_PER_WORKER", 1)
    monkeypatch.setattr(reading, "_STEPS_PER_HANDOVER", 1)
    with Store(tmp_path) as other:
        assert scan(other).files_read == 4
        assert history_in(other) == history_in(store)


def test_many_scans_at_once_on_an_empty_store(tmp_path):
    for _ in range(5):
        busy_conversation()
    running = [
        subprocess.Popen([sys.executable, "-m", "frictionloop", "scan"], stdout=subprocess.PIPE) for _ in range(6)
    ]
    assert [(process.communicate(), process.returncode)[1] for process in running] == [0] * 6
    with Store() as store, Store(tmp_path) as alone:
        scan(alone)
        assert sorted(store.column("SELECT id FROM events")) == sorted(alone.column("SELECT id FROM events"))


def test_bad_lines_and_unknown_files_are_reported_every_time(fl):
    talk = busy_conversation()
    with talk.path.open("a") as file:
        file.write("not json\n")
    talk.path.with_name("other.jsonl").write_text('{"kind": "something else"}\n')
    for _ in range(2):
        said = fl("scan").stderr
        assert "1 line that could not be read" in said
        assert "other.jsonl" in said


def test_a_path_that_is_not_there_is_named(fl):
    assert "nowhere does not exist" in fl("scan", "nowhere", code=1).stderr


def test_an_opted_out_time_is_never_backfilled(store):
    talk = Transcript("/srv/shop").edit("a").person("no, use uv, not pip")
    exclusions.exclude(store, exclusions.Span("/srv/shop", "", 0, talk.time), "opted out")
    talk.edit("a").person("no, never edit the lock file")
    scan(store)
    assert [each.quote for each in events.select(store)] == ["no, never edit the lock file"]


def test_an_opt_out_covers_a_turn_that_is_known_only_to_the_minute(store):
    minute = 1_790_000_040
    Transcript("/srv/shop", start=minute - 3).edit("a").person("no, use uv, not pip")
    exclusions.exclude(store, exclusions.Span("/srv/shop", "", minute + 20, None), "opted out")
    scan(store)
    assert events.select(store) == []


def test_the_transcripts_record_replaces_the_hooks_and_keeps_its_verdict(store):
    talk = Transcript("/srv/shop").edit("a").person("no, use uv, not pip")
    events.add(store, [event("/srv/shop", origin="hook", session=talk.session, time=talk.time + 1, verdict="yes")])
    scan(store)
    assert [(each.turn_id, each.verdict) for each in events.select(store)] == [(talk.last_id, "yes")]


def test_subfolders_are_one_project_even_when_gone(store, repo):
    (repo / "web").mkdir()
    for folder in ("/srv/gone/web", "/srv/gone", repo / "web", repo / "deleted"):
        Transcript(folder).person("hello")
    Transcript("/srv", branch="").person("hello")
    scan(store)
    assert set(store.column("SELECT project FROM conversations")) == {"/srv", "/srv/gone", str(repo)}


@pytest.mark.parametrize(
    ("folder", "branch", "joins"),
    [
        ("shop-coupons", "feat/coupons", True),
        ("shop-wt2", "", True),
        ("kept", "", True),
        ("shop-admin", "main", False),
        ("shop-admin", "feat/coupons", False),
        ("blog", "feat/blog", False),
    ],
)
def test_a_removed_worktree_is_known_by_its_name(store, home, repo, folder, branch, joins):
    git(repo, "branch", "kept")
    Transcript(home / folder, branch=branch).person("hello")
    scan(store)
    assert store.column("SELECT project FROM conversations") == [str(repo if joins else home / folder)]


def test_the_corpus_history(fl, corpus_home):
    assert fl.json("scan")["bad_lines"] == {}
    stumbles = {
        name: [
            theme for theme in fl.json("pattern", "-p", name, "-d", "36500", "-n", "500") if theme["source"] == "tool"
        ]
        for name in ("code-insights", "cli")
    }
    best = [(theme["signature"], theme["sessions"], theme["fix"]) for theme in stumbles["code-insights"][:3]]
    assert ("gh pr diff --stat", 9, "gh pr diff --name-only") in best
    assert stumbles["cli"]
    assert not [theme for theme in stumbles["cli"] if "mise" in theme["signature"]]
