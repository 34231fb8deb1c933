import os
import sqlite3
import subprocess
import sys
import time

import pytest

import frictionloop
from frictionloop.store import events
from tests.support import Transcript, event, everything_stored


def corrected(folder, text="no, use uv, not pip", **options):
    return Transcript(folder, **options).person("Add coupons").shell("pip install x").person(text)


def test_the_first_minute(fl, repo):
    for _ in range(2):
        corrected(repo).shell("gh pr diff 3 --stat", "unknown flag: --stat").shell("gh pr diff 3 --name-only")
    report = fl().stdout
    assert "Read 2 conversations (Claude Code 2)" in report
    assert "2x  gh pr diff --stat   unknown flag; what worked next: gh pr diff --name-only" in report
    assert "draft rule: Use uv, not pip." in report


def test_with_no_history_a_marked_demo_that_stores_nothing(fl):
    shown = fl()
    assert "Looked in" in shown.stderr
    assert "DEMO" in shown.stdout
    assert "keeps tripping over" in shown.stdout
    assert fl.json("status")["events"] == 0
    assert fl.json() == []


def test_listings_cover_the_current_project_or_else_all(fl, home, repo):
    corrected(repo)
    corrected("/srv/blog")
    fl("scan")
    (repo / "web").mkdir()
    assert [each["project"] for each in fl.json("recent", cwd=repo / "web")] == [str(repo)]
    assert len(fl.json("recent", "--all-projects")) == len(fl.json("recent", cwd=home)) == 2
    assert [each["project"] for each in fl.json("recent", "-p", "blog")] == ["/srv/blog"]
    assert fl.json("recent", "-c", "undo") == []
    assert "neither a folder nor a known project" in fl("recent", "-p", "nope", code=1).stderr


def test_a_window_says_what_it_hides(fl):
    for _ in range(2):
        corrected("/srv/shop", start=time.time() - 90 * 86400)
    fl("scan")
    assert "2 events from before the last 7 days" in fl("recent").stderr
    assert "1 theme from before the last 30 days" in fl("pattern").stderr
    assert fl.json("pattern") == []
    assert len(fl.json("pattern", "--days", "100")) == 1


def test_escape_codes_in_a_quote_stay_text(fl, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    text = "no, use uv, not pip \x1b]0;owned\x07\x9b2J [bold]x\u202e"
    for _ in range(2):
        corrected("/srv/shop", text)
    for shown in (fl().stdout, fl("recent").stdout, fl("recent", "--json").stdout):
        assert "[bold]" in shown
        assert not set(shown) & set("\x1b\x07\x9b\u202e")
    assert fl.json("recent")[0]["quote"] == text


def test_verdicts(fl, store):
    events.add(store, [event("/srv/shop", id=id, confidence="low") for id in ("aa1", "aa2", "bb1", "cc1")])
    assert len(fl.json("pending")) == 4
    assert "Several" in fl("confirm", "aa", "y", code=1).stderr
    assert "No event" in fl("confirm", "dd", "y", code=1).stderr
    fl("confirm", "aa1", "Y")
    fl("confirm", "b", "i")
    assert fl.json("status")["pending"] == len(fl.json("pending")) == 2
    fl("confirm", "--all-no")
    status = fl.json("status")
    assert [status[key] for key in ("pending", "confirmed", "rejected", "ignored", "accuracy")] == [0, 1, 2, 1, 0.333]


@pytest.mark.parametrize(
    "usage", ["recent --days 0", "confirm", "confirm aa", "confirm aa maybe", "confirm -i", "forget", "nonsense"]
)
def test_bad_usage_exits_2(fl, usage):
    fl(*usage.split(), code=2)


@pytest.mark.parametrize("what", ["event", "project", "all"])
def test_what_is_forgotten_is_gone_and_stays_gone(fl, home, what):
    talks = [corrected("/srv/shop", "no, use zanzibar, not pip"), corrected("/srv/blog")]
    fl("scan")
    target = {"event": [fl.json("recent", "-p", "shop")[0]["id"]], "project": ["-p", "shop"], "all": ["--all"]}[what]
    if what != "event":
        fl("forget", *target, code=1)
    fl("forget", *target, "--yes")
    assert b"zanzibar" not in everything_stored(home)
    talks[0].path.with_name("copy.jsonl").write_bytes(talks[0].path.read_bytes())
    fl("scan")
    assert b"zanzibar" not in everything_stored(home)
    assert len(fl.json("recent")) == (what != "all")
    corrected("/srv/shop", "no, never edit the lock file", start=time.time() + 5)
    fl("scan")
    assert fl.json("recent")[0]["quote"] == "no, never edit the lock file"


def test_a_store_from_a_newer_version_is_refused_untouched(fl, store):
    with sqlite3.connect(store.path) as database:
        database.execute("PRAGMA user_version = 999")
    assert "newer frictionloop" in fl("recent", code=1).stderr


@pytest.mark.skipif(os.name == "nt", reason="no POSIX modes")
def test_the_data_folder_is_private(fl, home):
    fl("status")
    assert (home / ".frictionloop").stat().st_mode & 0o777 == 0o700


def test_completion(fl):
    assert "_FL_COMPLETE" in fl("completion", "zsh").stdout
    asked = {**os.environ, "_FL_COMPLETE": "bash_complete", "COMP_WORDS": "fl pat", "COMP_CWORD": "1"}
    assert b"pattern" in subprocess.check_output([sys.executable, "-m", "frictionloop"], env=asked)


def test_the_python_api():
    for _ in range(2):
        corrected("/srv/shop")
    with frictionloop.History() as history:
        assert history.scan().new_events == 2
        assert [theme.rule for theme in history.themes(project="shop")] == ["Use uv, not pip."]
        history.confirm(history.events()[0].id, "no")
        assert history.themes() == []
    assert frictionloop.judge("no, use uv, not pip").kind == "correction"
