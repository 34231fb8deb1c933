"""`fl review`: from themes to approved edits."""

import os
from dataclasses import dataclass
from typing import BinaryIO

import click
import msgspec

from frictionloop.cli.options import json_option, scope_options, yes_option
from frictionloop.cli.output import has_terminal, print_json, say
from frictionloop.cli.review import cards, model_step
from frictionloop.cli.review.finish import Finish
from frictionloop.cli.review.session import choose_project, walk_through
from frictionloop.cli.scan import scan_with_progress
from frictionloop.errors import FrictionError, UsageError
from frictionloop.live import reminders
from frictionloop.llm.grouping import start_afresh
from frictionloop.projects import known_projects, locate, scope
from frictionloop.review.decisions import Decision
from frictionloop.review.drafts import Draft, drafts, undecided
from frictionloop.rules.registry import place_for
from frictionloop.store import Store

MAX_INPUT_BYTES = 4_000_000


@dataclass
class Options:
    project: str | None
    all_projects: bool
    limit: int
    pr: bool
    quotes: bool
    yes: bool
    dry_run: bool
    create: bool
    agent: str | None
    no_model: bool
    afresh: bool
    pack: bool
    themes: BinaryIO | None
    decide: BinaryIO | None
    as_json: bool


@click.command()
@click.option("--pr", is_flag=True, help="Open a pull request, and leave this checkout as it is.")
@click.option("--quotes", is_flag=True, help="Put quotes in the pull request.")
@yes_option
@click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
@click.option("--create", is_flag=True, help="Agree to a new instruction file.")
@click.option("--limit", type=click.IntRange(1), default=12, show_default=True, help="Drafts for each project.")
@click.option("--agent", metavar="NAME", help="Have this agent group the quotes, this once.")
@click.option("--no-model", is_flag=True, help="Send nothing to a model.")
@click.option("--afresh", is_flag=True, help="Drop a model's undecided themes, and group again.")
@click.option("--pack", is_flag=True, help="Print exactly what a model would be sent, and send nothing.")
@click.option("--themes", type=click.File("rb"), metavar="FILE", help="Take an agent's answer to --pack --json.")
@click.option("--decide", type=click.File("rb"), metavar="FILE", help="Take decisions as JSON (- for standard input).")
@scope_options
@json_option
@click.pass_context
def review(context: click.Context, /, **_: object) -> None:
    """Turn what keeps going wrong into rules, with a diff first.

    \b
    fl review               accept, edit, merge, skip or reject each draft
    fl review --pr          the same, as a pull request
    fl review --yes --pr    unattended: only stumbles and model-worded drafts
    """
    options = Options(**context.params)
    _refuse_nonsense(options)
    finish = Finish(
        options.pr, options.quotes, options.yes, options.create or options.yes, options.dry_run, options.as_json
    )
    with Store() as store:
        if options.decide:
            finish.yes = True  # the decisions are the approval
            finish.run(store, place_for(_one_project(store, options)), _read_decisions(options.decide))
            return
        if options.themes:
            model_step.take_themes(store, _one_project(store, options), _read(options.themes), options.as_json)
            return
        scan_with_progress(store)
        for_an_agent = options.pack and options.as_json
        projects = [_one_project(store, options)] if for_an_agent else _projects(store, options)
        if options.afresh:
            start_afresh(store, projects)
        if for_an_agent:
            model_step.hand_out(store, projects[0])
            return
        if options.pack:
            model_step.print_pack(store, projects, options.agent)
            return
        problem = ""
        if not options.no_model:
            offer = has_terminal() and not (options.yes or options.as_json)
            problem = model_step.run_step(store, projects, options.agent, offer=offer)
        _review(store, projects, options, finish)
        if not options.dry_run:
            reminders.mark_reviewed(store, projects)
        if problem and not has_terminal():
            context.exit(1)


def _review(store: Store, projects: list[str], options: Options, finish: Finish) -> None:
    found = {project: some for project in projects if (some := drafts(store, project, limit=options.limit))}
    if options.as_json and not options.yes:
        print_json([draft for some in found.values() for draft in some])
        return
    if not found:
        finish.nothing("Nothing to review: no new friction has come up in two conversations, or been confirmed.")
    for project, some in found.items():
        if not os.path.isdir(project) or not (options.yes or has_terminal()):
            _only_list(project, some, options)
        elif options.yes:
            finish.unattended = True
            finish.run(store, place_for(project), _in_bulk(some))
        else:
            more = len(undecided(store, project)) - len(some)
            finish.run(store, place_for(project), walk_through(store, place_for(project), some, more))


def _only_list(project: str, some: list[Draft], options: Options) -> None:
    if not options.as_json:
        cards.listing(project, some)
    if not os.path.isdir(project):
        say((f"{project} is not on this machine, so no rule can be written there.", "warn"), err=True)
    else:
        say("Nothing was written. Run `fl review` in a terminal, or pass --yes or --decide.", err=True)


def _in_bulk(some: list[Draft]) -> list[Decision]:
    for draft in some:
        if draft.held_back:
            say((f"Left for you to review, because {draft.held_back}: ", "dim"), draft.text, err=True)
    return [Decision(draft.id, "skip" if draft.held_back else "accept") for draft in some]


def _projects(store: Store, options: Options) -> list[str]:
    if project := scope(store, options.project, options.all_projects):
        return [project]
    if options.all_projects:
        return known_projects(store)
    here = locate(os.getcwd())
    if options.yes or options.pr or os.path.exists(os.path.join(here.checkout, ".git")):
        return [here.project]  # a command that writes never wanders into other repositories
    known = known_projects(store)
    interactive = has_terminal() and not (options.as_json or options.pack)
    return [choose_project(store, known)] if interactive and len(known) > 1 else known


def _one_project(store: Store, options: Options) -> str:
    return scope(store, options.project) or locate(os.getcwd()).project


def _refuse_nonsense(options: Options) -> None:
    if sum(map(bool, (options.pack, options.themes, options.decide))) > 1:
        raise UsageError("Give one of --pack, --themes and --decide.")
    if options.no_model and options.agent:
        raise UsageError("--no-model does not go with --agent.")
    if options.quotes and not options.pr:
        raise UsageError("--quotes is for a pull request: add --pr.")
    if options.all_projects and (
        options.themes or options.decide or (options.as_json and (options.pack or options.yes))
    ):
        raise UsageError("This takes one project at a time, so leave out --all-projects.")


def _read(file: BinaryIO) -> str:
    data = file.read(MAX_INPUT_BYTES + 1)
    if len(data) > MAX_INPUT_BYTES:
        raise FrictionError(f"{file.name} is over the limit of {MAX_INPUT_BYTES // 1_000_000} MB.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FrictionError(f"{file.name} is not UTF-8 text. Save it as UTF-8.") from error


def _read_decisions(file: BinaryIO) -> list[Decision]:
    try:
        return msgspec.json.decode(_read(file), type=list[Decision])
    except msgspec.DecodeError as error:
        raise UsageError(
            f'{file.name} must be a JSON list such as [{{"id": "...", "action": "accept"}}]: {error}'
        ) from error
