"""Opting out. The time that it covers is never read later, whatever a scan finds."""

import os
import time
from contextlib import suppress
from pathlib import Path

from frictionloop.store import Store, exclusions
from frictionloop.store.exclusions import DISABLED, FORMER_PATHS, Span, former_paths


def disable(store: Store, project: str) -> None:
    """An empty project means all of them."""
    exclusions.exclude(store, Span(project, "", time.time(), None), DISABLED)
    if os.path.isabs(project) and project not in former_paths(project):
        _mark(project, [*former_paths(project), project])


def enable(store: Store, project: str) -> bool:
    """Whether capture had been off. An empty project switches it on everywhere."""
    if project:
        projects = [project, *(each for each in former_paths(project) if not os.path.isdir(each))]
    else:
        projects = _lasting(exclusions.load(store).spans)
    for each in projects:
        if each in (paths := former_paths(each)):  # or a copy made later would share this folder's next opt-out
            _mark(each, [path for path in paths if path != each])
    return sum(exclusions.end(store, each, DISABLED, time.time()) for each in projects) > 0


def disabled_by(store: Store, project: str) -> list[str]:
    """The folders whose opt-out covers this project now. An empty one means every project."""
    return _lasting(exclusions.load(store).of(project, ""))


def is_disabled(store: Store, project: str) -> bool:
    return bool(disabled_by(store, project))


def _mark(project: str, paths: list[str]) -> None:
    marker = Path(project, FORMER_PATHS)
    with suppress(OSError):  # only a repository has a place for it
        if paths:
            marker.write_text("".join(f"{path}\n" for path in paths), encoding="utf-8")
        else:
            marker.unlink()


def _lasting(spans: list[Span]) -> list[str]:
    return [span.project for span in spans if span.until is None and not span.session]


def leave_out_the_past(store: Store, project: str) -> None:
    """For a project whose settings have had FRICTION_CAPTURE off, since a time that nothing recorded."""
    exclusions.exclude(store, Span(project, "", 0, time.time()), "FRICTION_CAPTURE")


def leave_out(store: Store, session: str) -> None:
    """For a conversation that ran with FRICTION_CAPTURE off."""
    if session:
        exclusions.exclude(store, Span("", session, 0, None), "FRICTION_CAPTURE")
