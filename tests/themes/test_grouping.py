"""Grouping and wording, on messages as the real detector judges them."""

import pytest

from frictionloop.kernel.scoring import judge
from frictionloop.themes.finding import find_themes
from frictionloop.themes.practices import practices_in
from tests.support import event


def themes_of(*quotes, project="/srv/shop"):
    """Each message has a conversation of its own. Returns the draft and the quotes of each theme that recurs."""
    events = [
        event(project, quote, time=time, kind=judged.kind, score=judged.score, durable=judged.durable)
        for time, quote in enumerate(quotes)
        for judged in [judge(quote)]
    ]
    found = find_themes(project, events)
    return [(row.rule, [each.quote for each in members]) for row, members in found if len(members) > 1]


@pytest.mark.parametrize(
    ("quotes", "draft"),
    [
        (["no, prices are stored in cents"] * 2, "Prices are stored in cents."),
        (["sql doesnt go in the controller"] * 2, "Sql doesnt go in the controller."),
        (["remember: deploys go through make ship"] * 2, "Deploys go through make ship."),
        (["never log customer emails"] * 2, "Never log customer emails."),
        (["don't use lodash, use dayjs", "why is lodash imported again?"], "Don't use lodash, use dayjs."),
        (["can we not commit the plan?", "why did you commit the plan"], "Do not commit the plan."),
        (["不要用 pip，要用 uv"] * 2, "不要用 pip，要用 uv"),
        (
            ["you missed the CLI readme again", "what about cli/README.md?"],
            "Update the documentation in the same change as the code.",
        ),
        (
            ["we already have a helper for that", "this is duplicated in two places now"],
            "Reuse what exists, and keep each piece of logic in one place.",
        ),
        (
            ["why are you on main?", "no, that needs its own branch"],
            "Make changes on a branch of their own, not on the default branch.",
        ),
    ],
)
def test_two_conversations_are_enough(quotes, draft):
    assert themes_of(*quotes) == [(draft, quotes)]


@pytest.mark.parametrize(
    "quotes",
    [
        ["no, the button should be blue", "never log customer emails"],
        ["no, the test is about refunds", "that's the wrong port in the test"],
        ["still broken", "still broken"],
        ["[Image #1] the header is wrong", "[Image #1] no, the chart is upside down"],
        ["no, revert /home/ann/code/web/cart.ts", "you broke /home/ann/code/web/login.ts"],
        ["no, the harbor logo is too small", "harbor crashes on start now"],
        ["don't write tests for scripts", "always write tests for scripts"],
    ],
)
def test_what_is_shared_in_passing_makes_no_theme(quotes):
    assert themes_of(*quotes, project="/srv/harbor") == []


def test_every_repeat_counts_and_a_subject_has_one_theme():
    quotes = [f"no, use pnpm, not npm, {when}" for when in ("please", "again", "in the api", "for the docs")] * 5
    assert [members for _, members in themes_of(*quotes)] == [quotes]


def test_a_draft_never_reverses_what_was_said():
    ((draft, _),) = themes_of("no, don't write tests for this", "stop writing tests for that")
    assert draft.endswith(("don't write tests for this\"", 'stop writing tests for that"'))


def test_a_real_question_does_not_become_an_instruction():
    question = "why are you using lodash? use what instead of lodash?"
    assert themes_of(question, question) == [("Do not use lodash.", [question, question])]


@pytest.mark.parametrize(
    ("text", "practice", "named"),
    [
        ("Don't COMMIT yet", "no-commit-unasked", True),
        ("stop committing", "no-commit-unasked", True),
        ("Commit, but do not push", "no-commit-unasked", False),
        ("I think not. Commit it", "no-commit-unasked", False),
        ("the URL is hard-coded", "hard-coding", True),
        ("这里不要写死", "hard-coding", True),
        ("before anything else, write a test", "tests-first", True),
    ],
)
def test_practices_are_named_in_any_form_but_within_one_sentence(text, practice, named):
    assert (practice in practices_in(text)) == named
