"""`fl pending` and `fl confirm`."""

import click

from frictionloop import themes
from frictionloop.cli.options import json_option, scope_options
from frictionloop.cli.output import fit, has_terminal, print_json, say, screen_width, warn
from frictionloop.cli.views import event_json, show_events
from frictionloop.kernel.verdicts import WORDS
from frictionloop.model import Event, Verdict
from frictionloop.phrasing import counted, day, project_name
from frictionloop.projects import scope
from frictionloop.store import Store, events

_DONE = {"yes": "Confirmed", "no": "Rejected", "ignore": "Ignored"}


@click.command()
@click.option("--limit", "-n", type=click.IntRange(1), default=50, show_default=True, help="Show this many.")
@scope_options
@json_option
def pending(limit: int, project: str | None, all_projects: bool, as_json: bool) -> None:
    """List the uncertain events that wait for your verdict."""
    with Store() as store:
        chosen = scope(store, project, all_projects)
        waiting, total = events.pending(store, chosen, limit), events.pending_count(store, chosen)
    if as_json:
        print_json([event_json(event) for event in waiting])
    elif waiting:
        show_events(waiting, with_project=chosen is None)
        say(f"\n{len(waiting):,} of {total:,} pending. Judge them with `fl confirm ID y|n|i`, or `fl confirm -i`.")
    else:
        say("Nothing is pending.")
    if as_json and total > limit:
        warn(f"{total - limit:,} more not shown: give a higher --limit.")


@click.command()
@click.argument("event_id", metavar="[ID]", required=False)
@click.argument("answer", metavar="[y|n|i]", type=click.Choice(list(WORDS), case_sensitive=False), required=False)
@click.option("--all-yes", is_flag=True, help="Confirm every pending event.")
@click.option("--all-no", is_flag=True, help="Reject every pending event.")
@click.option("--interactive", "-i", is_flag=True, help="Judge them one by one, a key each.")
@scope_options
def confirm(
    event_id: str | None,
    answer: str | None,
    all_yes: bool,
    all_no: bool,
    interactive: bool,
    project: str | None,
    all_projects: bool,
) -> None:
    """Say whether an event was friction: yes, no, or ignore it.

    ID is the start of an id from `fl pending` or `fl recent`.
    """
    if sum(map(bool, (event_id, all_yes, all_no, interactive))) != 1 or bool(event_id) != bool(answer):
        raise click.UsageError("Give an ID and y, n or i; or one of --all-yes, --all-no and --interactive.")
    if interactive and not has_terminal():
        raise click.UsageError("--interactive needs a terminal. Give an ID and y, n or i.")
    with Store() as store:
        if event_id and answer:
            event = events.find(store, event_id)
            events.set_verdict(store, [event.id], WORDS[answer])
            say(f"{_DONE[WORDS[answer]]} {event.id[:8]}: {fit(event.quote, screen_width() - 22)}")
        elif interactive:
            _one_by_one(store, events.pending(store, scope(store, project, all_projects)))
        else:
            waiting = events.pending(store, scope(store, project, all_projects))
            verdict: Verdict = "yes" if all_yes else "no"
            events.set_verdict(store, [event.id for event in waiting], verdict)
            say(f"{_DONE[verdict]} {counted(len(waiting), 'event')}.")
        themes.refresh(store)


def _one_by_one(store: Store, waiting: list[Event]) -> None:
    judged = 0
    for number, event in enumerate(waiting, 1):
        say((f"\n{number} of {len(waiting)}   {project_name(event.project)}, {day(event.time)}, {event.kind}", "dim"))
        if event.action and event.action != event.quote:
            say((f"after  {fit(event.action, screen_width() - 8)}", "dim"))
        say((event.quote, "bold"))
        say("Was that friction?  [y]es  [n]o  [i]gnore  [s]kip  [q]uit")
        while (key := click.getchar().lower()) not in ("y", "n", "i", "s", "q"):
            pass
        if key == "q":
            break
        if key != "s":
            events.set_verdict(store, [event.id], WORDS[key])
            judged += 1
    say(f"\nJudged {counted(judged, 'event')}; {len(waiting) - judged:,} still pending.")
