"""The draft rule that is made of a person's words, without a model."""

import pytest

from frictionloop.themes.quote_wording import worded
from frictionloop.themes.subject import terms
from tests.support import event


def draft(*said, **fields):
    return worded([event("/srv/shop", quote, **fields) for quote in said], terms(" ".join(said)))[1]


@pytest.mark.parametrize(
    ("said", "rule"),
    [
        ("don't use pip here", "Don't use pip."),
        ("why are you still using moment?", "Do not use moment."),
        ("you keep adding emojis", "Stop adding emojis."),
        ("why didn't you update the lockfile?", "Update the lockfile."),
        ("why did you rename the tables?", "Do not rename the tables."),
        ("did you run the seeder?", "Run the seeder."),
        ("you can use ripgrep, right?", "Use ripgrep."),
        ("we don't need the banner in emails", "Leave out the banner in emails."),
        ("we shouldn't log addresses, it gets us in trouble", "Do not log addresses."),
        ("hmm, dates must be in UTC", "Dates must be in UTC."),
        ("pnpm run i18n is failing", "Run `pnpm run i18n` before calling the work done."),
        ("no, prices are in cents", "Prices are in cents."),
        ("src/gen should not be edited by hand", "src/gen should not be edited by hand."),
    ],
)
def test_what_implies_an_instruction_becomes_one(said, rule):
    assert draft(said) == rule


@pytest.mark.parametrize(
    "said", ["did you drop the orders table?", "should we use redis?", "you don't use the cache", "move it up there"]
)
def test_anything_else_is_given_as_a_quote(said):
    assert draft(said) == f'Keep this correction in mind: "{said}"'


def test_a_repeated_question_gets_its_answer():
    rule = draft("staging", kind="clarification", action="Which database?")
    assert rule == 'There is no need to ask "Which database?" The answer is "staging".'
