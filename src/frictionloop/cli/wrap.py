"""`fl wrap`, and its follow-ups as commands for scripts and agents."""

from datetime import datetime
from pathlib import Path

import click

from frictionloop.cli import wrap_questions
from frictionloop.cli.options import json_option
from frictionloop.cli.output import has_terminal, print_json, say, warn
from frictionloop.errors import UsageError
from frictionloop.projects import Place, locate
from frictionloop.store import Store
from frictionloop.trail import follow_ups, friction, runs, saved
from frictionloop.trail.plant import session_named
from frictionloop.trail.wrap import Wrap, other_folders, trail_of, wrap_of
from frictionloop.trail.wrap_page import page, status_lines

_allow_option = click.option(
    "--allow-secret", "allowed", metavar="FILE", multiple=True, help="The second yes for a likely secret."
)


@click.group(invoke_without_command=True)
@click.option("--status", is_flag=True, help="The short view. Changes nothing.")
@click.option("--session-id", is_flag=False, flag_value="", default="", help="Wrap this conversation, from its start.")
@click.option("--session-start", metavar="TIME", help="Start at this ISO 8601 time.")
@click.option(
    "--session-window",
    "hours",
    type=click.FloatRange(0, 24 * 365, min_open=True),
    default=4.0,
    metavar="HOURS",
    help="With no known start, look this far back.  [default: 4]",
)
@click.option("--inline-only", is_flag=True, help="Print the page without saving it.")
@click.option("--repos", default="", metavar="A,B", help="Look at just these other repositories.")
@click.option(
    "--repo-roots",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Look for other repositories here.  [default: beside this one]",
)
@click.option("--no-multi-repo", is_flag=True, help="This repository alone.")
@click.option("--reconfigure", is_flag=True, help="Choose where decisions are logged.")
@click.option("--bridge", is_flag=True, hidden=True)
@click.option("--yes", "-y", is_flag=True, help="Commit the listed files and push. Likely secrets still stay out.")
@json_option
@click.pass_context
def wrap(
    context: click.Context,
    status: bool,
    session_id: str,
    session_start: str | None,
    hours: float,
    inline_only: bool,
    repos: str,
    repo_roots: tuple[Path, ...],
    no_multi_repo: bool,
    reconfigure: bool,
    bridge: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Sum up the work: what shipped, what went wrong and what is left."""
    if context.invoked_subcommand:
        return
    if bridge:
        warn("--bridge is ignored: frictionloop sends nothing to a dashboard.")
    place, start = locate(Path.cwd()), _time(session_start)
    if reconfigure:
        wrap_questions.choose_decision_log(place)
    with Store() as store:
        if not status:
            _catch_up(store)
        trail = trail_of(store, place, session_named(session_id), hours, start)
        for warning in trail.warnings:
            warn(warning)
        if status:
            print_json(trail) if as_json else say("\n".join(status_lines(trail)))
            return
        names = [name.strip() for name in repos.split(",") if name.strip()]
        gathered = wrap_of(store, place, trail, [] if no_multi_repo else other_folders(place, names, list(repo_roots)))
    _present(gathered, place, inline_only, yes, as_json)


@wrap.command()
@click.argument("files", nargs=-1)
@click.option("--message", "-m", help="Instead of the drafted message.")
@_allow_option
def commit(files: tuple[str, ...], message: str | None, allowed: tuple[str, ...]) -> None:
    """Commit the files that the last wrap listed, or just FILES."""
    place = locate(Path.cwd())
    changes = follow_ups.listed(place, files)
    confirmed = [follow_ups.relative(place, name) for name in allowed]
    say(follow_ups.commit(place, changes, message or follow_ups.draft_message(changes), confirmed))


@wrap.command()
@_allow_option
def push(allowed: tuple[str, ...]) -> None:
    """Push this branch to its upstream, never by force."""
    place = locate(Path.cwd())
    say(follow_ups.push(place, [follow_ups.relative(place, name) for name in allowed]))


@wrap.command()
@click.argument("title")
@click.option("--body", "-b", default="", help="Why.")
def decide(title: str, body: str) -> None:
    """Log a decision."""
    say(follow_ups.decide(locate(Path.cwd()), title, body))


def _time(given: str | None) -> float:
    try:
        return datetime.fromisoformat(given).timestamp() if given else 0
    except ValueError as error:
        raise UsageError(f"--session-start takes a time such as 2027-01-02T09:00, not {given!r}.") from error


def _catch_up(store: Store) -> None:
    from frictionloop.scan import scan

    scan(store)
    runs.close_abandoned(store)


def _present(gathered: Wrap, place: Place, inline_only: bool, yes: bool, as_json: bool) -> None:
    if saved.just_wrapped(place):
        friction.note("wrap", "sequence_revised", "wrapped again within 10 minutes", place.project, "medium")
    if inline_only:
        friction.note("wrap", "sequence_revised", "used --inline-only", place.project, "low")
    text = page(gathered)
    path = None if inline_only else saved.save(place, text)
    saved.remember(place, path, gathered.changes)
    gates = follow_ups.gate_state(gathered, place, path)
    if as_json:
        print_json({"wrap": gathered, "gates": gates})
    else:
        for line in text.splitlines():
            say((line, "bold" if line.startswith("#") else "warn" if line.startswith("- WARNING") else ""))
        if path:
            say((f"\nSaved as {path}", "dim"), err=not has_terminal())
    if yes:
        wrap_questions.answer_yes(place, gathered)
    elif has_terminal() and not as_json:
        wrap_questions.ask(place, gathered, gates["decision"]["applies"])
    elif not as_json:
        say("\n```VIBE-WRAP-GATE-STATE")
        print_json(gates)
        say("```")
