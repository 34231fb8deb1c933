"""A checkout's files as they are now, and what git remembers of those that are gone."""

import os
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from frictionloop.git import GitError, git, try_git
from frictionloop.rules.history import PLAIN_LOG

_UNCOMMITTED = ""
_MOST_FILES = 200_000  # in a folder that is no repository
_RENAMES_FOLLOWED = 10
_MOST_ENDINGS = 200


class Tree:
    def __init__(self, checkout: Path) -> None:
        self.checkout = checkout
        self._changes: dict[str, dict[str, str]] = {}

    @cached_property
    def files(self) -> list[str]:
        """Tracked or not, but not ignored. Those that a sparse checkout leaves out count too."""
        listing = try_git(self.checkout, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        if listing is None:
            return list(islice(self._walk(), _MOST_FILES))
        deleted = self._removed_by(_UNCOMMITTED)
        return [name.rstrip("/") for name in listing.split("\0") if name and name not in deleted]

    @cached_property
    def folders(self) -> set[str]:
        found: set[str] = set()
        for name in self.files:
            while (name := name.rpartition("/")[0]) and name not in found:
                found.add(name)
        return found

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name in (*self.files, *self.folders):
            index.setdefault(name.rpartition("/")[2], []).append(name)
        return index

    def has(self, path: str) -> bool:
        """Whether it exists, or lies in a submodule or behind a link, where we cannot tell."""
        above = (str(parent) for parent in PurePosixPath(path).parents)
        return (
            os.path.exists(self.checkout / path)
            or self._lists(path)
            or any(self._lists(parent) and parent not in self.folders for parent in above)
        )

    def has_somewhere(self, path: str) -> bool:
        """Whether some folder has it: people name files from the package that they are describing."""
        return any(f"/{name}".endswith(f"/{path}") for name in self._by_last_part.get(path.rpartition("/")[2], ()))

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Those that git ignores: they are made on each machine."""
        asked = "".join(f"{path}\0{path}/\0" for path in paths)
        try:
            return {
                name.rstrip("/")
                for name in git(self.checkout, "check-ignore", "-z", "--stdin", stdin=asked).split("\0")
            }
        except GitError:  # none of them is
            return set()

    def fates(self, paths: Collection[str]) -> dict[str, str]:
        """For each missing file or folder that once existed: its present name, or "" when it was deleted."""
        fates: dict[str, str] = {}
        names = {path: path for path in paths}
        for _ in range(_RENAMES_FOLLOWED):
            moves = self._last_moves(set(names.values()))
            names = {path: moves[name] for path, name in names.items() if name in moves}
            fates |= {path: name if name and self.has(name) else "" for path, name in names.items()}
            names = {path: name for path, name in names.items() if name and not fates[path]}
        return fates

    def former_files_ending(self, endings: Collection[str]) -> dict[str, str]:
        """For each ending that fits just one file removed in the past year, that file. Older history is too slow."""
        if not endings:
            return {}
        specs = "".join(f":(glob)**/{ending}\n" for ending in list(endings)[:_MOST_ENDINGS])
        log = self._log("--diff-filter=D", "--since=1.year", "--stdin", stdin=f"HEAD\n--\n{specs}")
        removed = {*self._removed_by(_UNCOMMITTED), *(name for _, names in log for name in names)}
        fitting = {ending: [name for name in removed if name.endswith(f"/{ending}")] for ending in endings}
        return {ending: names[0] for ending, names in fitting.items() if len(names) == 1}

    def former_texts(self, patterns: Iterable[str], word: str) -> list[str]:
        """Files of those names as they were at the last commit, and before the last few changes to that word."""
        paths = [f":(glob)**/{pattern}" for pattern in patterns]
        log = self._log("-n5", f"-G{word}", "--diff-filter=DM", "--", *paths)
        versions = [f"{commit}^:./{name}" for commit, names in log for name in names]
        edited = try_git(self.checkout, "diff", "--name-only", "--relative", "--no-renames", "HEAD", "--", *paths) or ""
        versions += [f"HEAD:./{name}" for name in edited.splitlines()]
        return [try_git(self.checkout, "cat-file", "blob", version) or "" for version in versions[:20]]

    def _lists(self, path: str) -> bool:
        return path in self._by_last_part.get(path.rpartition("/")[2], ())

    def _last_moves(self, paths: Collection[str]) -> dict[str, str]:
        if not paths:
            return {}
        specs = "".join(f":(literal){path}\n" for path in paths)
        removals = self._log("--diff-filter=D", "--stdin", stdin=f"HEAD\n--\n{specs}")
        moves: dict[str, str] = {}
        for commit, names in [(_UNCOMMITTED, list(self._removed_by(_UNCOMMITTED))), *removals]:
            touched = {str(each) for name in names for each in (name, *PurePosixPath(name).parents)}
            for path in touched.intersection(paths).difference(moves):
                moves[path] = _new_name(path, self._removed_by(commit))
        return moves

    def _log(self, *options: str, stdin: str = "") -> list[tuple[str, list[str]]]:
        shape = ("--format=%x01%H", "--name-only", "--relative", "--no-renames")
        try:
            log = git(self.checkout, "log", *PLAIN_LOG, *shape, *options, stdin=stdin)
        except GitError:  # no repository, or no commit yet
            return []
        commits = (list(filter(None, commit.split("\n"))) for commit in log.split("\x01")[1:])
        return [(commit, names) for commit, *names in commits]

    def _removed_by(self, commit: str) -> dict[str, str]:
        """The files that a commit took away, each with its new name or ""."""
        if commit not in self._changes:
            between = ("HEAD",) if commit == _UNCOMMITTED else (f"{commit}^", commit)
            options = ("--no-ext-diff", "--no-textconv", "--relative", "--name-status", "-z", "-M", "--diff-filter=DR")
            fields = iter((try_git(self.checkout, "diff", *options, *between, "--") or "").split("\0")[:-1])
            self._changes[commit] = {}
            for status in fields:
                name = next(fields)
                self._changes[commit][name] = next(fields) if status.startswith("R") else ""
        return self._changes[commit]

    def _walk(self) -> Iterable[str]:
        for folder, folders, names in os.walk(self.checkout):
            folders[:] = [name for name in folders if name not in ("node_modules", ".venv", "venv")]
            yield from ((Path(folder) / name).relative_to(self.checkout).as_posix() for name in names)


def _new_name(path: str, removed: dict[str, str]) -> str:
    """A file's new name; for a folder, the one to which most of its files went."""
    if path in removed:
        return removed[path]
    inside = {name[len(path) :]: new for name, new in removed.items() if name.startswith(f"{path}/")}
    homes = [new.removesuffix(rest) if new.endswith(rest) else "" for rest, new in inside.items()]
    return next((home for home in set(homes) if 2 * homes.count(home) > len(homes)), "")
