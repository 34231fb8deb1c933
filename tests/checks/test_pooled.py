from frictionloop.checks.pooled import pool
from frictionloop.store.team import Outcome


def test_a_change_in_who_works_is_not_taken_for_an_effect():
    leaving = Outcome("a", broken_before=100, chances_before=200, broken_after=5, chances_after=10)
    arriving = Outcome("a", broken_before=0, chances_before=10, broken_after=0, chances_after=200)
    pooled = pool([leaving, arriving])
    assert (pooled.ratio, pooled.verdict) == (1.0, "too early to tell")


def test_people_with_no_past_add_their_firings_and_no_verdict():
    pooled = pool([Outcome("a", blocked=3, chances_after=50), Outcome("a", blocked=1, chances_after=50)])
    assert (pooled.blocked, pooled.verdict, pooled.ratio) == (4, "too early to tell", None)
