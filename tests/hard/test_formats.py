"""Every later version must open what each format left on disk. Add to tests/samples/formats, and never edit it."""

import json
import shutil
import sqlite3
import tomllib
from contextlib import closing

import pytest

from frictionloop.config import home as data_home
from frictionloop.rules import rule_files
from frictionloop.store import Store
from tests.hard.targets import list_everything, run
from tests.live.support import Session
from tests.llm.support import said
from tests.support import SAMPLES


@pytest.fixture(params=sorted((SAMPLES / "formats").glob("*/")), ids=lambda folder: folder.name)
def sample(request, home, repo):
    """The sample's store and rules, put where they were: in this home, and in its project called shop."""
    folder = request.param
    dump = (folder / "store.sql").read_text(encoding="utf-8").replace("/home/dev/shop", str(repo))
    for path in (data_home() / "store.sqlite", home / "as-it-was.sqlite"):
        with closing(sqlite3.connect(path)) as database:
            database.executescript(dump)
    shutil.copy(folder / "instructions.md", repo / "AGENTS.md")
    shutil.copytree(folder / "rules", repo / rule_files.FOLDER)
    return folder


def test_every_row_is_still_there(home, sample):
    with closing(sqlite3.connect(home / "as-it-was.sqlite")) as old, Store() as store:
        for (table,) in old.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
            rows = old.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'{table}."{name}"' for name, *_ in rows.description)
            assert set(store.rows(f"SELECT {columns} FROM {table}")) == set(rows), table


def test_it_gets_the_tables_and_indexes_of_a_new_store(home, sample):
    """This fails when a migration is edited, where one should have been added."""
    (home / "new").mkdir()
    query = "SELECT name, sql FROM sqlite_schema ORDER BY name"
    with Store() as opened, Store(home / "new") as new:
        assert opened.rows(query) == new.rows(query)


def test_its_history_is_listed_and_grows(home, repo, sample):
    with closing(sqlite3.connect(home / "as-it-was.sqlite")) as old:
        quotes = [quote for (quote,) in old.execute("SELECT quote FROM events")]
    said(repo, "no, never commit to main")
    list_everything()
    listed = json.loads(run("recent", "--days", "100000", "--json"))
    assert sorted(event["quote"] for event in listed) == sorted([*quotes, "no, never commit to main"])


def test_its_rules_hold(repo, sample):
    listed = {rule["id"]: rule for rule in json.loads(run("rule", "list", "--json"))}
    for path in (sample / "rules").iterdir():
        written, rule = tomllib.loads(path.read_text(encoding="utf-8")), listed[path.stem]
        assert (rule["text"], rule["mode"]) == (written["text"], written["mode"])
        assert written.get("check", {}).items() <= (rule["check"] or {}).items()
    refusal = Session(repo).tool("PreToolUse", "Bash", command="git merge x")["hookSpecificOutput"]
    assert refusal["permissionDecision"] == "deny"
