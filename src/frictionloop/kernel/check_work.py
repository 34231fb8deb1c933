"""A worktree as checks see it, and what edits and git commands do to it.

A hook fills one in from git, and a backtest from history. Either way the engine moves it along a command line, so that
`git switch -c fix && git add -A && git commit` is judged as it will stand when the commit runs.
"""

from frictionloop.kernel.command_patterns import like
from frictionloop.kernel.shell_words import letters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from frictionloop.kernel.check_engine import Guard
    from frictionloop.kernel.hook_call import Change
    from frictionloop.kernel.shell import Command


class Files:
    """What has changed, by paths relative to the worktree."""

    def __init__(self) -> None:
        self.staged: set[str] = set()
        self.unstaged: set[str] = set()
        self.untracked: set[str] = set()
        self.deleted: set[str] = set()  # those of the above that are gone
        self.on_branch: set[str] = set()  # committed since the branch left its base

    @property
    def all(self) -> set[str]:
        return self.staged | self.unstaged | self.untracked | self.on_branch


class Work:
    """Subclasses say how things stand; the defaults know nothing."""

    ours = True  # a worktree of the project whose rules are in force

    def __init__(self, branch: str) -> None:
        self.branch = branch
        self.edits: list[str] = []  # in order, since we began to follow it
        self._left = ""  # the branch before the last switch that we followed
        self._files: Files | None = None

    @property
    def files(self) -> Files:
        if self._files is None:
            self._files = self.read_files()
        return self._files

    def read_files(self) -> Files:
        return Files()

    def is_committed(self, path: str) -> bool:
        raise NotImplementedError

    def is_proven(self, guard: "Guard") -> bool:
        """Whether the guard's command has succeeded on the files as they are now."""
        return False

    def is_ignored(self, path: str) -> bool:
        return False

    def is_folder(self, path: str) -> bool:
        return False

    def is_branch(self, name: str) -> bool:
        """Whether `git checkout NAME` names a branch, rather than a file."""
        return "." not in name

    def previous_branch(self) -> str:
        return ""

    def expand(self, path: str) -> list[str]:
        """The files that a word on a command line stands for: it may be a folder, or hold a `*`."""
        return [path]

    def forced(self, path: str, force: bool) -> list[str]:
        """Files that `git add` would take although they are not listed as changed."""
        return []

    def text(self, path: str) -> str:
        return ""

    def edit(self, path: str, change: "Change") -> None:
        if self.is_ignored(path):
            return
        self.edits.append(path)
        known = self.is_committed(path) or path in self.files.staged
        (self.files.unstaged if known else self.files.untracked).add(path)
        if change.kind == "delete":
            self.files.untracked.discard(path)
            self.files.deleted.add(path)
        else:
            self.files.deleted.discard(path)

    def switch(self, command: "Command") -> None:
        """Follow a git command's change of branch."""
        arguments = command.arguments
        action, *names = arguments.words or [""]
        if action == "branch" and {"-m", "-M"} & set(arguments.flags) and len(names) == 1:
            self.branch = names[0]
        if action not in ("switch", "checkout") or "--" in command.argv:
            return
        left = self.branch
        creating = ("-b", "-B", "--orphan") if action == "checkout" else ("-c", "-C", "--create", "--orphan")
        own = [each for flag in command.argv[command.argv.index(action) :] for each in letters("git", flag)]
        if created := [arguments.values[flag] for flag in creating if flag in own and flag in arguments.values]:
            self.branch = created[0]
        elif "--detach" in arguments.flags:
            self.branch = ""
        elif len(names) == 1 and (action == "switch" or self.is_branch(names[0])):
            self.branch = names[0] if names[0] != "-" else self._left or self.previous_branch()
        self._left = left

    def stage(self, command: "Command", locate: "Callable[[str], str | None]") -> set[str]:
        """Follow a git command's effect on the index. For a commit, returns what it holds."""
        files, arguments = self.files, command.arguments
        action, *specs = arguments.words or [""]
        flags = {each for flag in arguments.flags for each in letters("git", flag)}
        chosen = _Pathspec([spec for spec in specs if spec != "HEAD"], locate)
        taken: set[str] = set()
        if action == "add" and (specs or flags & {"-A", "--all", "-u", "--update"}):
            taken = chosen.among(files.unstaged if flags & {"-u", "--update"} else files.unstaged | files.untracked)
            taken.update(each for path in chosen.paths for each in self.forced(path, bool(flags & {"-f", "--force"})))
        elif action in ("rm", "mv"):
            taken = chosen.among(files.unstaged | files.untracked)
            if "--cached" in flags:
                taken = {each for path in chosen.paths for each in self.expand(path)} | chosen.among(files.staged)
                files.deleted |= taken
        elif action == "reset" or (action == "restore" and flags & {"-S", "--staged"}):
            for path in chosen.among(files.staged):
                files.staged.remove(path)
                (files.unstaged if self.is_committed(path) else files.untracked).add(path)
        elif action == "restore" or (action == "checkout" and "--" in command.argv):
            files.unstaged -= chosen.among(files.unstaged)
        elif action == "commit" and (specs or flags & {"-a", "--all"}):
            taken = chosen.among(files.unstaged)
        files.staged |= taken
        files.unstaged -= taken
        files.untracked -= taken
        if action != "commit":
            return set()
        committed = set(files.staged) if flags & {"-i", "--include"} else chosen.among(files.staged)
        files.staged -= committed
        files.on_branch |= committed
        return committed


class _Pathspec:
    """The paths after a git subcommand. None at all means every path."""

    def __init__(self, specs: list[str], locate: "Callable[[str], str | None]") -> None:
        self.paths: list[str] = []
        self._excluded: list[str] = []
        self._everything = True
        for spec in specs:
            sign = next((sign for sign in (":!", ":^", ":(exclude)") if spec.startswith(sign)), "")
            self._everything &= bool(sign)
            if (path := "" if spec == ":/" else locate(spec[len(sign) :])) is not None:
                (self._excluded if sign else self.paths).append(path)

    def among(self, paths: "Iterable[str]") -> set[str]:
        return {
            path
            for path in paths
            if (self._everything or _under(path, self.paths)) and not _under(path, self._excluded)
        }


def _under(path: str, specs: list[str]) -> bool:
    return any(spec in ("", "*") or path.startswith(f"{spec}/") or like(path, spec) for spec in specs)
