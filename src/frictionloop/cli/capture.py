"""`fl disable` and `fl enable`."""

import shlex

import click

from frictionloop.cli.options import scope_options
from frictionloop.cli.output import say
from frictionloop.errors import FrictionError
from frictionloop.live import capture
from frictionloop.projects import locate, scope
from frictionloop.store import Store


@click.command()
@scope_options
def disable(project: str | None, all_projects: bool) -> None:
    """Stop capturing in this project. No later scan reads what happens meanwhile.

    Nudges, reminders and recall stop too. Rules' checks still hold.
    """
    with Store() as store:
        chosen = _chosen(store, project, all_projects)
        capture.disable(store, chosen)
    undo = "fl enable" if chosen else "fl enable --all-projects"
    say(f"Capture is off in {chosen or 'every project'}. `{undo}` switches it on again.")
    which = f"--project {shlex.quote(chosen)}" if chosen else "--all"
    say(f"What was stored before is kept; `fl forget {which}` deletes it.")


@click.command()
@scope_options
def enable(project: str | None, all_projects: bool) -> None:
    """Capture in this project again, from now on."""
    with Store() as store:
        chosen = _chosen(store, project, all_projects)
        was_off = capture.enable(store, chosen)
        if wider := capture.disabled_by(store, chosen):
            folder = min(wider)
            which = f"--project {shlex.quote(folder)}" if folder else "--all-projects"
            raise FrictionError(f"Capture is off in {folder or 'every project'}. Run `fl enable {which}`.")
    say(f"Capture is on{' again' if was_off else ''} in {chosen or 'every project'}.")


def _chosen(store: Store, project: str | None, all_projects: bool) -> str:
    """Unlike a listing, this never widens to every project unless it is asked to."""
    return (scope(store, project, all_projects) or "") if project or all_projects else locate(".").project
