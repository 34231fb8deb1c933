import multiprocessing
import os
from functools import partial

import pytest

from frictionloop import parallel


def scaled(factor, number):
    return os.getpid(), factor * number


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 4)


def test_the_same_workers_take_another_function_and_end_with_the_block():
    with parallel.same_workers():
        doubled = list(parallel.spread(partial(scaled, 2), range(20), 2))
        tripled = list(parallel.spread(partial(scaled, 3), range(20), 2))
        alive = {child.pid for child in multiprocessing.active_children()}
    assert [value for _, value in doubled + tripled] == [*range(0, 40, 2), *range(0, 60, 3)]
    assert {pid for pid, _ in doubled + tripled} <= alive
    assert alive.isdisjoint(child.pid for child in multiprocessing.active_children())


def test_a_larger_job_gets_a_larger_pool():
    with parallel.same_workers():
        first = {pid for pid, _ in parallel.spread(partial(scaled, 2), range(8), 2)}
        second = {pid for pid, _ in parallel.spread(partial(scaled, 2), range(8), 3)}
    assert first.isdisjoint(second)
