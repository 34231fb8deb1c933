import time

from frictionloop.checks.backtest import backtest
from frictionloop.model import Check
from frictionloop.scan import scan
from tests.support import Transcript

NO_PIP = Check(kind="command", commands=["pip install"], instead="uv add")


def run(store, repo, check, text=""):
    scan(store)
    return backtest(store, str(repo), check, text)


def test_firings_are_judged_by_what_followed_even_after_transcripts_expire(repo, store):
    talks = [Transcript(repo).person("add httpx") for _ in range(4)]
    talks[0].shell("pip install httpx", "no network").shell("echo 'pip install x'")
    talks[1].shell("pip install httpx").agent("Done.").person("no, use uv, not pip")
    talks[2].refused("pip install httpx")
    talks[3].shell("pip install httpx").agent("Done.").person("no, the button is still the wrong colour")
    scan(store)
    for talk in talks:
        talk.path.unlink()
    result = run(store, repo, NO_PIP)
    outcomes = {each.session: each.outcome for each in result.instances}
    assert [outcomes[talk.session] for talk in talks] == ["failed", "corrected", "refused", "fine"]
    assert (
        result.summary
        == "would have fired 4 times in 4 conversations; 3 of those failed or were corrected; 1 looked fine"
    )
    assert result.suggested == "warn"


def test_block_is_suggested_only_for_a_check_that_fired_and_was_right(repo, store):
    assert not run(store, repo, NO_PIP).tested
    talk = Transcript(repo).person("go").shell("ls")
    assert run(store, repo, NO_PIP).suggested == "warn"
    talk.shell("pip install x", "error")
    assert run(store, repo, NO_PIP).suggested == "block"
    for _ in range(6):
        talk.shell("pip install x")
    assert run(store, repo, NO_PIP).suggested == "watch"


def test_work_is_followed_across_conversations(repo, store):
    first = Transcript(repo, start=time.time() - 2000).person("go").edit("a.py").shell("make lint")
    second = Transcript(repo, start=time.time() - 1000).person("commit").shell("git commit -am linted")
    second.edit("a.py").shell("make lint", "E501").shell("git commit -am unlinted")
    result = run(store, repo, Check(kind="before", commands=["make lint"]))
    assert [each.what for each in result.instances] == ["git commit -am unlinted"]
    second.person("again").edit("a.py")
    result = run(store, repo, Check(kind="before", commands=["make lint"], on="finish"))
    assert [each.session for each in result.instances] == [second.session] * 2
    assert first.session != second.session


def test_conditions_are_judged_as_they_stood(repo, store):
    Transcript(repo, branch="topic").person("go").shell("git commit -m topic")
    talk = Transcript(repo).person("go").create("migrations/2.sql").edit("migrations/2.sql").edit("migrations/1.sql")
    talk.create("plans/a.md").shell("git add -A && git commit -m main").edit("migrations/2.sql")

    def found(**fields):
        return sorted(each.what for each in run(store, repo, Check(**fields)).instances)

    assert found(kind="command", commands=["git commit"], branches=["main"]) == ["git commit -m main"]
    assert found(kind="path", paths=["migrations/"], tracked=True) == ["migrations/1.sql", "migrations/2.sql"]
    assert found(kind="path", paths=["plans/"], on="commit") == ["plans/a.md"]


def test_a_content_check_needs_the_transcripts(repo, store):
    check = Check(kind="content", texts=["console.log"])
    talk = Transcript(repo).person("go").edit("a.js", new="console.log(1)").edit("b.js")
    assert [each.what for each in run(store, repo, check).instances] == ["console.log in a.js"]
    talk.path.unlink()
    result = run(store, repo, check)
    assert not result.tested
    assert result.summary.startswith("cannot be tested")


def test_the_corpus_stumble_is_found_and_no_other_diff(corpus_home, corpus_history, store):
    scan(store, list(corpus_history.glob("*code-insights*")))
    project = "/home/dev/code-insights"
    result = backtest(store, project, Check(kind="command", commands=["gh pr diff --stat"]))
    stumbled = set(store.column("SELECT session FROM events WHERE signature = 'gh pr diff --stat'"))
    # In three more, another command's output stands before the error.
    assert (len(stumbled), result.conversations) == (9, 12)
    assert stumbled < {each.session for each in result.instances}
    assert all(each.what.startswith("gh pr diff") and "--stat" in each.what.split() for each in result.instances)
    assert (result.bad, result.suggested) == (result.fired, "block")
    assert backtest(store, project, Check(kind="command", commands=["gh pr diff"])).fired > result.fired
