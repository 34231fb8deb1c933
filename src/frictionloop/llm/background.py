"""The second pass that the background worker runs for people who turn it on."""

import time
from functools import partial
from math import ceil

from msgspec import Struct

from frictionloop.config import load_config
from frictionloop.errors import FrictionError
from frictionloop.llm import backends, calls, grouping, pack, prompts
from frictionloop.projects import known_projects
from frictionloop.rules.registry import place_for
from frictionloop.store import Store, exclusions, llm, model_calls

EVERY_SECONDS = 3600
ENOUGH_TO_GROUP = 20  # fewer new items are not worth a call that nobody is waiting for
SETTLED_PER_CALL = 100
_LAST_RUN = "second pass"


class _Opinion(Struct):
    friction: list[str]
    not_friction: list[str]


def second_pass(store: Store) -> None:
    """Settle pending events, then group what is new. It leaves half of the day's calls to `fl review`."""
    settings = load_config().llm
    if not settings.background or not (backend := backends.configured(settings)):
        return
    allowed = ceil(settings.daily_calls / 2)
    try:
        with calls.sole_caller(store):
            if abs(time.time() - float(store.meta(_LAST_RUN) or 0)) < EVERY_SECONDS:
                return
            store.set_meta(_LAST_RUN, str(time.time()))
            excluded = exclusions.load(store)
            projects = [project for project in known_projects(store) if not excluded.covers(project, "", time.time())]
            _settle(store, backend, projects, allowed)
            _group(store, backend, projects, allowed)
    except (calls.Busy, calls.CapReached):
        return  # the rest waits, and `fl status` says how much


def _settle(store: Store, backend: backends.Backend, projects: list[str], allowed: int) -> None:
    while waiting := llm.unasked(store, projects, SETTLED_PER_CALL):
        sent = pack.items_alone(pack.batches(waiting, backend.pack_bytes)[0])
        opinion = calls.ask(store, backend, prompts.settling(sent.text), partial(calls.parse, shape=_Opinion), allowed)
        real, dismissed = set(opinion.friction), set(opinion.not_friction)
        llm.settle(
            store,
            list(sent.events.values()),
            [event.id for label, event in sent.events.items() if label in real - dismissed],
            [event.id for label, event in sent.events.items() if label in dismissed - real],
        )


def _group(store: Store, backend: backends.Backend, projects: list[str], allowed: int) -> None:
    for project in projects:
        outgoing = grouping.Outgoing(store, place_for(project), backend.pack_bytes)
        if outgoing.items >= ENOUGH_TO_GROUP:
            problem = grouping.run(outgoing, backend, allowed).problem
            if problem and model_calls.last_error(store):
                raise FrictionError(problem)
