"""The set-up that a team commits: shared hooks and skills, what git should ignore, and a note for teammates."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from frictionloop.errors import FrictionError
from frictionloop.files import is_inside, write_atomically
from frictionloop.git import git, try_git
from frictionloop.hosts.installer import installers
from frictionloop.onboard import hooks, ignores
from frictionloop.review.forge import PullRequest
from frictionloop.review.pull_request import Proposal, open_pull_request

BRANCH = "chore/setup-friction-capture"
NOTE = ".frictionloop/README.md"
_NOTE_TEXT = Path(__file__).with_name("team_note.md")


def set_up(hosts: Sequence[str], checkout: Path, elsewhere: bool = False) -> list[str]:
    """Write the files, and return their names."""
    if try_git(checkout, "rev-parse", "--git-dir") is None:
        raise FrictionError(f"A team's set-up is shared through git, and {checkout} is not a repository.")
    for name in (NOTE, ".gitignore"):
        if not is_inside(checkout / name, checkout):
            raise FrictionError(f"{name} is a link to outside the project. Nothing was changed.")
    where = hooks.site("project-shared", checkout)
    hosts = [host for host in hosts if installers()[host].settings_file(where).is_relative_to(checkout)]
    done = hooks.install(hosts, where, elsewhere)
    allowed = [line for each in done for line in _allow_list(each, checkout)]
    ignores.write(checkout / ".gitignore", list(dict.fromkeys([*ignores.lines_in(checkout / ".gitignore"), *allowed])))
    if not (checkout / NOTE).exists():
        write_atomically(checkout / NOTE, _NOTE_TEXT.read_bytes())
    files = [checkout / NOTE, checkout / ".gitignore", *(file for each in done for file in (each.file, *each.skills))]
    return sorted({file.relative_to(checkout).as_posix() for file in files if file.exists()})


def propose(hosts: Sequence[str], checkout: Path) -> PullRequest:
    """The same on a branch of its own. The person's checkout is not touched."""

    def edit(worktree: Path) -> Proposal:
        return Proposal(
            set_up(hosts, worktree, elsewhere=True), "Set up friction capture", _NOTE_TEXT.read_text(encoding="utf-8")
        )

    return open_pull_request(checkout, BRANCH, edit)


def take_down(checkout: Path) -> None:
    """Once no shared hook is left, the ignore lines and an unedited note go too."""
    if any(where.scope == "project-shared" for host in installers() for where in hooks.sites_of(host, checkout)):
        return
    if is_inside(checkout / ".gitignore", checkout):
        ignores.write(checkout / ".gitignore", [])
    note = checkout / NOTE
    is_here = note.is_file() and is_inside(note, checkout)
    if is_here and note.read_bytes().splitlines() == _NOTE_TEXT.read_bytes().splitlines():
        note.unlink()
        with suppress(OSError):
            note.parent.rmdir()


def _allow_list(installed: hooks.Installed, checkout: Path) -> list[str]:
    """Ignore the host's folder but for what is shared, and whatever is tracked there already."""
    shared = getattr(installers()[installed.host], "SHARED_ENTRIES", ())
    if not shared:
        return []
    folder = installed.file.parent.relative_to(checkout).as_posix()
    tracked = (name.removeprefix(f"{folder}/") for name in git(checkout, "ls-files", "-z", "--", folder).split("\0"))
    tops = {"".join(name.partition("/")[:2]) for name in tracked if name}
    top = ignores.literal(folder)
    return [f"!{top}/", f"{top}/*", *(f"!{top}{ignores.literal(name)}" for name in (*shared, *sorted(tops)))]
