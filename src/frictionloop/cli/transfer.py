"""`fl import` and `fl export`."""

import sys
from contextlib import closing
from pathlib import Path

import click

from frictionloop import importers
from frictionloop.cli.options import json_option, project_option
from frictionloop.cli.output import print_encoded_json, print_json, say, say_next, warn
from frictionloop.errors import UsageError
from frictionloop.files import write_atomically
from frictionloop.importers import backup, frictionlog
from frictionloop.importers.loading import Report
from frictionloop.phrasing import counted
from frictionloop.projects import scope
from frictionloop.store import Store, history


@click.command("import")
@click.argument("source", metavar="[TOOL|FILE]", required=False)
@click.option(
    "--project",
    "-p",
    "folders",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Look in this checkout too.",
)
@click.option("--llm-settings", is_flag=True, help="Take frictionlog's [llm] settings too, with its key.")
@click.option("--owner", metavar="USER", help="Your id in friction-guard: your incidents become events too.")
@click.option("--include-forgotten", is_flag=True, help="From an export, restore even what was forgotten here.")
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)  # nothing is asked, but scripts pass it
@json_option
def import_data(
    source: str | None,
    folders: tuple[Path, ...],
    llm_settings: bool,
    owner: str | None,
    include_forgotten: bool,
    as_json: bool,
) -> None:
    """Bring in another tool's data, or a file from `fl export`.

    TOOL is frictionlog, gwenneg, vibe-wrap, friction-guard or claude-reflect; with none, all that are found. FILE may
    be - for stdin. No source is changed, and repeating it adds nothing.
    """
    if source not in (None, "-", *importers.TOOLS) and not Path(source or "").is_file():
        raise UsageError(f"{source} is neither a file nor one of {', '.join(importers.TOOLS)}.")
    if llm_settings:
        warn(f"Took frictionlog's model settings. `fl review` can now use {frictionlog.take_llm_settings()}.")
    with Store() as store:
        if source is None or source in importers.TOOLS:
            reports = importers.take_found(store, source, folders, owner)
        else:
            content = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
            reports = [backup.restore(store, content, forgotten_too=include_forgotten)]
    if as_json:
        print_json(reports)
    else:
        _show(reports, source)
    if any(report.problems for report in reports):
        sys.exit(1)


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True))
@click.option("--output", "-o", type=click.Path(dir_okay=False, allow_dash=True), help="The same as FILE.")
@project_option
@click.option("--json", "--all-projects", is_flag=True, hidden=True, expose_value=False)  # both hold without being said
def export(file: str | None, output: str | None, project: str | None) -> None:
    """Write all your data as JSON, to stdout or FILE.

    `fl import FILE` restores it. The model's API key is left out.
    """
    with Store() as store:
        chosen = scope(store, project) if project else None
        with closing(backup.export(store, chosen)) as pieces:
            if (target := file or output or "-") == "-":
                for piece in pieces:
                    print_encoded_json(piece)
                return
            write_atomically(Path(target), pieces, mode=0o600)
        warn(f"Wrote {counted(history.event_count(store, chosen), 'event')}, and all that goes with them, to {target}.")


def _show(reports: list[Report], tool: str | None) -> None:
    if not reports:
        say(f"Found no data from {tool or ', '.join(importers.TOOLS)}.")
    for report in reports:
        say(report.summary())
        for reason, count in report.skipped.items():
            say((f"  skipped {count:,}: {reason}", "dim"))
        for note in report.notes:
            say(f"  {note}")
        for problem in report.problems:
            warn(f"  {problem}")
    if any("event" in report.taken for report in reports):
        say()
        say_next(("fl pattern", "what recurs"), ("fl pending", "what awaits a verdict"))
