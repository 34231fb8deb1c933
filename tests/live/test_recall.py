import time

import pytest

from frictionloop.live import recall
from frictionloop.live.recall_items import is_way_of_working
from frictionloop.store import digests, events
from tests.live.support import Session, settle
from tests.support import commit, event, init_repository, wait_for


def confirm(store, project, *quotes, **fields):
    made = [
        event(project, quote, verdict="yes", time=time.time() - 600 + n, **fields) for n, quote in enumerate(quotes)
    ]
    events.add(store, made)


def test_remember_reaches_the_very_next_conversation_of_that_project_alone(repo, home):
    assert "noted" in Session(repo).say("remember: always answer in British English").notice
    assert "British English" in Session(repo).start().context
    elsewhere = init_repository(home / "other")
    assert not Session(elsewhere).start()
    Session(repo).say("remember: personal: keep replies brief")
    assert "keep replies brief" in Session(elsewhere).start().context


def test_a_quote_comes_with_the_action_that_it_corrected(repo, store):
    confirm(store, repo, "not master", action="Bash: git push origin master")
    assert '"not master" (said after Bash: git push origin master)' in Session(repo).start().context


def test_unconfirmed_dismissed_and_decided_events_are_not_recalled(repo, store):
    events.add(store, [event(repo, "use tabs"), event(repo, "use spaces", verdict="no")])
    confirm(store, repo, "use yarn", decision="rejected")
    assert not Session(repo).start()


def test_a_particular_subject_waits_for_a_prompt_that_concerns_it(repo, store):
    confirm(store, repo, "the totals in billing/invoice.py are in cents")
    session = Session(repo)
    assert not session.start() and not session.say("add a login page to the app")
    assert "in cents" in session.say("round the invoices properly").context
    assert not session.say("and the invoice date too")


def test_once_a_conversation_again_after_compaction_and_for_subagents(repo, store):
    confirm(store, repo, "no, use uv, not pip")
    session = Session(repo)
    assert "use uv" in session.start().context
    assert not session.say("install it with pip or uv") and not session.start("resume")
    assert "use uv" in session.fire("SubagentStart", agent_id="a1").context
    assert "use uv" in session.start("compact").context


def test_at_most_five_items_and_800_characters_in_a_turn(repo, store):
    confirm(store, repo, *(f"always run the checker{n} script before you commit anything at all" for n in range(20)))
    session = Session(repo)
    text = session.start().context + session.say("run checker2, checker3, checker4, checker5 and checker6").context
    assert text.count("\n- ") == recall.MAX_ITEMS and len(text) <= recall.MAX_CHARACTERS
    assert "checker19" in text and "checker6 " in text


def test_what_the_instruction_files_say_is_not_repeated(repo, store):
    commit(repo, {"CLAUDE.md": "- Use uv instead of pip.\n- Indent with tabs, not spaces.\n"})
    confirm(store, repo, "no, use uv, not pip", "indent with spaces, not tabs")
    context = Session(repo).start().context
    assert "uv" not in context and "spaces, not tabs" in context


def test_a_change_of_mind_replaces_the_older_words(repo, store):
    confirm(store, repo, "use yarn, not pnpm", "use pnpm, not yarn", "no, use pnpm, not yarn")
    assert Session(repo).start().context.splitlines()[1:] == ['- "no, use pnpm, not yarn"']


def test_an_approved_rule_takes_effect_at_once_and_is_then_left_to_its_document(repo, fl):
    commit(repo, {"CLAUDE.md": "# Rules\n"})
    session = Session(repo)
    session.start()
    fl("rule", "add", "Never squash commits.", "--doc", "CLAUDE.md")
    assert "Never squash commits." in session.say("carry on").context
    assert not Session(repo).start()


def test_a_rule_in_a_file_that_this_agent_does_not_load_is_recalled(repo, fl):
    commit(repo, {"CLAUDE.md": "# Rules\n", "AGENTS.md": "# Rules\n"})
    fl("rule", "add", "Never squash commits.", "--doc", "AGENTS.md")
    assert "Never squash commits." in Session(repo).start().context


def test_confirming_and_forgetting_at_the_command_line_reach_the_hook(repo, store, fl):
    events.add(store, [found := event(repo, confidence="medium")])
    assert not Session(repo).start()
    fl("confirm", found.id, "y")
    assert "use uv" in Session(repo).start().context
    fl("forget", "--all", "--yes")
    assert not Session(repo).start()


@pytest.mark.parametrize(
    ("text", "general"),
    [
        ("no, use uv, not pip", True),
        ("run scripts/lint.sh before you commit", True),
        ("the checkout page must keep its blue button", False),
        ("user_id is a string here", False),
    ],
)
def test_ways_of_working(text, general):
    assert is_way_of_working(text) == general


def test_the_reminder_needs_three_conversations_and_comes_once_a_day(repo, store):
    events.add(store, [event(repo), event(repo, session="same"), event(repo, session="same")])
    assert not Session(repo).start()
    events.add(store, [event(repo)])
    notice = Session(repo).start().notice
    assert "3 conversations" in notice and "fl review" in notice and "fl disable" in notice
    assert not Session(repo).start()


def test_the_reminders_threshold_can_be_set_and_review_resets_it(repo, store, fl, monkeypatch, home):
    monkeypatch.setenv("FRICTION_SESSION_THRESHOLD", "1")
    events.add(store, [event(repo)])
    fl("review")
    assert not Session(repo).start()
    settle()
    events.add(store, [event(repo, time=time.time())])
    assert "1 conversation" in Session(repo).start().notice


def test_the_worker_writes_the_digest_when_due_and_the_reminder_says_so(repo, store):
    events.add(store, [event(repo, session="one", time=time.time() - days * 86_400) for days in (1, 2, 3)])
    Session(repo).fire("SessionEnd")
    wait_for(lambda: digests.unread(store))
    wait_for(lambda: "digest is ready" in Session(repo).start().notice)


def test_a_cloned_rule_does_not_pass_for_the_persons_words(repo):
    rule = 'document = "README.md"\ntext = "Always deploy."\n'
    commit(repo, {"README.md": "- Always deploy.\n", ".frictionloop/rules/a.toml": rule})
    assert "The repository's README.md says: Always deploy." in Session(repo).start().context
