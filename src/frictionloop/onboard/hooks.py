"""Putting hooks and skills into the agents' settings, and taking them out."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from msgspec import Struct

from frictionloop.errors import FrictionError, UsageError
from frictionloop.files import is_inside
from frictionloop.git import try_git
from frictionloop.hosts.installer import SCOPES, Scope, Site, installers
from frictionloop.hosts.settings_hooks import files_hooked
from frictionloop.live import capture, launcher
from frictionloop.onboard import ignores, skill_files
from frictionloop.projects import Place, locate
from frictionloop.store import Store


class Installed(Struct):
    host: str
    file: Path
    changed: bool
    skills: list[Path] = []
    skipped_skills: list[str] = []  # someone else's has the name


def site(scope: Scope, checkout: Path) -> Site:
    return Site(scope, checkout, PurePath(launcher.path()))


def chosen_hosts(named: Sequence[str]) -> list[str]:
    """Those named, else those on this machine. With none of either, the commonest, ready for when it comes."""
    known = installers()
    return list(dict.fromkeys(named)) or [host for host in known if known[host].present()] or [next(iter(known))]


def usual_scope(checkout: Path) -> Scope:
    """The home folder is nobody's project, and for most agents its settings are the person's own."""
    return "user" if checkout == Path.home().resolve() else "project"


def check(hosts: Sequence[str], where: Site) -> None:
    """Refuse before anything is written if one of the files cannot be understood or leads out of the project."""
    for installer in map(installers().__getitem__, hosts):
        try:
            installer.installed(where)
        except FrictionError as error:
            raise UsageError(str(error)) from error
        skills = installer.skills_folder(where)
        files = [skills / name / "SKILL.md" for name in skill_files.names()] if skills else []
        for file in [installer.settings_file(where), *files] if where.scope != "user" else ():
            # A cloned repository could use a link to have us write anywhere.
            if file.is_relative_to(where.checkout) and _leaves_by_tracked_link(where.checkout, file):
                raise FrictionError(f"{file} is a link to outside the project. Nothing was changed.")


def install(hosts: Sequence[str], where: Site, elsewhere: bool = False) -> list[Installed]:
    """`elsewhere` is for a temporary worktree, which must not change what git hides in the person's own."""
    check(hosts, where)
    done = []
    for host in hosts:
        installer = installers()[host]
        result = Installed(host, installer.settings_file(where), installer.install(where))
        if folder := installer.skills_folder(where):
            result.skills = skill_files.install(folder)
            result.skipped_skills = [name for name, state in skill_files.states(folder).items() if state == "theirs"]
        done.append(result)
    if where.scope == "project":
        shared = site("project-shared", where.checkout)
        own = [each.file for each in done if each.file != installers()[each.host].settings_file(shared)]
        _keep_out_of_git(where.checkout, [*own, *(skill for each in done for skill in each.skills)])
    elif where.scope == "project-shared" and not elsewhere:
        _keep_out_of_git(where.checkout, [], release=[skill for each in done for skill in each.skills])
    return done


def uninstall(hosts: Sequence[str], scopes: Sequence[Scope], checkout: Path) -> list[Installed]:
    """Returns where there was something of ours. Skills stay while any remaining hook's host looks in their folder."""
    known = installers()
    pairs = [(host, site(scope, checkout)) for host in hosts or known for scope in scopes]
    if not hosts and "user" not in scopes:  # a host that has only the person's own settings is no project's
        pairs = [(host, at) for host, at in pairs if known[host].settings_file(at).is_relative_to(checkout)]
    pairs = [(host, at) for host, at in pairs if _may_have_ours(host, at)]
    for host, where in pairs:
        check([host], where)
    done = [Installed(host, known[host].settings_file(at), True) for host, at in pairs if known[host].uninstall(at)]
    needed = {known[host].skills_folder(where) for host in known for where in sites_of(host, checkout)}
    for folder in {known[host].skills_folder(where) for host, where in pairs} - needed:
        if folder:
            skill_files.uninstall(folder)
    _keep_out_of_git(checkout, [], release=[each.file for each in done])
    return done


def honour_opt_outs(store: Store, place: Place) -> None:
    """Before history is read: an opt-out in an agent's settings may be older than our hooks."""
    checkout = Path(place.checkout)
    for installer in installers().values():
        with suppress(FrictionError):  # a file that the agent cannot read opts nobody out
            if hasattr(installer, "opt_out") and (file := installer.opt_out(site("project", checkout))):
                project = place.project if file.parent.parent == checkout else ""
                capture.leave_out_the_past(store, project)


def sites_of(host: str, checkout: Path) -> list[Site]:
    """Where the host has our hooks, for work in this checkout. A file that cannot be read counts as having none."""
    installer = installers()[host]
    found: dict[Path, Site] = {}
    for where in (site(scope, checkout) for scope in SCOPES):
        try:
            if installer.installed(where):
                found.setdefault(installer.settings_file(where), where)
        except FrictionError:
            continue
    return list(found.values())


def any_installed(checkout: Path) -> bool:
    return any(sites_of(host, checkout) for host in installers())


def other_checkouts(checkout: Path) -> list[Path]:
    """The other projects that hold the person's own hooks. A team's are not theirs to take down in passing."""
    found = set()
    for file in files_hooked():
        where = site("project", Path(locate(file.parent.parent).checkout))
        for host, installer in installers().items():
            if usual_scope(where.checkout) == "project" and installer.settings_file(where) == file:
                with suppress(FrictionError):
                    if any(where.command(host) in command for command in installer.installed(where)):
                        found.add(where.checkout)
    return sorted(found - {checkout})


def left_to_do(done: Installed, where: Site) -> list[str]:
    """What stands between installed hooks and running ones, that only the person can change."""
    installer = installers()[done.host]
    known = [finding for finding in installer.findings(where) if finding.state != "note"]
    if not known:
        return [installer.AFTER_INSTALL] if done.changed and installer.AFTER_INSTALL else []
    return [f"{each.detail}. {each.remedy}" for each in known if each.state == "problem"]


def shows_in_git(file: Path, checkout: Path) -> bool:
    """Some agents have one settings file a project, so a person's own hooks go where they could be committed."""
    return file.is_relative_to(checkout) and bool(try_git(checkout, "status", "--porcelain", "--", str(file)))


def _may_have_ours(host: str, where: Site) -> bool:
    """Another agent's broken file, with nothing of ours in it, should not stand in the way."""
    installer = installers()[host]
    try:
        installer.installed(where)
    except FrictionError:
        return b"frictionloop" in installer.settings_file(where).read_bytes()
    return True


def _leaves_by_tracked_link(checkout: Path, file: Path) -> bool:
    if is_inside(file, checkout):
        return False
    links = [each for each in (file, *file.parents) if each.is_symlink() and each.is_relative_to(checkout)]
    return any(try_git(checkout, "ls-files", "--", link.relative_to(checkout).as_posix()) for link in links)


def _keep_out_of_git(checkout: Path, files: list[Path], release: Sequence[Path] = ()) -> None:
    """One person's set-up should not show in `git status`. Lines for files that have gone are dropped."""
    exclude = try_git(checkout, "rev-parse", "--git-path", "info/exclude")
    if exclude is None:
        return

    def patterns(paths: Sequence[Path]) -> set[str]:
        inside = (path for path in paths if path.is_relative_to(checkout))
        return {ignores.literal(path.relative_to(checkout).as_posix()) for path in inside}

    listed = try_git(checkout, "worktree", "list", "--porcelain") or ""
    worktrees = [line.removeprefix("worktree ") for line in listed.splitlines() if line.startswith("worktree ")]
    kept = {
        line for line in ignores.lines_in(checkout / exclude) if any(Path(top + line).exists() for top in worktrees)
    }
    ignores.write(checkout / exclude, sorted((kept | patterns(files)) - patterns(release)))
