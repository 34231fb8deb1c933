"""Opting out. The time that it covers is never read later, whatever a scan finds."""

import time

from frictionloop.store import Store, exclusions
from frictionloop.store.exclusions import Span

_DISABLED = "disabled"


def disable(store: Store, project: str) -> None:
    """An empty project means all of them."""
    exclusions.exclude(store, Span(project, "", time.time(), None), _DISABLED)


def enable(store: Store, project: str) -> bool:
    """Whether capture had been off. An empty project switches it on everywhere."""
    projects = [project] if project else disabled_projects(store)
    return sum(exclusions.end(store, each, _DISABLED, time.time()) for each in projects) > 0


def disabled_projects(store: Store) -> list[str]:
    return [span.project for span in exclusions.load(store).spans if span.until is None and not span.session]


def is_disabled(store: Store, project: str) -> bool:
    return not {"", project}.isdisjoint(disabled_projects(store))


def leave_out_the_past(store: Store, project: str) -> None:
    """For a project whose settings have had FRICTION_CAPTURE off, since a time that nothing recorded."""
    exclusions.exclude(store, Span(project, "", 0, time.time()), "FRICTION_CAPTURE")


def leave_out(store: Store, session: str) -> None:
    """For a conversation that ran with FRICTION_CAPTURE off."""
    if session:
        exclusions.exclude(store, Span("", session, 0, None), "FRICTION_CAPTURE")
