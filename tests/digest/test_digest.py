import time

import pytest
from markdown_it import MarkdownIt

from frictionloop import digest
from frictionloop.digest import files, stats
from frictionloop.digest.build import build
from frictionloop.digest.markdown import render
from frictionloop.digest.model import Subject
from frictionloop.digest.streak import streak
from frictionloop.phrasing import DAY
from frictionloop.scan import scan
from frictionloop.store import digests, events
from tests.rules.support import add, commit_all
from tests.support import Transcript, event


@pytest.fixture
def week(store, repo):
    for _ in range(3):
        talk = Transcript(repo).person("show me the pull request")
        talk.shell("gh pr diff 7 --stat", "unknown flag: --stat").shell("gh pr diff 7 --name-only")
        talk.shell("pip install httpx").agent("Installed it.").person("no, use uv, not pip")
        for _ in range(8):
            talk.agent("Done.").person("thanks, carry on")
    scan(store)


def test_it_ranks_subjects_and_gives_the_rate_per_100_turns(store, repo, week):
    built = build(store, str(repo))
    assert (built.conversations, built.turns, built.events) == (3, 30, 6)
    assert sorted((subject.source, subject.sessions) for subject in built.subjects) == [("person", 3), ("tool", 3)]
    assert [(each.turns, each.friction, each.per_100) for each in built.trend] == [(30, 3, 10.0)]
    assert any("--name-only" in draft.text for draft in built.drafts)


def test_only_rules_that_are_old_and_untouched_are_quiet(store, repo, week):
    (repo / "CLAUDE.md").write_text("- Keep migrations reversible.\n- Use uv, not pip.\n", encoding="utf-8")
    commit_all(repo, date=int(time.time() - 40 * DAY))
    add(store, repo, "Name tests after behaviour.")
    built = build(store, str(repo))
    assert [rule.text for rule in built.quiet] == ["Keep migrations reversible."]
    assert {rule.text for rule in built.rules} == {"Use uv, not pip.", "Name tests after behaviour."}


@pytest.mark.parametrize(
    "quote",
    ["![x](http://a.invalid/x) <img src=x>\n# Heading", "` <b> `` [a](b) <b>", "\\`<b>`", "<a href='`'>`", "a\x1b[2J"],
)
def test_quotes_stay_text(store, quote):
    built = build(store, None)
    built.subjects = [Subject("a", quote, source, quote + ".", 2, quote, quote) for source in ("person", "tool")]
    html = MarkdownIt("commonmark").render(render(built))
    assert not any(mark in html for mark in ("<img", "<a ", "<b>", "<h1>Heading", "\x1b"))


def test_an_empty_week_holds_back_no_digest(fl, store, repo):
    digest.write_if_due(store)
    assert "no digest was written" in fl("digest").stdout
    fl("digest", "--force")
    events.add(store, [event(repo) for _ in range(3)])
    digest.write_if_due(store)
    digest.write_if_due(store)
    assert [entry.events for entry in files.on_disk(store)] == [3, 0]


def test_one_a_week_unless_forced_and_forcing_builds_no_streak(fl, week):
    first = fl("digest").stdout
    assert "## Top subjects" in first
    assert fl("digest").stdout == first == fl("digest", "open").stdout
    assert fl.json("ack")["streak"] == 1
    fl("digest", "--force")
    assert fl.json("ack")["streak"] == 1
    assert [entry["acked"] for entry in fl.json("digest", "list")] == [True, True]
    fl("digest", "other", code=2)


@pytest.mark.parametrize(
    ("days_ago", "weeks"),
    [([], 0), ([21, 14, 7, 0], 4), ([3, 2, 1, 0], 1), ([30, 7, 0], 2), ([22, 15], 0), ([12, 0], 2)],
)
def test_the_streak_counts_weeks(store, days_ago, weeks):
    for ago in days_ago:
        made = time.time() - ago * DAY
        digests.save(store, digests.Entry(f"{ago}.md", "", made, 3, 0, acked=made))
    assert streak(store) == weeks


def test_forgetting_takes_the_quotes_away(store, week):
    digest.write_if_due(store)
    assert digests.unread(store)
    digest.forget(store)
    assert not files.folder(store).exists() and not digests.unread(store)


def test_shared_stats_hold_counts_and_none_of_the_persons_words(store, repo, home, week):
    events.add(store, [event(repo, "private words", kind="private kind")])
    text = stats.write(stats.gather(store)).read_text(encoding="utf-8")
    assert "| turns | 30 |" in text and "| events: other | 1 |" in text
    assert not any(word in text for word in ("private", "shop", "pip", str(home)))
