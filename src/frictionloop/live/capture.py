"""Opting out. The time that it covers is never read later, whatever a scan finds."""

import os
import time
from contextlib import suppress
from pathlib import Path

from frictionloop.folders import FORMER_PATHS, former_paths
from frictionloop.projects import locate
from frictionloop.store import Store, exclusions, moves
from frictionloop.store.exclusions import DISABLED, Span


def disable(store: Store, project: str) -> None:
    """An empty project means all of them."""
    moves.recognise(store, project)
    exclusions.exclude(store, Span(project, "", time.time(), None), DISABLED)
    if os.path.isabs(project) and project not in former_paths(project):
        _mark(project, [*former_paths(project), project])


def enable(store: Store, project: str) -> bool:
    """Whether capture had been off. An empty project switches it on everywhere."""
    moves.recognise(store, project)
    projects = _lasting(exclusions.load(store).spans)
    if project:  # with its former paths, and folders that have become part of it
        gone = {*former_paths(project), *store.column("SELECT folder FROM folders WHERE project = ?", project)}
        own = {each for each in projects if (locate(each).project == project if os.path.isdir(each) else each in gone)}
        projects = [project, *(own - {""})]
    for each in projects:
        if each in (paths := former_paths(each)):  # or a copy made later would share this folder's next opt-out
            _mark(each, [path for path in paths if path != each])
    return sum(exclusions.end(store, each, DISABLED, time.time()) for each in projects) > 0


def disabled_by(store: Store, project: str) -> list[str]:
    """The folders whose opt-out covers this project now. An empty one means every project."""
    return _lasting(exclusions.load(store).of(project, ""))


def is_disabled(store: Store, project: str, folder: str = "") -> bool:
    return bool(_lasting(exclusions.load(store).of(project, "", folder)))


def visitors(store: Store) -> set[str]:
    """The conversations that are left out for now, because they have worked in a disabled folder."""
    spans = exclusions.load(store).spans
    return {span.session for span in spans if span.follows_folder and span.session and span.until is None}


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
