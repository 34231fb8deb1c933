import json

import msgspec
import pytest

from frictionloop.config import load_config, save_setting
from frictionloop.errors import FrictionError
from frictionloop.forget import forget_event, forget_project
from frictionloop.importers import backup
from frictionloop.scan import scan
from frictionloop.store import Store, events
from frictionloop.trail import friction
from frictionloop.trail.plant import plant
from tests.support import Transcript, event
from tests.trail.support import entry, lines


@pytest.fixture
def move(home, monkeypatch):
    """Switch to an empty data folder."""
    return lambda: monkeypatch.setenv("FRICTIONLOOP_HOME", str(home / "new"))


def exported(store, project=None):
    return b"".join(backup.export(store, project))


def add_a_row_to_every_empty_table(store):
    values = {"TEXT": "text", "INTEGER": 1, "REAL": 1.5, "BLOB": b"\x00\xff"}
    for table, rows in msgspec.json.decode(exported(store))["tables"].items():
        if not rows:
            row = [values[kind] for kind in store.column("SELECT type FROM pragma_table_info(?)", table)]
            store.write(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)


def test_export_then_import_restores_everything(fl, store, repo, home, move):
    Transcript(repo).person("set it up").shell("pip install x").person("remember: 不对, use uv \x1b[2J")
    scan(store)
    events.set_verdict(store, [events.select(store)[0].id], "yes")
    friction.log(store, entry())
    for _ in range(2):
        plant("a", "b", "fire", session_id="s")
    add_a_row_to_every_empty_table(store)
    (store.folder / "tone").mkdir()
    (store.folder / "tone/salt").write_bytes(b"\xff\x00\r\n")
    save_setting("llm", "api_key", "made-up")
    save_setting("behavior", "silent_mode", True)
    fl("export", home / "backup.json")
    first = json.loads((home / "backup.json").read_bytes())
    assert "made-up" not in json.dumps(first)

    move()
    fl("import", home / "backup.json")
    second = json.loads(fl("export").stdout)
    assert (second["tables"], second["files"]) == (first["tables"], first["files"])
    assert load_config().behavior.silent_mode
    assert fl.json("import", "-", stdin="\ufeff" + json.dumps(first, indent=1))[0]["taken"] == {}


def test_an_export_merges_into_a_store_that_is_in_use(store, repo, move):
    shared, call = event(repo), "INSERT INTO model_calls (time, backend, purpose, bytes) VALUES (?, 'a', 'b', 1)"
    events.add(store, [msgspec.structs.replace(shared, verdict="no"), event(repo, "only there")])
    store.write(call, 1)
    content = exported(store)
    move()
    with Store() as other:
        events.add(other, [shared, event(repo, "only here")])
        other.write(call, 2)
        for _ in range(2):
            backup.restore(other, content)
        assert len(events.select(other)) == 3
        assert events.find(other, shared.id).verdict == "no"
        assert sorted(other.column("SELECT time FROM model_calls")) == [1, 2]


def test_what_was_forgotten_returns_only_on_request(store, repo):
    friction.log(store, entry())
    content = exported(store)
    forget_project(store, str(repo))
    assert "--include-forgotten" in backup.restore(store, content).notes[0]
    assert (events.select(store), lines("friction.jsonl")) == ([], [])
    backup.restore(store, content, forgotten_too=True)
    assert (len(events.select(store)), len(lines("friction.jsonl"))) == (1, 1)


def test_what_was_forgotten_there_is_forgotten_here(store, repo, move):
    Transcript(repo).person("set it up").person("remember: prices are whole cents")
    scan(store)
    forget_event(store, events.select(store)[0])
    content = exported(store)
    move()
    with Store() as other:
        assert scan(other).new_events == 1
        backup.restore(other, content)
        assert events.select(other) == []


def test_one_project_alone(store, repo):
    events.add(store, [event(repo), event("/elsewhere", "private")])
    data = exported(store, str(repo))
    assert len(msgspec.json.decode(data)["tables"]["events"]) == 1
    assert b"private" not in data


def test_a_long_export_is_one_moment_and_keeps_nobody_waiting(store, repo):
    events.add(store, [event(repo, time=1e9 + 1000 * number) for number in range(1001)])
    pieces = backup.export(store)
    start = next(pieces) + next(pieces)
    with Store(timeout=0) as other:
        events.add(other, [event(repo)])
    assert len(msgspec.json.decode(start + b"".join(pieces))["tables"]["events"]) == 1001


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.pop("tables"),
        lambda data: data.update(schema=999),
        lambda data: data["tables"].update({"events; DROP TABLE events": []}),
        lambda data: data["tables"]["events"][-1].pop("quote"),
        lambda data: data["tables"]["events"][-1].update(time="noon"),
        lambda data: data["tables"]["events"][-1].update(quote=None),
        lambda data: data["files"].update({"breadcrumbs/../../stray.jsonl": {"text": "{}"}}),
        lambda data: data["files"].update({"hook": {"text": "echo"}}),
    ],
)
def test_a_damaged_export_changes_nothing(store, repo, move, damage):
    events.add(store, [event(repo), event(repo, "another")])
    data = json.loads(exported(store))
    damage(data)
    move()
    with Store() as other:
        with pytest.raises(FrictionError):
            backup.restore(other, json.dumps(data).encode())
        assert events.select(other) == []
