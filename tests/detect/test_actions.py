import pytest


def kinds(events):
    return [(event.kind, event.confidence) for event in events]


def test_a_refusal_is_one_event_with_or_without_words(talk, found):
    talk.refused("pip install x", "no, use uv, not pip").agent("Right.").refused("rm -rf build").refused("ls")
    assert [(event.kind, event.quote, event.action) for event in found()] == [
        ("denial", "no, use uv, not pip", "Bash: pip install x"),
        ("denial", "Bash: rm -rf build", "Bash: rm -rf build"),
    ]


@pytest.mark.parametrize(
    "undo",
    [
        lambda talk: talk.edit("cart.py", "new", "old"),
        lambda talk: talk.shell("git restore cart.py"),
        lambda talk: talk.shell("cd /srv && git checkout -- shop"),
        lambda talk: talk.shell("git revert HEAD"),
        lambda talk: talk.shell("rm notes.md"),
        lambda talk: talk.shell("git mv notes.md docs/notes.md"),
    ],
)
def test_work_undone_at_the_persons_request(talk, found, undo):
    undo(talk.edit("cart.py", "old", "new").create("notes.md").agent("Done.").person("revert that"))
    assert [(event.kind, event.confidence, event.quote) for event in found()] == [("undo", "high", "revert that")]


def test_work_that_the_person_undoes(talk, found):
    talk.edit("cart.py").person("<bash-input>git restore cart.py</bash-input>")
    assert kinds(found()) == [("undo", "high")]


def test_ordinary_work_is_no_rollback(talk, found):
    talk.edit("cart.py", "a", "b").edit("cart.py", "b", "c").edit("cart.py", "c", "b")
    talk.create("probe.py").shell("rm probe.py").create("notes.md").agent("Done.")
    talk.person("Great, now add the tests").edit("cart.py", "b", "a").shell("git checkout -b tests").shell(
        "rm notes.md"
    )
    assert found() == []


def test_an_admitted_assumption_is_the_agents_event(talk, found):
    talk.shell("ls").agent("Looking. I assumed this project used npm, but it uses pnpm. Switching now.")
    (event,) = found()
    assert (event.kind, event.source) == ("mistake", "tool")
    assert event.quote == "I assumed this project used npm, but it uses pnpm."


def test_an_answered_question_is_kept_but_a_go_ahead_is_not(talk, found):
    talk.agent("I am ready. Which test runner does this project use?").person("vitest")
    talk.agent("Done. What would you like me to do next?").person("the docs")
    talk.agent("Shall I proceed?").person("yes")
    (event,) = found()
    assert (event.kind, event.confidence, event.quote) == ("clarification", "low", "vitest")
    assert event.action == "Which test runner does this project use?"


def test_remember_is_always_a_preference(talk, found):
    talk.person("remember: the staging database is read-only")
    assert kinds(found()) == [("preference", "high")]


def test_our_own_words_and_verdicts_are_never_mined(talk, found, store):
    talk.edit("a.py").person("fl:y").person("[frictionloop] No, do not finish: run the linter.")
    talk.edit("a.py").person("FL:N no, use uv, not pip")
    assert [event.quote for event in found()] == ["no, use uv, not pip"]
    assert store.value("SELECT count(*) FROM turns") == 2


@pytest.mark.parametrize("verdict", ["fl:y ", "fl:y, ", "FL：yes。"])
def test_a_verdict_is_left_out_of_the_quote_as_the_hook_leaves_it_out(talk, found, verdict):
    talk.shell("pip install requests").person(f"{verdict}no, use uv, not pip")
    assert [each.quote for each in found()] == ["no, use uv, not pip"]
