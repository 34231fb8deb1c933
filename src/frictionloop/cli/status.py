"""`fl status`."""

import click

from frictionloop.cli.options import json_option, scope_options
from frictionloop.cli.output import print_json, say, table
from frictionloop.cli.views import NOTHING_READ, by_host
from frictionloop.live import capture
from frictionloop.llm.usage import describe
from frictionloop.phrasing import counted
from frictionloop.projects import locate, scope
from frictionloop.status import status
from frictionloop.store import Store


@click.command("status")
@scope_options
@json_option
def status_command(project: str | None, all_projects: bool, as_json: bool) -> None:
    """Show what is stored, how right it was, and what a model has cost."""
    with Store() as store:
        chosen = scope(store, project, all_projects)
        totals = status(store, chosen)
        off = capture.disabled_by(store, chosen or locate(".").project)
    if as_json:
        print_json(totals)
        return
    judged = f"{totals.confirmed:,} confirmed, {totals.rejected:,} rejected, {totals.ignored:,} ignored"
    for label, value in (
        ("Data", totals.home),
        ("History", f"{by_host(totals.conversations)}, {counted(totals.turns, 'typed turn')}"),
        ("Events", f"{totals.events:,}, of which {totals.counted:,} count and {totals.pending:,} are pending"),
        ("Verdicts", judged + ("" if totals.accuracy is None else f"; accuracy {totals.accuracy:.0%}")),
        ("Digests", f"read {counted(totals.streak, 'week')} in a row"),
        ("Model", describe(totals.model)),
    ):
        say((f"{label:<10}", "dim"), value)
    if off:
        say((f"{'Capture':<10}", "dim"), f"off in {min(off) or 'every project'}, until `fl enable`")
    say()
    if totals.projects:
        rows = [[f"{p.conversations:,}", f"{p.events:,}", f"{p.pending:,}", p.project] for p in totals.projects]
        table(["conversations", "events", "pending", "project"], rows)
    else:
        say(NOTHING_READ)
