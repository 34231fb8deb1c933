"""Which project a folder belongs to. A project is its git repository: worktrees and subfolders are one."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from frictionloop.errors import FrictionError, UsageError
from frictionloop.phrasing import project_name
from frictionloop.store import Store

# Where agents and people keep worktrees: shop/.worktrees/x, shop/.<agent>/worktrees/x and shop.worktrees/x.
_WORKTREE = re.compile(r"(.+?)(?:[\\/](?:\.[\w-]+[\\/]|\.)worktrees?|[.-]worktrees)[\\/][^\\/]+")
_COMMON_BRANCHES = {"", "HEAD", "main", "master", "develop", "dev", "trunk"}


class Place(NamedTuple):
    project: str  # the main checkout
    checkout: str  # the worktree that holds the folder


def locate(folder: Path | str) -> Place:
    """The place of a folder on this disk. A folder outside any repository is its own project."""
    real = os.path.realpath(folder)
    return _repository_around(real) or Place(real, real)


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


def join_subfolders(store: Store) -> None:
    """Of folders that are gone, one inside another that was on a git branch belongs to that one's project."""
    repositories = dict(store.rows("SELECT folder, project FROM folders WHERE had_branch"))
    for project in store.column("SELECT DISTINCT project FROM folders"):
        outer = next((each for each in _folders_above(project) if each in repositories), None)
        if outer is None or os.path.isdir(outer) or os.path.isdir(project) or repositories[outer] == project:
            continue
        with store.transaction():
            for table in ("folders", "conversations"):
                store.write(f"UPDATE {table} SET checkout = ? WHERE checkout = ?", outer, project)
            for table in store.tables_with("project"):
                store.write(
                    f"UPDATE OR REPLACE {table} SET project = ? WHERE project = ?", repositories[outer], project
                )


def _folders_above(folder: str) -> list[str]:
    """Outermost first, whichever system wrote the path."""
    return [folder[: slash.start()] for slash in re.finditer(r"[\\/]", folder) if slash.start()]


class Atlas:
    """Places for the folders that transcripts recorded, which may be gone or from another machine."""

    def __init__(self, store: Store) -> None:
        rows = store.rows("SELECT folder, project, checkout, had_branch FROM folders")
        self._remembered = {folder: Place(project, checkout) for folder, project, checkout, _ in rows}
        self._repositories = {folder for folder, _, _, had_branch in rows if had_branch}
        self._found: dict[str, Place] = {}

    def place(self, folder: str, branch: str = "") -> Place:
        if folder not in self._found:
            self._found[folder] = self._work_out(folder, branch)
        return self._found[folder]

    def _work_out(self, folder: str, branch: str) -> Place:
        on_this_disk = os.path.isabs(folder)
        if on_this_disk and os.path.isdir(folder):
            return locate(folder)
        if folder in self._remembered:
            return self._remembered[folder]
        if worktree := _WORKTREE.match(folder):
            return Place(self.place(worktree[1]).project, worktree[0])
        for outer in _folders_above(folder):
            if outer in self._repositories and not os.path.isdir(outer):
                return self._remembered[outer]
        if on_this_disk and (place := _repository_around(os.path.realpath(folder)) or self._owner(folder, branch)):
            return place
        return Place(folder, folder)

    def _owner(self, folder: str, branch: str) -> Place | None:
        """The repository whose deleted worktree this was."""
        gone = Path(folder)
        while not gone.parent.is_dir() and gone.parent != gone:
            gone = gone.parent
        neighbours = [str(each.parent) for each in gone.parent.glob("*/.git/")]
        for project in dict.fromkeys([*neighbours, *(place.project for place in self._remembered.values())]):
            if _had_worktree(Path(project), gone, branch):
                return Place(os.path.realpath(project), str(gone))
        return None


def _repository_around(folder: str) -> Place | None:
    for checkout in (Path(folder), *Path(folder).parents):
        marker = checkout / ".git"
        # People keep dotfiles in a repository at the top of their home; that does not make all their work one project.
        if checkout == Path.home() and str(checkout) != folder:
            return None
        if os.path.isdir(marker):
            return Place(str(checkout), str(checkout))
        if os.path.isfile(marker):
            return Place(_main_checkout(checkout, _first_line(marker).removeprefix("gitdir: ")), str(checkout))
    return None


def _main_checkout(checkout: Path, git_dir: str) -> str:
    """A linked worktree's `.git` file points to `<common>/worktrees/<name>`; a submodule's points elsewhere."""
    private = Path(os.path.realpath(checkout / git_dir))
    if private.parent.name != "worktrees":
        return str(checkout)
    common = private.parent.parent
    return str(common.parent if common.name.startswith(".") else common)


def _had_worktree(project: Path, folder: Path, branch: str) -> bool:
    git_dir = project / ".git"
    if any(Path(_first_line(link)).parent == folder for link in git_dir.glob("worktrees/*/gitdir")):
        return True
    # `git worktree remove` leaves no record but the branch, so that and the folder's name or place must both fit.
    related = project.name in folder.name or project.parent == folder.parent
    if branch in _COMMON_BRANCHES or not related:
        return False
    packed = git_dir / "packed-refs"
    return os.path.isfile(git_dir / "refs" / "heads" / branch) or (
        os.path.isfile(packed) and f" refs/heads/{branch}\n".encode() in packed.read_bytes()
    )


def _first_line(path: Path) -> str:
    return os.fsdecode(path.read_bytes()).partition("\n")[0].strip()
