import pytest

from frictionloop import themes
from frictionloop.store import events
from frictionloop.store import themes as stored
from frictionloop.themes import finding
from tests.support import event

SHOP = "/srv/shop"
UV = ["don't use pip here, we use uv", "no, use uv, not pip"]
STUMBLE = {"kind": "mistake", "source": "tool", "signature": "gh pr diff --stat", "cause": "unknown flag"}


@pytest.fixture
def whole_groupings(store, monkeypatch):
    """A project that counts as large, and a list that grows whenever it is grouped anew."""
    monkeypatch.setattr(stored, "_LARGE", 10)
    events.add(store, [event(SHOP, f"ok {number}", confidence="low") for number in range(60)])
    events.add(store, [*(event(SHOP, quote) for quote in UV), event(SHOP, "gh pr diff --stat", **STUMBLE)])
    themes.refresh(store)
    done, find_themes = [], finding.find_themes
    monkeypatch.setattr(finding, "find_themes", lambda *given: done.append(given) or find_themes(*given))
    return done


def listed(store):
    return sorted((theme.sessions, sorted(each.quote for each in theme.evidence)) for theme in themes.top(store, SHOP))


def test_new_events_join_or_found_themes_as_a_whole_grouping_would(store, whole_groupings):
    readme = ["you forgot to update the CLI readme", "you missed the CLI readme again"]
    for quote in ("use uv, not pip!", *readme):
        events.add(store, [event(SHOP, quote)])
        themes.refresh(store)
    events.add(store, [event(SHOP, "gh pr diff --stat", **STUMBLE)])
    placed = listed(store)
    assert placed == [(2, ["gh pr diff --stat"] * 2), (2, readme), (3, [*UV, "use uv, not pip!"])]
    assert not whole_groupings
    events.mark_stale(store, [SHOP])
    assert listed(store) == placed
    assert whole_groupings


def test_a_dismissed_message_leaves_the_count_and_the_wording(store, whole_groupings):
    events.add(store, [event(SHOP, "use uv, not pip, to install things")])
    (before,) = themes.top(store, SHOP)
    source = next(each for each in before.evidence if before.title in each.quote)
    events.set_verdict(store, [source.id], "no")
    (after,) = themes.top(store, SHOP)
    assert (after.id, after.sessions) == (before.id, 2)
    assert after.title not in source.quote
    assert not whole_groupings


def test_a_confirmed_message_gets_a_theme(store, whole_groupings):
    once = event(SHOP, "the button should be blue", confidence="low")
    events.add(store, [once])
    themes.refresh(store)
    events.set_verdict(store, [once.id], "yes")
    assert [once.quote] in [
        [each.quote for each in theme.evidence] for theme in themes.top(store, SHOP, min_sessions=1)
    ]
    assert not whole_groupings


def test_the_project_is_grouped_anew_once_a_tenth_has_changed(store, whole_groupings):
    for number in range(12):
        events.add(store, [event(SHOP, f"fine {number}", confidence="low")])
        themes.refresh(store)
    assert len(whole_groupings) == 1
