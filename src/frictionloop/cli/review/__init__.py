"""`fl review`: from themes to approved edits."""

import os

import click

from frictionloop.cli.options import json_option, scope_options, yes_option
from frictionloop.cli.output import has_terminal, print_json
from frictionloop.cli.review.options import Options, read_input
from frictionloop.cli.scan import scan_with_progress
from frictionloop.errors import UsageError
from frictionloop.live import reminders
from frictionloop.projects import known_projects, locate, scope
from frictionloop.review.drafts import drafts
from frictionloop.store import Store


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
    with Store() as store:
        if options.decide:
            from frictionloop.cli.review import deciding

            deciding.from_file(store, _one_project(store, options), options.decide, options)
            return
        if options.themes:
            from frictionloop.cli.review.model_step import take_themes

            take_themes(store, _one_project(store, options), read_input(options.themes), options.as_json)
            return
        scan_with_progress(store)
        projects = [_one_project(store, options)] if options.pack and options.as_json else _projects(store, options)
        problem = (
            _model_step(store, projects, options) if options.pack or options.afresh or not options.no_model else ""
        )
        if options.pack:
            return
        _review(store, projects, options)
        if not options.dry_run:
            reminders.mark_reviewed(store, projects)
        if problem and not has_terminal():
            context.exit(1)


def _model_step(store: Store, projects: list[str], options: Options) -> str:
    """Returns what went wrong, if anything."""
    from frictionloop.cli.review import model_step
    from frictionloop.llm.grouping import start_afresh

    if options.afresh:
        start_afresh(store, projects)
    if options.pack and options.as_json:
        model_step.hand_out(store, projects[0])
    elif options.pack:
        model_step.print_pack(store, projects, options.agent)
    elif not options.no_model:
        offer = has_terminal() and not (options.yes or options.as_json)
        return model_step.run_step(store, projects, options.agent, offer=offer)
    return ""


def _review(store: Store, projects: list[str], options: Options) -> None:
    found = {project: some for project in projects if (some := drafts(store, project, limit=options.limit))}
    if options.as_json and not options.yes:
        print_json([draft for some in found.values() for draft in some])
    else:
        from frictionloop.cli.review import deciding

        deciding.on_drafts(store, found, options)


def _projects(store: Store, options: Options) -> list[str]:
    if project := scope(store, options.project, options.all_projects):
        return [project]
    if options.all_projects:
        return known_projects(store)
    here = locate(os.getcwd())
    if options.yes or options.pr or os.path.exists(os.path.join(here.checkout, ".git")):
        return [here.project]  # a command that writes never wanders into other repositories
    known = known_projects(store)
    if len(known) > 1 and has_terminal() and not (options.as_json or options.pack):
        from frictionloop.cli.review.session import choose_project

        return [choose_project(store, known)]
    return known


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
