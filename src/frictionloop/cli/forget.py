"""`fl forget`."""

import click

from frictionloop.cli.options import yes_option
from frictionloop.cli.output import agree, fit, has_terminal, say
from frictionloop.errors import FrictionError
from frictionloop.forget import forget_all, forget_event, forget_project
from frictionloop.phrasing import counted
from frictionloop.projects import scope
from frictionloop.store import Store, events


@click.command()
@click.argument("event_id", metavar="[ID]", required=False)
@click.option("--project", "-p", metavar="DIR", help="Forget this project's history.")
@click.option("--all", "--all-projects", "everything", is_flag=True, help="Forget all history, and tone profiles.")
@yes_option
def forget(event_id: str | None, project: str | None, everything: bool, yes: bool) -> None:
    """Delete an event, a project's history or all of it, for good.

    No later scan brings it back. Your rules, your settings and the agents' own transcripts stay.
    """
    if sum(map(bool, (event_id, project, everything))) != 1:
        raise click.UsageError("Give one of: an event's ID, --project DIR, --all.")
    with Store() as store:
        if event_id:
            event = events.find(store, event_id)
            forget_event(store, event)
            say(f"Forgot {event.id[:8]}: {fit(event.quote, 80)}")
            return
        chosen = scope(store, project, everything)
        if not agree(f"Forget everything read so far from {chosen or 'every project'}? This cannot be undone.", yes):
            raise FrictionError("Nothing was forgotten." + ("" if has_terminal() else " Add --yes to go ahead."))
        count = forget_all(store) if chosen is None else forget_project(store, chosen)
    say(f"Forgot {counted(count, 'event')}. New conversations are still read; `fl disable` stops that.")
