"""fl lint"""

from pathlib import Path

import click

from frictionloop.cli.options import json_option
from frictionloop.cli.output import print_json, say
from frictionloop.phrasing import counted

_KINDS = ("missing-path", "missing-script", "duplicate", "conflict", "over-cap", "not-loaded", "rule-file")


@click.command()
@click.option(
    "--project",
    "-p",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="This checkout instead of the current one.",
)
@click.option("--skip", multiple=True, type=click.Choice(_KINDS), help="Leave out this kind of finding. Repeatable.")
@click.option("--max-lines", type=click.IntRange(1), help="The cap on a file's lines, instead of your setting.")
@json_option
@click.pass_context
def lint(context: click.Context, project: Path, skip: tuple[str, ...], max_lines: int | None, as_json: bool) -> None:
    """Check the instruction files against the repository as it is now.

    Finds paths and scripts that are gone, duplicate and conflicting rules, files over a cap, and files that an agent
    will not load. Exits 1 on findings. `<!-- fl-lint: ignore -->` in or above an item waives it.
    """
    from frictionloop.projects import locate
    from frictionloop.rules import lint as linter

    report = linter.lint(locate(project), max_lines=max_lines)
    findings = [finding for finding in report.findings if finding.kind not in skip]
    if as_json:
        print_json(findings)
    elif not findings and not report.files:
        say("There is no instruction file here to check.")
    else:
        for finding in findings:
            place = f"{finding.file}:{finding.line}" if finding.line else finding.file
            say((place, "bold"), ": ", (finding.kind, "warn"), f": {finding.message}")
        outcome = counted(len(findings), "finding") if findings else "Nothing wrong"
        files = len({*report.files, *(finding.file for finding in findings)})
        say((f"{outcome} in {counted(files, 'file')}.", "bad" if findings else "good"))
    context.exit(1 if findings else 0)
