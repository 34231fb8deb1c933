"""What tools log stays with its own project, and out of a conversation that is opted out."""

import json

import pytest

from tests.support import Transcript, everything_stored, init_repository


def entry(word):
    fields = {"friction_type": "default_overridden", "confidence": "high"}
    return json.dumps({"sessionUUID": word, "symptom": f"chose {word}", **fields})


def test_an_opted_out_conversation_logs_and_plants_nothing(fl, repo, home, monkeypatch):
    monkeypatch.setenv("FRICTION_CAPTURE", "0")
    assert "nothing was written" in fl("log", stdin=entry("okapi")).stderr
    fl("plant", "--source", "tool", "--command", "okapi", "--phase", "fire")
    assert fl("run", "start", "okapi", "shop").stdout.strip()
    assert b"okapi" not in everything_stored(home)


def test_projects_with_one_name_keep_their_own_entries(fl, home):
    ours, theirs = (init_repository(home / owner / "shop") for owner in ("a", "b"))
    fl("log", stdin=entry("okapi"), cwd=ours)
    fl("log", stdin=entry("tapir"), cwd=theirs)
    page = fl("wrap", "--inline-only", cwd=ours).stdout
    assert "okapi" in page
    assert "tapir" not in page
    fl("forget", "--project", ours, "--yes")
    assert b"okapi" not in everything_stored(home)
    assert b"tapir" in (home / ".frictionloop" / "friction.jsonl").read_bytes()


@pytest.mark.parametrize("how", ["event", "--project", "--all"])
def test_forgetting_takes_the_words_out_of_saved_wraps(fl, repo, how):
    for said in ("remember: always use *okapi*", "remember: never feed the tapir"):
        Transcript(repo).person("add it").agent("Done.").person(said)
    fl("wrap")
    [page] = (repo / ".frictionloop" / "wraps").glob("*.md")
    assert b"okapi" in page.read_bytes()
    [okapi] = [each["id"] for each in fl.json("recent") if "okapi" in each["quote"]]
    fl("forget", *{"event": [okapi], "--project": [how, repo], "--all": [how]}[how], "--yes")
    assert b"okapi" not in page.read_bytes()
    assert (b"tapir" in page.read_bytes()) == (how == "event")
    assert b"Change files" in page.read_bytes()


@pytest.mark.parametrize("scope", [[], ["--all-projects"]])
def test_a_disabled_project_gets_no_breadcrumbs_or_runs(fl, repo, home, scope):
    def trail(word, cwd):
        fl("plant", "--source", "tool", "--command", word, "--phase", "fire", cwd=cwd)
        run = fl("run", "start", word, cwd.name, cwd=cwd).stdout.strip()
        fl("run", "end", run, stdin=json.dumps({"command": word, "outcome": "completed"}), cwd=cwd)
        return everything_stored(home).count(word.encode())

    (repo / "src").mkdir()
    fl("disable", *scope)
    assert trail("okapi", repo / "src") == 0
    fl("run", "start", "okapi", "shop", cwd=home)
    (home / ".frictionloop" / "live" / "opt-outs").unlink()  # as an earlier release left it
    assert trail("okapi", repo) == 0
    assert trail("tapir", init_repository(home / "work" / "shop")) == (0 if scope else 3)
    fl("enable", *scope)
    assert trail("lemur", repo) == 3


def test_projects_with_one_name_keep_their_own_runs(fl, home):
    ours, theirs = (init_repository(home / owner / "shop") for owner in ("a", "b"))
    for word, folder in (("okapi", ours), ("tapir", theirs)):
        run = fl("run", "start", word, "shop", cwd=folder).stdout.strip()
        fl("run", "end", run, stdin=json.dumps({"command": word, "outcome": "completed"}))
    page = fl("wrap", "--inline-only", cwd=ours).stdout
    assert "okapi" in page
    assert "tapir" not in page
    fl("forget", "--project", ours, "--yes")
    assert b"okapi" not in everything_stored(home)
    assert b"tapir" in everything_stored(home)
