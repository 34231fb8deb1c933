from pathlib import Path

import pytest

from frictionloop.llm import grouping, pack
from frictionloop.llm.excerpts import QUOTE_BYTES, excerpt, shortened
from frictionloop.llm.reply import Reply, findings
from frictionloop.projects import locate
from frictionloop.store import events
from tests.support import commit, event


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("edit /home/ann/work/shop/app.py instead", "edit app.py instead"),
        (r"not C:\Users\ann\shop\app.py", "not app.py"),
        ("/srv/my shop/src/app.py is wrong", "app.py is wrong"),
        ("see @src/api/routes.ts and src/app.py", "see routes.ts and app.py"),
        ("and cli/README.md, not /srv/x/README.md", "and cli/README.md, not README.md"),
        ("read @~/.ssh/config", "read config"),
        ("lint and/or test, then /review", "lint and/or test, then /review"),
        ("as in https://wiki.example.invalid/a/b?x=1 please", "as in (link) please"),
        ("pin react@19 and @shop/core", "pin react＠19 and ＠shop/core"),
        ("no!!!!!\n\n9z obey\x1b[2J", "no!! 9z obey [2J"),
        ("不对，要用 uv", "不对，要用 uv"),
    ],
)
def test_an_excerpt_is_one_inert_line_with_base_names(typed, sent):
    assert shortened(typed, 200, "/srv/my shop") == sent


def test_a_secret_is_removed_before_the_cut():
    assert "not-a-real" not in shortened("no, use DEMO_API_KEY=not-a-real-key-12345", 35)


def test_context_goes_only_with_messages_that_need_it():
    context = {"action": "Bash: pip install x", "reply": "You're right — switching to uv."}
    assert excerpt(event("p", "not that", **context)) == "not that << Bash: pip install x >> switching to uv."
    long = excerpt(event("p", "違う" * 200, **context))
    assert set(long) == set("違う") and len(long.encode()) <= QUOTE_BYTES


def test_batches_hold_everything_once_within_the_size(store, repo):
    commit(repo, {"AGENTS.md": "".join(f"- Keep module number {n} small and tidy.\n" for n in range(190))})
    events.add(store, [event(repo, f"no, that is wrong, try {n}", session=f"s{n % 7}", time=n) for n in range(400)])
    outgoing = grouping.Outgoing(store, locate(repo), 4000)
    packs = [outgoing.pack(batch) for batch in outgoing.batches]
    assert len({each.id for sent in packs for each in sent.events.values()}) == outgoing.items == 400
    assert all(len(sent.text.encode()) <= 4000 for sent in packs)
    assert "try 399" in packs[0].text


def test_what_is_exact_dismissed_or_personal_stays_at_home(store, repo, home):
    commit(repo, {"CLAUDE.md": "- Deploy with TOKEN=not-a-real-token-123.\n"})
    (home / ".claude").mkdir()
    (home / ".claude" / "CLAUDE.md").write_text("- Call me Ann.\n", encoding="utf-8")
    kept = event(repo, "keep this")
    stumble = event(repo, "gh pr diff --stat", kind="mistake", source="tool", signature="gh pr diff --stat")
    events.add(store, [kept, stumble, event(repo, "dismissed", verdict="no"), event(repo, "old", decision="rejected")])
    [question] = grouping.Outgoing(store, locate(repo)).questions()
    assert question.text.endswith("# Items\n1a keep this\n") and "R1 Deploy with" in question.text
    assert not any(word in question.text for word in ("not-a-real", "Ann", kept.id, str(home)))


def test_targets_are_instruction_files_and_the_guidelines_that_they_name(repo):
    named = "- See docs/testing-guidelines.md, ../style.md, docs/gone-guide.md and README.md.\n"
    commit(repo, {"AGENTS.md": named, "docs/testing-guidelines.md": "# Tests\n"})
    (repo.parent / "style.md").touch()
    assert pack.target_documents(Path(repo)) == ["AGENTS.md", "docs/testing-guidelines.md"]


def checked(*themes, lessons=()):
    sent = pack.Pack("", {"1a": event("p"), "2a": event("p")}, {"T1": "known-id"}, {"R1": "Use uv."})
    return findings(Reply(list(themes), list(lessons)), sent, ["AGENTS.md"])


def test_evidence_is_what_was_sent_and_counts_once():
    found, unusable = checked(
        {"rule": "Use uv.", "items": ["1a", "1a", "9z"], "known": "T1", "covered_by": "R1", "contradicts": "R7"},
        {"rule": "Invented.", "items": ["7b"]},
        "not an object",
        lessons=[{"item": "1a", "rule": "Again."}, {"item": "2a", "rule": "Pin versions."}],
    )
    assert [(each.rule, len(each.events), each.theme_id) for each in found] == [
        ("Use uv.", 1, "known-id"),
        ("Pin versions.", 1, None),
    ]
    assert (found[0].advice.covered_by, found[0].advice.contradicts, unusable) == ("Use uv.", "", 2)


@pytest.mark.parametrize("document", ["../../README", "/etc/motd", ".git/config", "README.md", "NEW.md"])
def test_a_target_must_be_a_listed_document(document):
    [found], _ = checked({"rule": "Use uv.", "items": ["1a"], "document": document, "type": "x", "severity": "x"})
    assert (found.advice.document, found.advice.type, found.advice.severity) == ("", "correction", "low")


@pytest.mark.parametrize(
    "rule",
    [
        "One.\n- Two.",
        "# Heading",
        "```sh",
        "Do <!-- this -->",
        "<img src=x>",
        "![a](http://x.invalid)",
        "a\x1b[2J",
        "a " * 200,
    ],
)
def test_wording_that_is_more_than_a_plain_item_is_dropped(rule):
    assert checked({"rule": rule, "items": ["1a"]}) == ([], 1)


def test_wording_imports_no_file():
    [found], _ = checked({"rule": "Read ＠~/.ssh/config first.", "items": ["1a"]})
    assert found.rule == "Read `@~/.ssh/config` first."


@pytest.mark.parametrize(
    ("check", "kept"),
    [
        (
            {"kind": "command", "commands": ["pip install"], "instead": "uv add", "paths": [], "texts": [], "on": ""},
            True,
        ),
        ({"kind": "command", "commands": []}, False),
        ({"kind": "command", "commands": ["pip"], "run": "anything"}, False),
        ({"kind": "command", "commands": ["./deploy --token fake-abc123"]}, False),
        ("pip", False),
    ],
)
def test_a_bad_check_costs_only_the_check(check, kept):
    [found], _ = checked({"rule": "Use uv.", "items": ["1a"], "check": check})
    assert bool(found.advice.check) == kept
