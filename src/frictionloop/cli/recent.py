"""`fl recent`."""

import click

from frictionloop.cli.options import days_option, json_option, scope_options
from frictionloop.cli.output import print_json, say, warn
from frictionloop.cli.views import NOTHING_READ, event_json, show_events, show_hidden
from frictionloop.model import HISTORY_KINDS, LOGGED_KINDS
from frictionloop.phrasing import counted
from frictionloop.projects import known_projects, scope
from frictionloop.store import Store, events

_ROWS = 200


@click.command()
@days_option(7)
@click.option("--limit", "-n", type=click.IntRange(1), help=f"Show this many.  [default: {_ROWS}]")
@click.option(
    "--category", "-c", type=click.Choice(HISTORY_KINDS + LOGGED_KINDS), metavar="KIND", help="Only this kind."
)
@scope_options
@json_option
def recent(
    days: int, limit: int | None, category: str | None, project: str | None, all_projects: bool, as_json: bool
) -> None:
    """List events of every confidence, newest first.

    The kinds from transcripts are correction, failure, preference, denial, undo, mistake and clarification.
    """
    with Store() as store:
        chosen = scope(store, project, all_projects)
        found = events.recent(store, chosen, days, category, limit or _ROWS)
        if as_json:
            print_json([event_json(event) for event in found.events])
        elif found.events:
            show_events(found.events, with_project=chosen is None)
        elif known_projects(store):
            say(f"No events in the last {counted(days, 'day')}.")
        else:
            say(NOTHING_READ)
    if found.beyond_limit and not limit:
        warn(f"{found.beyond_limit:,} more not shown: give a higher --limit.")
    show_hidden(found.older, "event", days, "fl recent")
