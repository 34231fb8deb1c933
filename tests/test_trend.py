import time

from frictionloop.phrasing import DAY
from frictionloop.scan import scan
from frictionloop.store import events
from frictionloop.trend import over_time
from tests.support import Transcript, init_repository


def talk(folder, days_ago, corrections):
    conversation = Transcript(folder, start=(time.time() // DAY - days_ago) * DAY)
    for turn in range(10):
        wrong = turn >= 10 - corrections
        conversation.person("no, that's wrong, I told you to use uv" if wrong else "Add a test").agent("Done.")


def test_friction_is_counted_by_day_and_project_and_follows_verdicts(store, repo, home):
    talk(repo, 3, corrections=2)
    talk(init_repository(home / "blog"), 1, corrections=1)
    talk(repo, 200, corrections=5)
    scan(store)

    found = over_time(store, None, 30)
    assert (found.conversations, found.step_days) == (2, 1)
    assert [step.per_100 for step in found.overall.steps] == [20, None, 10]
    assert {each.name: each.total.friction for each in found.by["project"]} == {str(repo): 2, str(home / "blog"): 1}
    assert over_time(store, str(repo), None).overall.total.per_100 == 35

    events.set_verdict(store, [events.select(store)[0].id], "no")
    assert over_time(store, None, 30).overall.steps[-1].per_100 == 0
