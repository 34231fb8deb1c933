"""Worktrees on this disk, for the engine. A hook loads this, so git is run only for a check that needs it."""

import os

from frictionloop.folders import first_line, project_around
from frictionloop.kernel.check_engine import touches
from frictionloop.kernel.check_work import Files, Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from frictionloop.kernel.check_engine import Guard

_LARGE_FILE = 4 << 20  # past this, size and time stand for the content


class Disk:
    """Finds the worktree around a path. `notes` gives a named dict that outlasts the process."""

    def __init__(self, checkout: str, notes: "Callable[[str], dict[str, Any]]" = lambda _: {}) -> None:
        self._checkout = os.path.realpath(checkout)
        self._repository = _repository(self._checkout)
        self._notes = notes
        self._found: dict[str, Worktree] = {}

    def locate(self, path: str) -> "tuple[Worktree, str] | None":
        path = os.path.normpath(os.path.expanduser(path))
        folder, name = (path, "") if os.path.isdir(path) else os.path.split(path)
        folder = os.path.realpath(folder)
        root = (project_around(folder) or ("", ""))[1]
        if (folder + os.sep).startswith(self._checkout + os.sep):
            root = max(root, self._checkout, key=len)
        if not root:
            return None
        if root not in self._found:
            self._found[root] = Worktree(root, self._notes)
            self._found[root].ours = _repository(root) == self._repository
        return self._found[root], os.path.join(folder, name)[len(root) :].replace(os.sep, "/").strip("/")


class Worktree(Work):
    base = "HEAD"  # the commit whose files count as already committed

    def __init__(self, root: str, notes: "Callable[[str], dict[str, Any]]") -> None:
        self.root = root
        self._notes = notes
        self._committed: set[str] | None = None
        branch = first_line(os.path.join(_git_folder(root), "HEAD")).partition("ref: refs/heads/")[2]
        # With the reftable format, that file is only a placeholder.
        super().__init__(self._ask("branch", "--show-current") if branch == ".invalid" else branch)

    def read_files(self) -> Files:
        files = Files()
        for entry in self._list("status", "--porcelain", "--untracked-files=all", "--no-renames"):
            index, tree, path = entry[0], entry[1], entry[3:]
            if index == "?":
                files.untracked.add(path)
                continue
            if index != " ":
                files.staged.add(path)
            if tree != " ":
                files.unstaged.add(path)
            if index == "D" or (index, tree) == (" ", "D"):
                files.deleted.add(path)
        if base := self._branch_base():
            entries = self._list("diff", "--name-status", "--no-renames", f"{base}...HEAD")
            statuses = dict(zip(entries[1::2], entries[::2], strict=True))
            files.deleted |= {path for path, status in statuses.items() if status == "D"} - files.all
            files.on_branch = set(statuses)
        return files

    def is_committed(self, path: str) -> bool:
        return path in self.committed

    @property
    def committed(self) -> set[str]:
        if self._committed is None:
            self._committed = set(self._list("ls-tree", "-r", "--name-only", self.base))
        return self._committed

    def is_ignored(self, path: str) -> bool:
        return not self.is_committed(path) and bool(self._ask("check-ignore", "--", path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.root, path))

    def is_branch(self, name: str) -> bool:
        return bool(self._ask("for-each-ref", f"refs/heads/{name}", f"refs/remotes/*/{name}")) or name == "-"

    def previous_branch(self) -> str:
        return self._ask("rev-parse", "--abbrev-ref", "@{-1}")

    def expand(self, path: str) -> list[str]:
        if "*" in path:
            from glob import glob

            return [each for found in glob(path, root_dir=self.root) for each in self._files_in(found)]
        return self._files_in(path)

    def forced(self, path: str, force: bool) -> list[str]:
        if not force:
            return []
        to_be_made = not os.path.lexists(os.path.join(self.root, path)) and "*" not in path
        return [path] if to_be_made else self._list("ls-files", "--others", "--", path or ".")

    def text(self, path: str) -> str:
        return self._content(path).decode("utf-8", "replace")

    def is_proven(self, guard: "Guard") -> bool:
        base, state = self._notes(f"proofs {self.root}").get(guard["proof"], ("", ""))
        return bool(state) and not touches(guard, self.edits) and state == self.state(guard, base)

    def prove(self, guard: "Guard") -> None:
        """Remember that the guard's command has succeeded on the files as they are."""
        base = self.head()
        self._notes(f"proofs {self.root}")[guard["proof"]] = (base, self.state(guard, base))

    def head(self) -> str:
        """The current commit, or the empty tree before the first."""
        return self._ask("rev-parse", "--verify", "HEAD") or self._ask("hash-object", "-t", "tree", "--stdin")

    def changed_since(self, commit: str | None) -> set[str]:
        """All that is changed on this branch, and whatever has been committed since that commit."""
        later = self._list("diff", "--name-only", "--no-renames", commit, "HEAD", "--") if commit else []
        return self.files.all.union(later)

    def modified(self, path: str) -> float:
        """When a file last changed. Of a deleted one, when its folder did."""
        full = os.path.join(self.root, path)
        while not os.path.lexists(full):
            full = os.path.dirname(full)
        return os.lstat(full).st_mtime

    def state(self, guard: "Guard", base: str = "HEAD") -> str:
        """A digest of how the files differ from a commit. Staging and committing leave it as it is."""
        from hashlib import blake2b

        changed = self._list("diff", "--name-only", "--no-renames", base, "--")
        digest = blake2b(digest_size=16)
        for path in sorted({*changed, *self._list("ls-files", "--others", "--exclude-standard")}):
            if touches(guard, [path]):
                digest.update(os.fsencode(path) + b"\0" + blake2b(self._content(path)).digest())
        return digest.hexdigest()

    def _files_in(self, path: str) -> list[str]:
        path = path.replace(os.sep, "/")
        if not self.is_folder(path):
            return [path]
        return [f"{path}/", *(each for each in self.committed if not path or each.startswith(f"{path}/"))]

    def _content(self, path: str) -> bytes:
        full = os.path.join(self.root, path)
        if not os.path.isfile(full) or not os.access(full, os.R_OK):
            return b""
        status = os.stat(full)
        if status.st_size > _LARGE_FILE:
            return f"{status.st_size} {status.st_mtime_ns}".encode()
        with open(full, "rb") as file:
            return file.read()

    def _branch_base(self) -> str:
        """The branch that a pull request would go to."""
        likely = ["refs/remotes/origin/HEAD"]
        likely += [
            f"refs/{where}/{name}"
            for where in ("remotes/origin", "heads")
            for name in ("main", "master", "trunk", "develop")
        ]
        present = self._ask("for-each-ref", "--format=%(refname)", *likely).splitlines()
        return next((name for name in likely if name in present), "")

    def _list(self, command: str, *args: str) -> list[str]:
        return self._ask(command, "-z", *args).split("\0")[:-1]

    def _ask(self, *args: str) -> str:
        from frictionloop.git import try_git

        return try_git(self.root, *args) or ""


def _git_folder(root: str) -> str:
    marker = os.path.join(root, ".git")
    return os.path.join(root, first_line(marker).removeprefix("gitdir: ")) if os.path.isfile(marker) else marker


def _repository(root: str) -> str:
    """What all worktrees of one repository share."""
    folder = _git_folder(root)
    return os.path.realpath(os.path.join(folder, first_line(os.path.join(folder, "commondir"))))
