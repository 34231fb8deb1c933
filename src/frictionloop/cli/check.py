"""`fl check`: a git diff against the rules."""

from pathlib import Path

import click

from frictionloop.cli.options import json_option
from frictionloop.cli.output import print_json, say, warn
from frictionloop.errors import UsageError
from frictionloop.phrasing import counted

_STYLES = {"block": "bad", "warn": "warn", "watch": "dim"}


@click.command()
@click.option("--staged", is_flag=True, help="Only what is staged, for pre-commit.")
@click.option("--base", metavar="REF", default="", help="The commits since this branch left REF, for CI.")
@click.option("--strict", is_flag=True, help="Fail for rules that warn, too.")
@json_option
def check(staged: bool, base: str, strict: bool, as_json: bool) -> None:
    """Check a git diff against the project's path and content rules.

    With no option, the diff is all that is uncommitted. Exits 1 when it breaks a rule that blocks, or when a rule file
    cannot be read.
    """
    from frictionloop.checks.diff import Diff, applies, violations
    from frictionloop.projects import locate
    from frictionloop.rules.registry import in_force

    if staged and base:
        raise UsageError("Give --staged or --base, not both.")
    place = locate(Path.cwd())
    diff = Diff(Path(place.checkout), staged, base)
    registry = in_force(None, place)
    found = violations(diff, registry.rules)
    for problem in registry.problems:
        warn(f"fl: {problem.message}")
    if as_json:
        print_json(found)
    else:
        for each in found:
            where = f"{each.path}:{each.line}" if each.line else each.path or "(this diff)"
            say((where, "bold"), ": ", (each.mode, _STYLES[each.mode]), f" {each.rule_id}: {each.rule}")
            if each.remedy:
                say((f"  {each.remedy}", "dim"))
        rules = sum(applies(diff, rule.check) for rule in registry.rules if rule.check)
        outcome = counted(len(found), "finding") if found else "nothing found"
        files = counted(len(diff.statuses), "changed file")
        say(f"Checked {files} against {counted(rules, 'rule')} that a diff can break: {outcome}.")
    if registry.problems or any(each.mode == "block" or (strict and each.mode == "warn") for each in found):
        raise SystemExit(1)
