"""`fl doctor`."""

from pathlib import Path

import click
import msgspec

from frictionloop.cli.options import json_option
from frictionloop.cli.output import print_json, say
from frictionloop.hosts import TITLES
from frictionloop.hosts.installer import Finding

_MARKS = {"ok": ("ok     ", "good"), "note": ("note   ", "warn"), "problem": ("PROBLEM", "bad")}


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check that hooks are installed and running, and say how to fix what is not.

    Exits 1 if it finds a problem.
    """
    from frictionloop.onboard.doctor import examine
    from frictionloop.projects import locate

    report = examine(locate(Path.cwd()))
    if as_json:
        found = report.findings.items()
        print_json([{"host": host, **msgspec.structs.asdict(each)} for host, findings in found for each in findings])
    else:
        for host, findings in report.findings.items():
            say((TITLES.get(host, host), "bold"))
            for finding in findings:
                show_finding(finding)
            say()
        say(("No problems found.", "good") if report.healthy else ("Each problem has its remedy under it.", "bad"))
    if not report.healthy:
        raise SystemExit(1)


def show_finding(finding: Finding) -> None:
    say("  ", _MARKS[finding.state], f"  {finding.check:<14} {finding.detail}")
    if finding.remedy:
        say(" " * 26, (finding.remedy, "code"))
