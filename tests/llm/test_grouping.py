import json
import time
from pathlib import Path

import pytest

from frictionloop import themes
from frictionloop.config import load_config
from frictionloop.errors import FrictionError
from frictionloop.kernel import locks
from frictionloop.kernel.hook_files import live_path
from frictionloop.live import launcher
from frictionloop.llm import backends, background, grouping
from frictionloop.llm.usage import describe, usage
from frictionloop.projects import locate
from frictionloop.scan import scan
from frictionloop.store import events, exclusions
from tests.live.support import Session, settle
from tests.llm.support import UV, StubAgent, configure, said
from tests.support import Transcript, event, wait_for


def step(store, repo):
    scan(store)
    settings = load_config().llm
    backend = backends.named_agent("claude", settings)
    return grouping.run(grouping.Outgoing(store, locate(repo), backend.pack_bytes), backend, settings.daily_calls)


def many_pending(store, repo, count):
    quotes = (
        f"no, that is not what I asked for in step {n}, " + "please try it the other way " * 8 for n in range(count)
    )
    events.add(store, [event(repo, quote, confidence="medium", time=time.time() - n) for n, quote in enumerate(quotes)])


def test_later_runs_send_only_what_is_new_and_join_known_themes(store, repo):
    stub = StubAgent(themes={"uv": UV})
    said(repo, "no, use uv here", "no, that button is wrong")
    step(store, repo)
    assert themes.top(store, str(repo)) == []
    said(repo, "I told you we use uv, stop that")
    step(store, repo)
    [theme] = themes.top(store, str(repo))
    assert (theme.rule, theme.sessions, theme.worded_by) == (UV["rule"], 2, "model")
    assert f"T1 {UV['rule']}" in stub.prompts[1] and "button" not in stub.prompts[1]
    step(store, repo)
    assert len(stub.calls) == 2


@pytest.mark.parametrize(
    "failure", [{"error": "overloaded"}, {"text": '{"themes": [{"rule": "x", "items": ["99z"]}]}'}]
)
def test_a_failed_call_loses_nothing(store, repo, failure):
    stub = StubAgent(**failure)
    said(repo, "no, use uv here", "I told you we use uv, stop that")
    failed = step(store, repo)
    assert failed.problem and not failed.judged and failed.left >= 2
    stub.will(themes={"uv": UV})
    assert step(store, repo).judged == failed.left
    assert themes.top(store, str(repo))[0].rule == UV["rule"]


def test_starting_afresh_undoes_a_poor_answer(store, repo):
    stub = StubAgent(themes={"no": {"rule": "Be careful."}})
    said(repo, "no, use uv here", "no, I told you we use uv", "no, that button is wrong")
    step(store, repo)
    stub.will(themes={"uv": UV})
    grouping.start_afresh(store, [str(repo)])
    step(store, repo)
    assert [(theme.rule, theme.sessions) for theme in themes.top(store, str(repo))] == [(UV["rule"], 2)]


def test_our_own_call_never_comes_back_as_history(store, repo):
    said(repo, "no, use uv", "no, use uv, not pip")
    saved = Transcript(repo).path
    StubAgent(themes={"uv": UV}, transcript=str(saved), cwd=str(repo))
    step(store, repo)

    def counts():
        return [store.value(f"SELECT count(*) FROM {table}") for table in ("events", "turns", "conversations")]

    before = counts()
    scan(store)
    assert "no, use uv" in saved.read_text(encoding="utf-8")
    assert counts() == before


def test_our_hook_starts_nothing_inside_our_own_call(fl, repo, home):
    said(repo, "no, use uv", "no, use uv, not pip")
    configure(provider="claude", background=True)
    hook = [str(launcher.install()), "claude-code"]
    transcript = str(Transcript(repo).person("go").agent("Done.").person("no, that is wrong").path)
    payload = {"hook_event_name": "SessionEnd", "session_id": "s", "cwd": str(repo), "transcript_path": transcript}
    stub = StubAgent(themes={"uv": UV}, hook=hook, payload=payload)
    live = home / ".frictionloop" / "live"
    before = sorted(live.rglob("*"))
    fl("review")
    assert len(stub.calls) == 1
    assert sorted(live.rglob("*")) == before


@pytest.mark.parametrize("plan", [{}, {"error": "overloaded"}])
def test_five_thousand_pending_events_stay_within_ten_calls(fl, store, repo, monkeypatch, plan):
    stub = StubAgent(**plan)
    many_pending(store, repo, 5000)
    configure(daily_calls=10)
    fl("review", "--yes", "--dry-run")
    background.second_pass(store)
    assert not stub.calls

    configure(provider="claude")
    background.second_pass(store)
    assert not stub.calls

    configure(background=True)
    monkeypatch.setattr(background, "EVERY_SECONDS", 0)
    for _ in range(3):
        try:
            background.second_pass(store)
        except FrictionError as error:
            assert "overloaded" in str(error)
    assert len(stub.calls) == 5
    assert f"{5000 if plan else 4500:,} pending events still to settle" in describe(usage(store))
    for _ in range(2):
        done = fl("review", code=1)
    assert len(stub.calls) == 10
    assert "10 model calls are used up" in done.stderr and "items wait for the next review" in done.stderr


def test_the_second_pass_settles_without_speaking_for_the_person(store, repo, home):
    real, calm = event(repo, "no, use uv", confidence="low"), event(repo, "now add a page", confidence="medium")
    confirmed = event(repo, "hmm", confidence="low", verdict="yes")
    events.add(store, [real, calm, confirmed, event(home / "other", "opted out since", confidence="low")])
    exclusions.exclude(store, exclusions.Span(str(home / "other"), "", time.time() - 1, None), "disabled")
    configure(provider="claude", background=True)
    stub = StubAgent(friction="uv")
    background.second_pass(store)
    after = [events.find(store, each.id) for each in (real, calm, confirmed)]
    assert [(e.confidence, e.verdict) for e in after] == [("high", None), ("medium", "ignore"), ("low", "yes")]
    [call] = stub.calls
    assert "haiku" in call["arguments"] and "opted out" not in call["prompt"]
    events.add(store, [event(repo, "no, wrong", confidence="low")])
    background.second_pass(store)
    assert len(stub.calls) == 1


def test_an_agents_labels_keep_their_meaning_while_the_history_grows(store, repo):
    events.add(store, [event(repo, "no, use uv", time=1), event(repo, "uv, I said", time=2)])
    question, left = grouping.hand_out(store, locate(repo))
    assert "1a uv, I said" in question.text and not left
    events.add(store, [event(repo, "no, the other page", time=3)])
    grouping.hand_in(store, locate(repo), json.dumps({"themes": [{**UV, "items": ["1a", "2a"]}]}))
    assert [e.quote for e in themes.top(store, str(repo))[0].evidence] == ["uv, I said", "no, use uv"]
    assert grouping.Outgoing(store, locate(repo)).items == 1
    with pytest.raises(FrictionError, match="No pack is waiting"):
        grouping.hand_in(store, locate(repo), '{"themes": []}')


@pytest.mark.parametrize("turned_on", [False, True])
def test_a_hook_makes_no_call_and_its_worker_only_when_asked_to(store, repo, turned_on):
    configure(provider="claude", background=turned_on)
    events.add(store, [event(repo, "no, use uv", confidence="low")])
    stub = StubAgent()
    session = Session(repo)
    session.start()
    session.say("no, use uv, not pip")
    session.fire("SessionEnd", reason="other")
    settle()
    wait_for(Path(live_path("chores")).exists)  # they have begun, and hold their lock until they are done
    locks.release(locks.acquire("chores", 60))
    assert len(stub.calls) == turned_on
