"""`fl rule`."""

import os
import time
from pathlib import Path

import click

from frictionloop.cli.options import json_option, scope_options, yes_option
from frictionloop.cli.output import agree, has_terminal, print_json, say, show_diff, warn
from frictionloop.cli.rule import enforcing
from frictionloop.cli.rule.options import check_options
from frictionloop.cli.rule.views import as_data, show_evidence, show_rule, show_table, show_ways_to_make_room
from frictionloop.errors import FrictionError, UsageError
from frictionloop.model import Check, Mode, Rule
from frictionloop.projects import Place, locate, scope
from frictionloop.rules import edits, registry
from frictionloop.rules.caps import DocumentFull
from frictionloop.rules.placement import reach_notes
from frictionloop.rules.plans import Plan
from frictionloop.store import Store, checks, events

dry_run_option = click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")


@click.group()
def rule() -> None:
    """Add, list, test, enforce and retire rules."""


@rule.command()
@click.argument("text")
@click.option("--doc", metavar="FILE", help="Write it in this file, instead of where your agents read.")
@click.option("--personal", is_flag=True, help="A preference of your own: write it in your file, not the team's.")
@click.option("--example", default="", metavar="TEXT", help="An example, to write under it.")
@click.option("--mode", type=click.Choice(["watch", "warn", "block"]), help="What its check does.  [default: warn]")
@check_options
@click.option(
    "--replace", "replaced", multiple=True, metavar="ID", help="Retire this rule in the same edit. Repeatable."
)
@click.option("--over-cap", is_flag=True, help="Write it although the file is full.")
@dry_run_option
@yes_option
@json_option
def add(
    text: str,
    doc: str | None,
    personal: bool,
    example: str,
    mode: Mode | None,
    check: Check | None,
    replaced: tuple[str, ...],
    over_cap: bool,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Write a rule where your agents will read it.

    \b
    fl rule add "Use uv, not pip." --deny-command "pip install" --mode block
    """
    place = locate(Path.cwd())
    if check is None and mode in ("warn", "block"):
        from frictionloop.checks.propose import for_text

        if (check := for_text(text)) is None:
            raise UsageError(f"--mode {mode} needs a check, and none follows from these words. Add --deny-command.")
    with Store() as store, edits.turn_to_edit(store):
        document = _document(place, doc)
        chosen = mode or ("warn" if check else "watch")
        new = edits.new_rule(
            store, place, text, document=document, personal=personal, check=check, mode=chosen, example=example
        )
        old = [_of_this_project(registry.find(store, each), place) for each in replaced]
        try:
            plan = edits.plan(place, add=[new], retire=[each for each in old if each.id != new.id], over_cap=over_cap)
        except DocumentFull as full:
            show_ways_to_make_room(full, registry.in_force(store, place).rules)
            raise
        if not dry_run:
            # Naming a file is consent to make it.
            if plan.creates and not doc and not agree(f"Create {plan.creates[0]}?", yes, default=True):
                _keep_unwritten(store, plan, as_json)
                return
            edits.apply(store, plan)
            new = registry.find(store, new.id)
        _report(plan, new, dry_run, as_json, "Added" if plan.changes else "Already there:")
        for note in reach_notes(store, place, new.document):
            warn(note)
        if not (as_json or dry_run or new.check):
            enforcing.offer_check(store, new)


@rule.command("list")
@click.option("--retired", is_flag=True, help="Retired rules too, and those of other branches.")
@scope_options
@json_option
def list_rules(retired: bool, project: str | None, all_projects: bool, as_json: bool) -> None:
    """The rules in force, hand-written ones included."""
    with Store() as store:
        # A fresh clone has rules before it has any history.
        here = locate(Path.cwd())
        in_repository = not project and not all_projects and os.path.exists(Path(here.checkout, ".git"))
        covered = here.project if in_repository else scope(store, project, all_projects)
        rules, problems = registry.survey(store, covered, retired)
        paused = {key for key, until in checks.pauses(store).items() if until > time.time()}
    rules.sort(
        key=lambda each: (bool(each.retired), each.project, each.origin == "hand-written", each.document, each.line)
    )
    for problem in problems:
        warn(problem.message)
    if as_json:
        print_json([as_data(each) for each in rules])
    elif rules:
        show_table(rules, paused, with_project=covered is None)
    else:
        say("No rules yet. `fl review` drafts them from your history, and `fl rule add` writes one.")


@rule.command()
@click.argument("rule_id", metavar="ID")
@json_option
def show(rule_id: str, as_json: bool) -> None:
    """A rule's wording, check, evidence and effect."""
    from frictionloop.checks.effect import effect
    from frictionloop.checks.lookup import find_with_history
    from frictionloop.checks.opportunities import families

    with Store() as store:
        found, history = find_with_history(store, rule_id, families)
        measured = effect(store, found, history)
        evidence = events.select(store, "rule_id = ?", found.id)
    if as_json:
        quotes = [{"turn_id": each.turn_id, "session": each.session, "quote": each.quote} for each in evidence]
        print_json({**as_data(found), "evidence": quotes, "effect": measured})
        return
    show_rule(found)
    show_evidence(evidence)
    say()
    enforcing.show_effect(measured)


@rule.command()
@click.argument("rule_id", metavar="ID")
@dry_run_option
@yes_option
@json_option
def retire(rule_id: str, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Take a rule out of its document, and stop its check. Its record stays."""
    with Store() as store, edits.turn_to_edit(store):
        found = registry.find(store, rule_id)
        plan = edits.plan_retirement(found)
        if not dry_run:
            edits.apply(store, plan)
            found = registry.find(store, found.id)
    _report(plan, found, dry_run, as_json, "Retired")
    if not (found.retired or dry_run):
        warn("The same words are written once more, so it still holds. Run this again to remove those too.")


for _command in (enforcing.test, enforcing.mode, enforcing.pause):
    rule.add_command(_command)


def _document(place: Place, given: str | None) -> str:
    """A file as typed, from the current folder, by the name that a rule gives it."""
    if not given:
        return ""
    path = Path(os.path.abspath(os.path.expanduser(given)))
    path = Path(os.path.realpath(path.parent)) / path.name
    if path.is_relative_to(place.checkout):
        return path.relative_to(place.checkout).as_posix()
    return str(path)


def _keep_unwritten(store: Store, plan: Plan, as_json: bool) -> None:
    """With nobody to ask for a new file, a rule holds for this person alone, like one that waits in a pull request."""
    hint = f"Add --yes to create {plan.creates[0]}, or name a file with --doc."
    if has_terminal() or plan.retired or plan.added[0].personal:
        raise FrictionError(f"There is no instruction file to write it in, so the rule was not added. {hint}")
    edits.record(store, plan, elsewhere=True)
    kept = registry.find(store, plan.added[0].id)
    if as_json:
        print_json({**as_data(kept), "diff": "", "written": False})
    else:
        say((f"Added rule {kept.id}.", "good"))
    warn(f"There is no instruction file here, so it holds only for you, through the hooks. {hint}")


def _of_this_project(found: Rule, place: Place) -> Rule:
    if found.project not in ("", place.project):
        raise UsageError(f"Rule {found.id} belongs to {found.project}, not to this project.")
    return found


def _report(plan: Plan, subject: Rule, dry_run: bool, as_json: bool, done: str) -> None:
    if as_json:
        print_json({**as_data(subject), "diff": plan.diff(), "written": not dry_run})
        return
    show_diff(plan.diff(rule_files=dry_run))
    if dry_run:
        say("Nothing was written.")
        return
    say((f"{done} rule {subject.id}", "good"), f" in {subject.document}." if subject.line else ".")
    if subject.check and not subject.retired:
        from frictionloop.checks.describe import describe

        say(f"Check ({subject.mode}): {describe(subject.check)}")
    if shared := [change.name for change in plan.changes if not os.path.isabs(change.name)]:
        say((f"Commit {' and '.join(shared)} to share this with your team.", "dim"))
