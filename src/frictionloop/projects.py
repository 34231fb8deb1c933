"""Which project a folder belongs to. A project is a git repository or a folder with rules, and all inside it."""

import os
from pathlib import Path
from typing import NamedTuple

from frictionloop.errors import FrictionError, UsageError
from frictionloop.folders import project_around
from frictionloop.phrasing import project_name, storable
from frictionloop.store import Store, moves


class Place(NamedTuple):
    project: str  # the main checkout
    checkout: str  # the worktree that holds the folder


def locate(folder: Path | str) -> Place:
    """The place of a folder on this disk. A folder outside any project is one itself."""
    real = os.path.realpath(folder)
    project, checkout = repository_around(real) or (real, real)
    return Place(storable(project), checkout)


def scope(store: Store, project: str | None = None, all_projects: bool = False) -> str | None:
    """The project that a listing covers: the one named, else the current one. None means all of them."""
    if all_projects:
        if project:
            raise UsageError("Give --project or --all-projects, not both.")
        return None
    folder = os.path.abspath(os.path.expanduser(project or "."))
    here = locate(folder).project if os.path.isdir(folder) else None
    moves.recognise(store, here or "")
    known = known_projects(store)
    if not project:
        return here if here in known else None
    if project in known:
        return project
    if here:
        return here
    if remembered := store.value("SELECT project FROM folders WHERE folder = ?", folder):
        return str(remembered)
    named = [each for each in known if each == folder or project_name(each) == project]
    if len(named) == 1:
        return named[0]
    if named:
        raise UsageError(f"Several projects are called {project}: {', '.join(named)}. Give the folder.")
    raise FrictionError(f"{project} is neither a folder nor a known project. `fl status` lists them.")


def known_projects(store: Store) -> list[str]:
    # Hops from one project to the next in the index, so the cost does not grow with the number of events.
    return store.column(
        """WITH RECURSIVE seen(project) AS (
               SELECT min(project) FROM events UNION ALL
               SELECT (SELECT min(project) FROM events WHERE project > seen.project) FROM seen WHERE project NOTNULL)
           SELECT project FROM seen WHERE project NOTNULL UNION SELECT project FROM conversations"""
    )


def repository_around(folder: str) -> Place | None:
    found = project_around(folder)
    return Place(*found) if found else None
