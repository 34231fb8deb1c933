import json
import sqlite3
from contextlib import closing

import pytest

from frictionloop import importers
from frictionloop.config import load_config
from frictionloop.hosts.lines import seconds
from frictionloop.projects import locate
from frictionloop.scan import scan
from frictionloop.store import events, exclusions
from frictionloop.trail.wrap import trail_of
from tests.support import SAMPLES, Transcript
from tests.trail.support import lines

# Counted by reading the samples: what is taken, how many are copies, and how many are skipped.
EXPECTED = {
    "frictionlog": ({"event": 7}, 0, 4),
    "gwenneg": ({"event": 5}, 0, 0),
    "vibe-wrap": ({"event": 6, "run record": 3, "breadcrumb": 4, "setting": 1}, 0, 0),
    "friction-guard": ({"tone profile": 2, "incident": 5}, 0, 4),
    "claude-reflect": ({"event": 10}, 6, 3),
}
SAVED_AS = {
    "written": lambda data: data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "no final newline": bytes.rstrip,
}


def install(tool, home, saved_as="written"):
    """Put a tool's sample files where it keeps them, as if the project were `shop` in this home."""
    written = []
    for part, target in (("home", home), ("project", home / "shop")):
        base = SAMPLES / "replaced" / tool / part
        for sample in filter(lambda path: path.is_file(), base.rglob("*")):
            path = target / sample.relative_to(base).as_posix().replace("dot-", ".").removesuffix(".sample")
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".sqlite":
                path.write_bytes(sample.read_bytes())
                change(path, "UPDATE events SET project_path = ?", str(home / "shop"))
            else:
                data = sample.read_bytes().replace(b"/home/dev", home.as_posix().encode())
                path.write_bytes(SAVED_AS[saved_as](data))
            written.append(path)
    return written


def change(database, statement, *values):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(statement, values)


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("tool", EXPECTED)
def test_samples_import_once_and_stay_as_they_are(store, repo, home, tool, saved_as):
    files = install(tool, home, saved_as)

    def snapshot():
        return {each: each.read_bytes() for path in files for each in path.parent.iterdir() if each.is_file()}

    before = snapshot()
    assert importers.found(store) == [tool]
    report = importers.take(store, tool)
    assert (report.taken, report.known, sum(report.skipped.values())) == EXPECTED[tool]
    assert report.problems == []
    stored = events.select(store)
    assert len(stored) == report.taken.get("event", 0)
    assert all(event.project == str(repo) and "\r" not in event.quote for event in stored)
    assert importers.take(store, tool).taken == {}
    assert snapshot() == before


def test_frictionlog_keeps_words_and_verdicts(store, repo, home):
    install("frictionlog", home)
    importers.take(store, "frictionlog")
    assert {event.quote: event.verdict for event in events.select(store)} == {
        "no, use pnpm for installs": "yes",
        "don't call npm, we use pnpm": "yes",
        "no problem, carry on": "no",
        "A new file was deleted at once": "yes",
        "不对,撤销这个修改": "yes",
        "that is wrong, prices are cents": "yes",
        "the route should be /order-items": None,
    }
    change(home / ".frictionlog/db.sqlite", "UPDATE events SET human_confirmed = 1 WHERE id LIKE 'd7f3%'")
    importers.take(store, "frictionlog")
    assert events.select(store, "verdict IS NULL") == []


def test_what_a_transcript_gave_only_gains_the_verdict(store, repo, home):
    install("frictionlog", home)
    install("gwenneg", home)
    talk = Transcript(repo, "a1111111-0000-4000-8000-000000000001", start=seconds("2027-01-02T09:18:20Z"))
    talk.person("set it up").shell("npm install").person("no, use pnpm for installs")
    talk.edit("routes.py").person("no, that is wrong: routes use hyphens, not underscores")
    scan(store)
    assert importers.take(store, "frictionlog").taken == {"event": 6}
    assert importers.take(store, "gwenneg").taken == {"event": 4}
    (event,) = events.select(store, "quote = 'no, use pnpm for installs'")
    assert (event.origin, event.verdict) == ("transcript", "yes")


def test_what_was_forgotten_stays_out(store, repo, home):
    install("vibe-wrap", home)
    exclusions.exclude(store, exclusions.Span("", "", 0, None), "forgotten")
    assert importers.take(store, "vibe-wrap").taken == {"setting": 1}
    assert lines("**/*.jsonl") == []


def test_an_imported_trail_is_not_shown_twice(store, repo, home):
    install("vibe-wrap", home)
    importers.take(store, "vibe-wrap")
    trail = trail_of(store, locate(repo), "3f2b8c1e-5a47-4d09-9b6e-0c1d2e3f4a5b")
    assert (len(trail.crumbs), len(trail.logged), len(trail.noticed), len(trail.runs)) == (4, 6, 0, 2)
    assert [each.title for each in trail.decisions] == ["Store prices in cents"]


def test_only_the_owners_words_become_events(fl, store, home):
    install("friction-guard", home)
    fl("import", "friction-guard", "--owner", "dev")
    quotes = [event.quote for event in events.select(store)]
    assert "I already said that the routes use hyphens" in quotes
    assert not [quote for quote in quotes if quote.startswith(("Hello", "Dat zei", "["))]


def test_a_broken_file_is_named_and_costs_no_other(fl, repo, home):
    install("claude-reflect", home)
    install("gwenneg", home)
    (home / ".claude/learnings-queue.json").write_text('[{"type": "au')
    (home / ".frictionlog").mkdir()
    (home / ".frictionlog/db.sqlite").write_text("not a database, though it is long enough to have a header")
    (repo / ".claude/friction/unkn").mkdir()
    (repo / ".claude/friction/unkn/odd.md").write_text("---\ntype: praise\n---\n\nWell done.\n")
    done = fl("import", code=1)
    assert "learnings-queue.json" in done.stderr
    assert "db.sqlite" in done.stderr
    assert "claude-reflect: took 6 events" in done.stdout
    assert "gwenneg: took 5 events; skipped 1" in done.stdout


def test_model_settings_come_only_on_request(fl, repo, home):
    install("frictionlog", home)
    settings = '[llm]\r\napi_key = "made-up"\r\n[behavior]\r\nsilent_mode = true'
    (home / ".frictionlog/config.toml").write_bytes(settings.encode("utf-8-sig"))
    assert "--llm-settings" in fl("import").stdout
    assert (load_config().llm.api_key, load_config().behavior.silent_mode) == ("", True)
    done = fl("import", "frictionlog", "--llm-settings", "--json")
    assert (load_config().llm.api_key, load_config().llm.draft_model) == ("made-up", "deepseek-reasoner")
    assert "made-up" not in done.stdout + done.stderr
    assert json.loads(done.stdout)[0]["taken"] == {}


def test_nothing_to_import_and_an_unknown_tool(fl):
    assert "Found no data" in fl("import").stdout
    assert "neither a file nor one of" in fl("import", "frictionlg", code=2).stderr
