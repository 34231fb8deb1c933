import pytest

from frictionloop import themes
from frictionloop.store import events
from frictionloop.themes import cache
from tests.support import commit, event


def said(store, project, *quotes, **fields):
    made = [event(project, quote, **fields) for quote in quotes]
    events.add(store, made)
    return made


def subjects(store, project="/srv/shop"):
    return sorted(sorted(each.quote for each in theme.evidence) for theme in themes.top(store, project))


def test_a_theme_is_a_subject_and_not_a_detector_label(store):
    uv = ["don't use pip here, we use uv", "no, use uv, not pip"]
    readme = ["you forgot to update the CLI readme", "you missed the CLI readme again"]
    said(store, "/srv/shop", *uv, *readme, "no, the button should be blue", "never log customer emails")
    assert subjects(store) == [uv, readme]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("use tabs, not spaces", "use spaces, not tabs"),
        ("always add docstrings to functions", "never add docstrings to functions"),
        ("no, use pnpm instead of npm", "no, use npm instead of pnpm"),
        ("不要用 pip，要用 uv", "不要用 uv，要用 pip"),
        ("pipではなくuvを使って", "uvではなくpipを使って"),
    ],
)
def test_opposite_instructions_stay_apart(store, one, other):
    said(store, "/srv/shop", one, other, one, other)
    assert subjects(store) == sorted([[one, one], [other, other]])


def test_themes_rank_by_conversations_not_by_messages(store):
    said(store, "/srv/shop", *["never push to main"] * 5, session="one")
    said(store, "/srv/shop", "never push to main", *["no, use uv, not pip"] * 3)
    assert [(theme.rule, theme.sessions) for theme in themes.top(store, None)] == [
        ("Use uv, not pip.", 3),
        ("Never push to main.", 2),
    ]


def test_a_rejected_theme_does_not_return_when_it_grows(store):
    made = said(store, "/srv/shop", "no, use uv, not pip", "use uv, not pip")
    assert len(themes.top(store, None)) == 1
    events.decide(store, [each.id for each in made], "rejected", None)
    said(store, "/srv/shop", "again, uv and not pip", "no, use uv, not pip", time=1e9)
    assert themes.top(store, None) == []


def test_a_dismissed_event_is_no_evidence(store):
    made = said(store, "/srv/shop", "no, use uv, not pip", "use uv, not pip")
    events.set_verdict(store, [made[0].id], "no")
    assert themes.top(store, None) == []


def test_a_subject_is_noticed_across_projects(store):
    for project in ("/srv/shop", "/srv/blog"):
        said(store, project, "no, use uv, not pip")
    said(store, "/srv/old", "no, use pip, not uv")
    (span,) = themes.spanning(store, 5)
    assert {theme.project for theme in span} == {"/srv/shop", "/srv/blog"}
    assert span[0].other_projects == [span[1].project]


@pytest.mark.parametrize(
    ("line", "written"),
    [("Install packages with uv, never pip.", "AGENTS.md"), ("Use pip, not uv.", ""), ("Prices are in cents.", "")],
)
def test_what_an_instruction_file_already_says(store, repo, line, written):
    commit(repo, {"AGENTS.md": f"# Rules\n\n- {line}\n"})
    said(store, repo, "no, use uv, not pip", "use uv, not pip")
    assert [theme.already_written for theme in themes.top(store, str(repo))] == [written]


def test_repeated_refusals_and_questions_surface(store):
    for _ in range(2):
        said(
            store, "/srv/shop", "Bash: git push", action="Bash: git push", kind="denial", confidence="medium", durable=0
        )
        said(
            store, "/srv/shop", "vitest", action="Which test runner?", kind="clarification", confidence="low", durable=0
        )
    assert [theme.title for theme in themes.top(store, None)] == [
        "you refuse: git push",
        "asked again: Which test runner?",
    ]


def test_a_models_theme_is_left_as_it_is(store):
    made = said(store, "/srv/shop", "no, use uv, not pip", "wrong installer")
    themes.pin(store, "/srv/shop", "Installer", "Use uv.", [each.id for each in made])
    said(store, "/srv/shop", "no, use uv, not pip")
    assert [(theme.title, theme.sessions, theme.worded_by) for theme in themes.top(store, None)] == [
        ("Installer", 2, "model")
    ]


def test_grouping_on_all_cores_gives_the_same_themes(store, monkeypatch):
    monkeypatch.setattr(cache, "_EVENTS_PER_WORKER", 1)
    for project in ("/srv/shop", "/srv/blog"):
        said(store, project, "don't use pip here, we use uv", "no, use uv, not pip")
    themes.refresh(store, on_all_cores=True)
    assert not store.rows("SELECT * FROM stale_themes")
    found = themes.top(store, None)
    events.mark_stale(store, ["/srv/shop", "/srv/blog"])
    assert len(found) == 2
    assert themes.top(store, None) == found
