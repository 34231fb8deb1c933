"""Which project a folder belongs to. A project is its git repository: worktrees and subfolders are one."""

import os
from pathlib import Path
from typing import NamedTuple

from frictionloop.errors import FrictionError, UsageError
from frictionloop.phrasing import project_name, storable
from frictionloop.store import Store


class Place(NamedTuple):
    project: str  # the main checkout
    checkout: str  # the worktree that holds the folder


def locate(folder: Path | str) -> Place:
    """The place of a folder on this disk. A folder outside any repository is its own project."""
    real = os.path.realpath(folder)
    project, checkout = repository_around(real) or (real, real)
    return Place(storable(project), checkout)


def scope(store: Store, project: str | None = None, all_projects: bool = False) -> str | None:
    """The project that a listing covers: the one named, else the current one. None means all of them."""
    if all_projects:
        if project:
            raise UsageError("Give --project or --all-projects, not both.")
        return None
    known = known_projects(store)
    if not project:
        here = locate(Path.cwd()).project
        return here if here in known else None
    folder = os.path.abspath(os.path.expanduser(project))
    if project in known:
        return project
    if os.path.isdir(folder):
        return locate(folder).project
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
    for checkout in (Path(folder), *Path(folder).parents):
        marker = checkout / ".git"
        # People keep dotfiles in a repository at the top of their home; that does not make all their work one project.
        if checkout == Path.home() and str(checkout) != folder:
            return None
        if os.path.isdir(marker):
            return Place(str(checkout), str(checkout))
        if os.path.isfile(marker):
            return Place(_main_checkout(checkout, first_line(marker).removeprefix("gitdir: ")), str(checkout))
    return None


def _main_checkout(checkout: Path, git_dir: str) -> str:
    """A linked worktree's `.git` file points to `<common>/worktrees/<name>`; a submodule's points elsewhere."""
    private = Path(os.path.realpath(checkout / git_dir))
    if private.parent.name != "worktrees":
        return str(checkout)
    common = private.parent.parent
    return str(common.parent if common.name.startswith(".") else common)


def first_line(path: Path) -> str:
    return os.fsdecode(path.read_bytes()).partition("\n")[0].strip()
