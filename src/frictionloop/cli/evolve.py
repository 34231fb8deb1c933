"""`fl evolve`."""

import click

from frictionloop.cli.options import days_option, json_option
from frictionloop.cli.output import print_json, say, warn
from frictionloop.files import write_atomically
from frictionloop.store import Store
from frictionloop.trail import friction, runs
from frictionloop.trail.evolve import patterns, proposals_page
from frictionloop.trail.logs import PROPOSALS, Logs, text_of


@click.command()
@click.argument("tool", required=False)
@days_option(30)
@click.option("--false-positive", "false_positives", metavar="ID", multiple=True, help="Stop counting this entry.")
@json_option
def evolve(tool: str | None, days: int, false_positives: tuple[str, ...], as_json: bool) -> None:
    """Propose changes to a tool from the friction that it logged.

    With no TOOL: every tool that logs, frictionloop included. Nothing is applied.
    """
    logs = Logs()
    with Store() as store:
        for prefix in false_positives:
            entry = friction.mark_false_positive(store, prefix)
            warn(f"No longer counted: {text_of(entry, 'friction_type')} in {text_of(entry, 'command')}")
        runs.close_abandoned(store)
        found = patterns(store, logs, tool, days)
        saved = store.folder / PROPOSALS
    for warning in logs.warnings():
        warn(warning)
    page = proposals_page(found, days)
    write_atomically(saved, page.encode("utf-8", "replace"))
    if as_json:
        print_json(found)
    elif found:
        say(page)
        say((f"Saved as {saved}", "dim"))
    else:
        say(f"{tool or 'No tool'} has logged {'no ' if tool else ''}friction in the last {days} days.")
