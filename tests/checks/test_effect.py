import time

import pytest

from benchmarks.verdicts import bad_run, first_run, placebos, simulate, worst_of_twenty
from frictionloop.checks.effect import effect, tokens
from frictionloop.checks.verdict import compare
from frictionloop.git import git
from frictionloop.model import Check, Rule
from frictionloop.phrasing import DAY
from frictionloop.scan import scan
from frictionloop.store import checks
from tests.support import Transcript, commit

ADOPTED = time.time() - 10 * DAY
NO_MERGE = Check(kind="command", commands=["git merge"])


def rule(repo, text="Never run `git merge`.", **fields):
    return Rule(
        **{"id": "r1", "project": str(repo), "text": text, "document": "AGENTS.md", "adopted": ADOPTED} | fields
    )


def history(repo, store, before, after):
    """A letter a conversation: x merges, b is blocked from merging, . uses git well and - does not use it."""
    for number, letter in enumerate(before + after):
        talk = Transcript(repo, start=ADOPTED + (number - len(before)) * 600 + 60).person("update the branch")
        if letter == "b":
            refusal = "PreToolUse:Bash hook error: no"
            talk.tool("Bash", {"command": "git merge x"}, refusal, failed=True, toolDenialKind="permission-rule")
            checks.add_firing(store, checks.Firing(str(number), str(repo), "r1", talk.session, talk.time, "blocked"))
        else:
            talk.shell({"x": "git merge x", ".": "git rebase x", "-": "ls"}[letter])
    scan(store)


def test_a_mistake_that_stopped_is_shown_apart_from_blocked_attempts(repo, store):
    history(repo, store, "x.-" * 15, "....b--" * 4)
    result = effect(store, rule(repo, check=NO_MERGE, mode="block"))
    assert (result.verdict, result.counts, result.attempted, result.step) == ("helped", "blocked 4 times", 4, "")
    assert "0 of 20 conversations since, against 10 of 25 before (leaving out the 5" in result.summary
    assert "still tried in 4 conversations" in result.summary


def test_a_written_rule_that_is_still_broken_gets_a_check_and_then_a_stricter_mode(repo, store):
    history(repo, store, "x." * 20, "x." * 20)
    result = effect(store, rule(repo))
    assert (result.verdict, result.step) == ("not helping", "add-check")
    assert effect(store, rule(repo, check=NO_MERGE, mode="warn")).step == "tighten"


def test_a_rule_without_a_check_is_measured_by_what_the_person_says(repo, store):
    for day in (1, 2):
        talk = Transcript(repo, start=ADOPTED + day * DAY).person("add a flag").edit("cli.py").agent("Done.")
        talk.person("no, you forgot the CLI readme again")
    scan(store)
    result = effect(store, rule(repo, "Update the CLI readme."))
    assert (result.verdict, result.step) == ("too early to tell", "reword")
    assert result.counts.startswith("you had to say it twice more")
    assert effect(store, rule(repo, "Keep functions short.")).said_again == 0


def test_an_often_overridden_check_is_relaxed(repo, store):
    for number in range(3):
        checks.add_firing(store, checks.Firing(str(number), str(repo), "r1", "s", time.time(), "overridden"))
    assert effect(store, rule(repo, check=NO_MERGE, mode="block")).step == "relax"


def test_a_quiet_rule_is_reviewed_and_only_one_whose_subject_is_gone_is_retired(repo, store):
    commit(repo, {"vendor/a.js": "x"})
    old = rule(
        repo, "Leave vendored code.", check=Check(kind="path", paths=["vendor/"]), adopted=time.time() - 40 * DAY
    )
    assert effect(store, old).step == "review"
    git(repo, "rm", "-rq", "vendor")
    git(repo, "commit", "-qm", "Drop vendored code")
    assert effect(store, old).step == "retire"


def test_tokens_are_estimated_for_other_scripts_too():
    assert (tokens("Use uv, not pip."), tokens("要用 uv")) == (4, 3)


def test_the_run_that_caused_a_rule_cannot_prove_it():
    assert compare([False] * 4 + [True] * 6, [False] * 200).verdict == "too early to tell"
    assert compare([True, False] * 30, [False] * 9).verdict == "too early to tell"
    assert compare([True, *[False] * 19] * 5, [True, True, False] * 10).verdict == "harmful"


@pytest.mark.parametrize("adoption", [bad_run, first_run, worst_of_twenty])
@pytest.mark.parametrize("rate", [1 / 4, 1 / 20])
def test_a_rule_that_does_nothing_is_rarely_called_helpful(adoption, rate):
    assert simulate(adoption, rate, removed=0, runs=600)["helped"] <= 0.05 * 600


def test_a_rule_that_works_is_recognised():
    assert simulate(bad_run, 1 / 4, removed=0.8, runs=1000)["helped"] >= 0.8 * 1000


def test_made_up_adoption_dates_on_the_corpus_rarely_help(corpus_home, store):
    scan(store)
    for verdicts in placebos(store).values():
        assert verdicts.total() > 500
        assert verdicts["helped"] <= 0.05 * verdicts.total()
        assert verdicts["harmful"] <= 0.05 * verdicts.total()
