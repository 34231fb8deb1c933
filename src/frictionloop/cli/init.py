"""`fl init` and `fl uninstall`."""

from pathlib import Path

import click

from frictionloop.cli.options import yes_option
from frictionloop.cli.output import agree, has_terminal, say, say_next
from frictionloop.errors import FrictionError, UsageError
from frictionloop.hosts import TITLES
from frictionloop.hosts.installer import SCOPES, Scope, Site, installers
from frictionloop.kernel.system import data_home
from frictionloop.live import capture, launcher
from frictionloop.onboard import hooks
from frictionloop.phrasing import counted
from frictionloop.projects import Place, locate
from frictionloop.store import Store

_REACH = {
    "project": "in this project. For all of your projects, use --scope user",
    "user": "in all of your projects",
    "project-shared": "in this project, in files that your team can share",
}
_host_option = click.option(
    "--host", "named", multiple=True, type=click.Choice(list(installers())), help="This agent only. May be repeated."
)


@click.command()
@_host_option
@click.option("--scope", type=click.Choice(SCOPES), help="Where the hooks go.  [default: project; in your home, user]")
@click.option("--team", is_flag=True, help="Write the set-up for a team to commit.")
@click.option("--pr", is_flag=True, help="With --team: open it as a pull request.")
@yes_option
def init(named: tuple[str, ...], scope: Scope | None, team: bool, pr: bool, yes: bool) -> None:
    """Catch corrections as they happen: add hooks and skills to your agents.

    Safe to repeat. Other tools' hooks and your file's formatting are kept, and `fl uninstall` undoes it.
    """
    if pr and not team:
        raise UsageError("--pr opens the team set-up as a pull request, so it needs --team.")
    if team and scope not in (None, "project-shared"):
        raise UsageError(f"--team writes shared files, so it cannot have --scope {scope}.")
    place = locate(Path.cwd())
    checkout = Path(place.checkout)
    site = hooks.site("project-shared" if team else scope or hooks.usual_scope(checkout), checkout)
    hosts = hooks.chosen_hosts(named)
    hooks.check(hosts, site)

    say(("frictionloop will add its hooks and skills", "bold"), f" {_REACH[site.scope]}.")
    for host in hosts:
        absent = "" if installers()[host].present() else "  (not found on this machine yet)"
        say(f"  {TITLES[host]:<12} {installers()[host].settings_file(site)}", (absent, "warn"))
    if site.scope != "user" and not (checkout / ".git").exists():
        say((f"{checkout} is not a git repository. Is it the folder that you start your agent in?", "warn"))
    say(f"It stores, in {data_home()} and with secrets redacted:")
    say("  - short quotes of your corrections, with the action that each answered")
    say("  - an outline of your agents' commands and edited paths, from their history too")
    say("Nothing leaves this machine unless you ask. `fl disable` opts a project out.")
    if not agree("Go ahead?", yes, default=True):
        raise FrictionError("Nothing was changed." + ("" if has_terminal() else " Add --yes to go ahead."))
    say()

    launcher.install()
    if team:
        _set_up_team(hosts, checkout, pr)
        installed = [hooks.Installed(host, installers()[host].settings_file(site), True) for host in hosts]
    else:
        installed = _set_up(hosts, site)
    _backfill(place, yes)
    _self_test(hosts, checkout)
    for done in installed:
        for todo in hooks.left_to_do(done, site):
            say((f"{TITLES[done.host]}: {todo}", "warn"))
    say()
    say_next(("fl", "what keeps going wrong"), ("fl doctor", "are the hooks firing?"))


@click.command()
@_host_option
@click.option("--scope", type=click.Choice(SCOPES), help="This scope only.")
@click.option("--all-projects", is_flag=True, help="Your own hooks in every other project too.")
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)
def uninstall(named: tuple[str, ...], scope: Scope | None, all_projects: bool) -> None:
    """Remove our hooks and skills, from this project and your own settings. Your data stays."""
    from frictionloop.onboard import team

    checkout = Path(locate(Path.cwd()).checkout)
    removed = hooks.uninstall(named, [scope] if scope else SCOPES, checkout)
    if removed:
        team.take_down(checkout)
    for other in hooks.other_checkouts(checkout) if all_projects else ():
        removed += hooks.uninstall(named, ["project"], other)
    for each in removed:
        say(f"{TITLES[each.host]}: removed our hooks from {each.file}.")
    if not removed:
        say("There were no hooks of ours to remove here.")
    if not (named or scope) and (others := hooks.other_checkouts(checkout)):
        say(f"Hooks remain in {', '.join(map(str, others))}. `fl uninstall --all-projects` removes them.")
    say(f"Your data is still in {data_home()}. `fl forget --all` deletes it.")


def _set_up(hosts: list[str], site: Site) -> list[hooks.Installed]:
    installed = hooks.install(hosts, site)
    for done in installed:
        say(f"{TITLES[done.host]}: hooks {'added' if done.changed else 'already in place'}.")
        if done.skipped_skills:
            say(f"  You have skills of your own called {', '.join(done.skipped_skills)}, so ours were left out.")
        if site.scope == "project" and hooks.shows_in_git(done.file, site.checkout):
            name = done.file.relative_to(site.checkout).as_posix()
            say(f"  Do not commit {name}: it now names a folder of yours. `fl init --team` writes hooks to share.")
    return installed


def _set_up_team(hosts: list[str], checkout: Path, pr: bool) -> None:
    from frictionloop.cli.pull_request import show_pull_request
    from frictionloop.onboard import team

    if pr:
        show_pull_request(team.propose(hosts, checkout))
    else:
        names = team.set_up(hosts, checkout)
        say("Commit these to share the set-up. For teammates without frictionloop, the hooks do nothing.")
        for name in names:
            say(f"  {name}")


def _backfill(place: Place, yes: bool) -> None:
    from frictionloop import importers
    from frictionloop.cli.scan import scan_with_progress

    with Store() as store:
        hooks.honour_opt_outs(store, place)
        report = scan_with_progress(store)
        known = counted(sum(report.conversations.values()), "conversation")
        say(f"History: {known} read, with {counted(report.new_events, 'new event')}.")
        if capture.is_disabled(store, place.project):
            say(("Capture is disabled here. `fl enable` switches it on.", "warn"))
        for tool in importers.found(store):
            if not yes and agree(f"Import your data from {tool}?", yes=False, default=True):
                say(importers.take(store, tool).summary())
            else:
                say(f"Found data from {tool}: `fl import {tool}` brings it in.")


def _self_test(hosts: list[str], checkout: Path) -> None:
    from frictionloop.onboard.self_test import self_test

    for host in hosts:
        result = self_test(host, checkout)
        if result.state != "ok":
            raise FrictionError(f"{TITLES[host]}: {result.detail}. `fl doctor` says more.")
        say(("Self-test passed", "good"), f" for {TITLES[host]}: {result.detail}.")
