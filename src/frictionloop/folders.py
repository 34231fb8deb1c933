"""What the disk says about a folder. `fl plant` asks too, so this imports little more than `os`."""

import os

RULES = ".frictionloop/rules"
# The paths under which a repository was disabled. It moves with the repository, and no clone brings one.
FORMER_PATHS = ".git/frictionloop-disabled"
_ENTRIES_LOOKED_AT = 200


def project_around(folder: str) -> tuple[str, str] | None:
    """The main checkout and the worktree of the repository around a folder; without one, the nearest that has rules."""
    outward = _outward(folder)
    for checkout in outward or [folder]:
        marker = os.path.join(checkout, ".git")
        if os.path.isdir(marker):
            return checkout, checkout
        if os.path.isfile(marker):
            return _main_checkout(checkout, first_line(marker).removeprefix("gitdir: ")), checkout
    return next(((each, each) for each in outward if os.path.isdir(os.path.join(each, RULES))), None)


def paths_around(folder: str) -> set[str]:
    """The present and former paths of a folder and of those that hold it, also as the store would redact them."""
    from frictionloop.kernel.redaction import redactions  # a guard needs this module, and not that one

    outward = _outward(folder)
    paths = set(outward).union(*map(former_paths, outward))
    return paths.union(redactions(list(paths)).values())


def places_around(path: str) -> set[str]:
    """The same, and through links and worktrees: every name under which an opt-out would cover the path."""
    if not could_exist(path):
        return set()
    real = os.path.realpath(path)
    return paths_around(real) | paths_around((project_around(real) or (real,))[0])


def former_paths(folder: str) -> list[str]:
    try:
        with open(os.path.join(folder, FORMER_PATHS), encoding="utf-8") as file:
            return file.read().splitlines()
    except (OSError, ValueError):
        return []


def identity(project: str) -> str:
    """What a move leaves as it was, and no copy has: the folder's inode, and when that of one of its files changed.

    A deleted folder's inode is soon reused, so it is not enough. Nor is a file's modification time, which copies keep.
    """
    try:
        if os.path.isfile(made_by_git := os.path.join(project, ".git", "description")):
            changed = os.stat(made_by_git).st_ctime_ns
        else:
            with os.scandir(project) as entries:
                some = [each for _, each in zip(range(_ENTRIES_LOOKED_AT), entries, strict=False) if each.is_file()]
            changed = min(each.stat().st_ctime_ns for each in some)
        return f"{changed} {os.stat(project).st_ino}"
    except (OSError, ValueError):
        return ""


def could_exist(path: str) -> bool:
    """Asking a file system about any other path is an error, rather than a no."""
    return "\0" not in path and len(path) < 1000 and max(map(len, path.replace("\\", "/").split("/"))) < 256


def first_line(path: "str | os.PathLike[str]") -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return os.fsdecode(file.readline()).strip()


def _outward(folder: str) -> list[str]:
    """A folder and those that hold it, short of home: dotfiles kept in git there do not make all work one project."""
    folders: list[str] = []
    home = os.path.expanduser("~")
    while os.path.isabs(folder) and folder != home and folder not in folders[-1:]:
        folders.append(folder)
        folder = os.path.dirname(folder)
    return folders


def _main_checkout(checkout: str, git_dir: str) -> str:
    """A linked worktree's `.git` file points to `<common>/worktrees/<name>`; a submodule's points elsewhere."""
    common, kind = os.path.split(os.path.dirname(os.path.realpath(os.path.join(checkout, git_dir))))
    if kind != "worktrees":
        return checkout
    return os.path.dirname(common) if os.path.basename(common).startswith(".") else common
