"""`fl team`."""

from pathlib import Path

import click

from frictionloop.cli.options import json_option, project_option, yes_option
from frictionloop.cli.output import agree, fit, has_terminal, print_json, say, screen_width, table, warn
from frictionloop.cli.scan import scan_with_progress
from frictionloop.cli.views import theme_json
from frictionloop.errors import FrictionError
from frictionloop.phrasing import counted, day
from frictionloop.projects import Place, locate, scope
from frictionloop.rules.registry import place_for
from frictionloop.store import Store
from frictionloop.team import exchange
from frictionloop.team.exchange import Destination
from frictionloop.team.outgoing import Outgoing, outgoing
from frictionloop.team.remote import AUTHOR
from frictionloop.team.standing import Standing, standing

_SHOWN = 15
_remote_option = click.option("--remote", default="", metavar="NAME", help="Instead of the one last used, or origin.")


@click.group()
def team() -> None:
    """Pool counts with teammates through the git remote. No quote is ever shared."""


@team.command()
@_remote_option
@click.option("--dry-run", is_flag=True, help="Show what would go, and send nothing.")
@project_option
@yes_option
@json_option
def push(remote: str, dry_run: bool, project: str | None, yes: bool, as_json: bool) -> None:
    """Publish your counts and approved rules, after showing all that will go."""
    with Store() as store:
        scan_with_progress(store)
        place = _place(store, project)
        to = exchange.destination(store, place, remote)
        mine = outgoing(store, place)
        record = mine.record
        worth_sending = bool(record.stumbles or record.proposals or record.outcomes)
        worth_sending |= to.remote in exchange.published_on(store, place)  # it replaces an older record
        if not as_json:
            _show_outgoing(to, mine)
        wanted = worth_sending and not dry_run
        if wanted and not yes and (as_json or not has_terminal()):
            raise FrictionError("Nothing was sent. Add --yes to publish, or --dry-run to look first.")
        if pushed := wanted and agree("Publish this?", yes):
            exchange.push(store, place, to, record)
    if as_json:
        print_json({"pushed": pushed, "to": to, "record": record, "held_back": mine.held_back})
    elif pushed:
        say("Published. Teammates get it with ", ("fl team pull", "code"), "; to take it back: fl team withdraw")
    else:
        say("Nothing was sent." if worth_sending else "There is nothing to share yet.")


@team.command()
@_remote_option
@project_option
@json_option
def pull(remote: str, project: str | None, as_json: bool) -> None:
    """Fetch teammates' counts, and add them to your themes and rules."""
    with Store() as store:
        scan_with_progress(store)
        place = _place(store, project)
        refused = exchange.pull(store, place, remote)
        for member, why in list(refused.items())[:_SHOWN]:
            warn(f"Left out {fit(member, 20)}: {why}")
        if len(refused) > _SHOWN:
            warn(f"Left out {len(refused) - _SHOWN:,} more.")
        _show_standing(standing(store, place), as_json)


@team.command()
@project_option
@json_option
def status(project: str | None, as_json: bool) -> None:
    """Show what the last pull brought, without using the network."""
    with Store() as store:
        _show_standing(standing(store, _place(store, project)), as_json)


@team.command()
@_remote_option
@project_option
def withdraw(remote: str, project: str | None) -> None:
    """Delete your record from the remote. Teammates lose it at their next pull."""
    with Store() as store:
        names = exchange.withdraw(store, _place(store, project), remote)
    say(f"Your record is gone from {', '.join(names)}." if names else "You have published nothing for this project.")


def _place(store: Store, project: str | None) -> Place:
    return place_for(scope(store, project) or "") if project else locate(Path.cwd())


def _show_outgoing(to: Destination, mine: Outgoing) -> None:
    record = mine.record
    say(("To    ", "dim"), f"{to.remote} ({', '.join(to.addresses)}), {to.ref}")
    say(("From  ", "dim"), f"member {to.member}, committed as {AUTHOR[0]} <{AUTHOR[1]}>")
    if record.stumbles:
        say("\n", ("Stumbles", "bold"))
        rows = [[str(each.conversations), str(each.week), each.cause, each.signature] for each in record.stumbles]
        table(["conversations", "last in week of", "cause", "signature"], rows)
    if record.proposals:
        say("\n", ("Rules that you approved", "bold"))
    for proposal in record.proposals:
        answers = f"; for {proposal.signature}, {proposal.cause}" if proposal.signature else ""
        say(f"{proposal.id}  {proposal.text}", (f"  ({'merged' if proposal.merged else 'not merged'}{answers})", "dim"))
    if record.outcomes:
        say("\n", ("Rule outcomes", "bold"), (" (each under the rule's id, without its wording)", "dim"))
        rows = [
            [
                *map(str, (each.blocked, each.warned, each.overridden, each.said_again)),
                f"{each.broken_before}/{each.chances_before} +{each.set_aside}",
                f"{each.broken_after}/{each.chances_after}",
                mine.wordings[each.rule],
            ]
            for each in record.outcomes
        ]
        table(["blocked", "warned", "overridden", "said again", "broken before", "since", "rule"], rows)
    if mine.held_back:
        say("\n", ("Staying on this machine", "bold"))
    for reason in mine.held_back:
        say((fit(reason, screen_width()), "dim"))
    say()


def _show_standing(found: Standing, as_json: bool) -> None:
    if as_json:
        print_json(
            {
                "members": found.pulled.members if found.pulled else 0,
                "published_on": found.published_on,
                "themes": [theme_json(theme) for theme in found.shared],
                "elsewhere": [met._asdict() for met in found.elsewhere],
                "proposals": found.proposals,
            }
        )
        return
    if pulled := found.pulled:
        say(f"Records of {counted(pulled.members, 'teammate')} on {pulled.remote}, pulled {day(pulled.time)}.")
    else:
        say("Nothing has been pulled for this project yet: ", ("fl team pull", "code"))
    _section("You have met these too", [_met(t.people, t.sessions, t.title, t.cause) for t in found.shared])
    _section("Teammates keep meeting", [_met(m.people, m.conversations, m.signature, m.cause) for m in found.elsewhere])
    _section(
        "Proposed already (unreviewed here, and not in force)",
        [f"{each.text}{'  (merged: git pull)' * each.merged}" for each in found.proposals],
    )
    if any(not theme.adopted for theme in found.shared):
        say("\nNext:  ", ("fl review", "code"), "   turn these into rules")
    if not found.published_on:
        say("\nYour own counts are not published: ", ("fl team push", "code"))


def _met(people: int, conversations: int, title: str, cause: str) -> str:
    return f"{counted(people, 'person', 'people')}, {counted(conversations, 'conversation')}   {title}   ({cause})"


def _section(heading: str, lines: list[str]) -> None:
    if lines:
        say("\n", (heading, "bold"))
    for line in lines[:_SHOWN]:
        say(f"  {line}")
    if len(lines) > _SHOWN:
        say((f"  and {len(lines) - _SHOWN:,} more: fl team status --json", "dim"))
