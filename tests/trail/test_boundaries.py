"""What tools log stays with its own project, and out of a conversation that is opted out."""

import json

from tests.support import everything_stored, init_repository


def entry(word):
    fields = {"friction_type": "default_overridden", "confidence": "high"}
    return json.dumps({"sessionUUID": word, "symptom": f"chose {word}", **fields})


def test_an_opted_out_conversation_logs_and_plants_nothing(fl, repo, home, monkeypatch):
    monkeypatch.setenv("FRICTION_CAPTURE", "0")
    assert "nothing was written" in fl("log", stdin=entry("okapi")).stderr
    fl("plant", "--source", "tool", "--command", "okapi", "--phase", "fire")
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
