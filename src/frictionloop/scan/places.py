"""The project of a folder that a transcript recorded, which may be gone or from another machine."""

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from frictionloop.folders import could_exist, first_line
from frictionloop.projects import Place, locate, repository_around
from frictionloop.store import Store, moves

# Where agents and people keep worktrees: shop/.worktrees/x, shop/.<agent>/worktrees/x and shop.worktrees/x.
_WORKTREE = re.compile(r"(.+?)(?:[\\/](?:\.[\w-]+[\\/]|\.)worktrees?|[.-]worktrees)[\\/][^\\/]+")
_COMMON_BRANCHES = {"", "HEAD", "main", "master", "develop", "dev", "trunk"}


class Atlas:
    """What is on this disk now, and what earlier scans learned of folders that have gone since."""

    def __init__(self, store: Store) -> None:
        rows = store.rows("SELECT folder, project, checkout, branch FROM folders")
        self._remembered = {folder: Place(project, checkout) for folder, project, checkout, _ in rows}
        self._branches = {folder: branch for folder, _, _, branch in rows if branch}
        self._found: dict[str, Place] = {}
        # Every gone folder is tried against every repository, so the disk is asked about each only once.
        self._repositories_in: dict[Path, list[Path]] = {}
        self._worktrees_of: dict[Path, set[Path]] = {}

    def place(self, folder: str, branch: str = "") -> Place:
        if folder not in self._found:
            if not could_exist(folder):
                self._found[folder] = Place("", "")
            elif os.path.isabs(folder) and os.path.isdir(folder):
                self._found[folder] = locate(folder)
            else:
                self._found[folder] = self._remembered.get(folder) or self._of_gone(folder, branch)
        return self._found[folder]

    def strays(self) -> dict[str, Place]:
        """Gone folders that were taken for projects, and that folders seen since show to be part of another."""
        alone = [folder for folder, place in self._remembered.items() if place.project == folder]
        places = {each: self._of_gone(each, self._branches.get(each, "")) for each in alone if not os.path.isdir(each)}
        # A repository that has been deleted does not become part of one around it.
        return {
            folder: place
            for folder, place in places.items()
            if place.project != folder and not (os.path.isdir(place.checkout) and folder.startswith(place.checkout))
        }

    def _of_gone(self, folder: str, branch: str) -> Place:
        if worktree := _WORKTREE.match(folder):
            return Place(self.place(worktree[1]).project, worktree[0])
        for slash in re.finditer(r"[\\/]", folder):
            outer = folder[: slash.start()]
            moved = outer in self._remembered and self._remembered[outer].project != outer
            if (moved or outer in self._branches) and not os.path.isdir(outer):
                return self._remembered[outer]
        if os.path.isabs(folder) and (
            place := repository_around(os.path.realpath(folder)) or self._owner(folder, branch)
        ):
            return place
        return Place(folder, folder)

    def _owner(self, folder: str, branch: str) -> Place | None:
        """The repository whose deleted worktree this was."""
        gone = Path(folder)
        while not os.path.isdir(gone.parent) and gone.parent != gone:
            gone = gone.parent
        if gone.parent not in self._repositories_in:
            self._repositories_in[gone.parent] = [each.parent for each in gone.parent.glob("*/.git/")]
        for project in dict.fromkeys([*self._repositories_in[gone.parent], *self._projects_on_disk]):
            if project not in self._worktrees_of:
                links = project.glob(".git/worktrees/*/gitdir")
                self._worktrees_of[project] = {Path(first_line(link)).parent for link in links}
            for checkout in (gone, Path(folder)):
                if checkout in self._worktrees_of[project] or _named_like_its_worktree(project, checkout, branch):
                    return Place(os.path.realpath(project), str(checkout))
        return None

    @cached_property
    def _projects_on_disk(self) -> list[Path]:
        projects = dict.fromkeys(place.project for place in self._remembered.values())
        return [Path(project) for project in projects if os.path.isdir(project)]


def join_strays(store: Store) -> None:
    """Files are read in no particular order, so a subfolder or a worktree may have been met before its project."""
    for stray, place in Atlas(store).strays().items():
        _join(store, stray, place)


def follow_folders(store: Store) -> None:
    """Keep up with a folder that has become part of a project, and with a project that has been moved."""
    for folder in store.column("SELECT DISTINCT project FROM folders"):
        if os.path.isabs(folder) and os.path.isdir(folder):
            place = locate(folder)
            moves.recognise(store, place.project)  # first, since the folder may be a link left by a move
            if place.project != folder:
                _join(store, folder, place)
    with suppress(FileNotFoundError):  # the working folder has been deleted
        moves.recognise(store, locate(".").project)


def _join(store: Store, stray: str, place: Place) -> None:
    with store.transaction():
        for table in ("folders", "conversations"):
            store.write(f"UPDATE {table} SET checkout = ? WHERE checkout = ?", place.checkout, stray)
        moves.join(store, stray, place.project)


def _named_like_its_worktree(project: Path, folder: Path, branch: str) -> bool:
    """`git worktree remove` leaves no record, so this goes by the names that people and git give worktrees."""
    git_dir = project / ".git"
    beside = project.parent == folder.parent
    if not (beside or project.name in folder.name) or not git_dir.is_dir():
        return False
    task = folder.name[len(project.name) + 1 :] if re.match(f"{re.escape(project.name)}[-_.]", folder.name) else ""
    branches = {branch, folder.name, task} - _COMMON_BRANCHES
    named_after_its_branch = bool(task) and branch in branches and task in branch.replace("/", "-")
    if beside and (named_after_its_branch or re.match(r"(?:wt|worktree)(?![a-z])", task)):
        return True
    packed = (git_dir / "packed-refs").read_bytes() if (git_dir / "packed-refs").is_file() else b""
    return any(
        os.path.isfile(git_dir / "refs" / "heads" / name) or os.fsencode(f" refs/heads/{name}\n") in packed
        for name in branches
    )
