"""`fl tone`: show, explain, lift and reset what was learned of how people want to be answered."""

import click

from frictionloop.cli.options import json_option, yes_option
from frictionloop.cli.output import agree, print_json, say, table
from frictionloop.errors import FrictionError
from frictionloop.phrasing import counted, day, moment
from frictionloop.tone import configuration, control, report
from frictionloop.tone.constraints import CONSTRAINT_OF, KINDS, THRESHOLDS
from frictionloop.tone.report import ConstraintReport, ProfileReport

_user_option = click.option("--user", "-u", metavar="WHO", help="A key from `fl tone list`, or a sender's id.")
_NOTHING_YET = 'No style profile yet. Tell your agent, for example, "stop with the bullet points", and one starts.'


@click.group(invoke_without_command=True)
@_user_option
@json_option
@click.pass_context
def tone(context: click.Context, user: str | None, as_json: bool) -> None:
    """Show how each person wants to be answered, and why.

    \b
    fl tone                       every profile, or one with --user
    fl tone explain               each constraint with its evidence
    fl tone lift DEFAULT_PROSE    end a constraint or a phrase ban
    """
    context.obj = user
    if context.invoked_subcommand:
        return
    configuration.compiled()  # A slip in the user's phrases is reported here, where they will look.
    shown = _chosen(user)
    if as_json:
        print_json(shown)
        return
    for number, profile in enumerate(shown):
        if number:
            say()
        _show(profile)
    if not shown:
        say(_NOTHING_YET)


@tone.command("list")
@json_option
def list_profiles(as_json: bool) -> None:
    """List the profiles, one a line."""
    found = report.profiles()
    if as_json:
        print_json(found)
    elif found:
        rows = [[p.person, p.name, day(p.updated), ", ".join(c.id for c in p.constraints) or "-"] for p in found]
        table(["key", "who", "seen", "constraints"], rows)
    else:
        say(_NOTHING_YET)


@tone.command()
@click.argument("constraint", required=False, type=click.Choice(list(KINDS), case_sensitive=False), metavar="[ID]")
@_user_option
@json_option
def explain(constraint: str | None, user: str | None, as_json: bool) -> None:
    """Give the evidence for each constraint, the ended ones too."""
    found = {
        profile.name: [each for each in profile.constraints + profile.ended if constraint in (None, each.id)]
        for profile in _chosen(user)
    }
    if as_json:
        print_json(found)
        return
    for name, constraints in found.items():
        for each in constraints:
            say((each.id, "bold"), f" for {name}: {_state(each)}")
            say(("  told to the model: ", "dim"), each.asks)
            for evidence in each.evidence:
                say((f"  {moment(evidence.time)}  ", "dim"), evidence.what)
    if not any(found.values()):
        say(f"{constraint} has never been on." if constraint else "No constraint has been on yet.")


@tone.command()
@click.option("--last", type=click.IntRange(1), default=10, show_default=True, help="How many for each person.")
@click.option("--min-level", type=click.IntRange(0, 3), default=0, help="Leave out milder ones.")
@_user_option
@json_option
def incidents(last: int, min_level: int, user: str | None, as_json: bool) -> None:
    """List the turns that showed irritation, and what came before them."""
    found = {p.name: [each for each in p.incidents if each.level >= min_level][-last:] for p in _chosen(user)}
    rows = [
        [name, moment(each.time), str(each.level), ", ".join(each.signs), ", ".join(map(_shown, each.after)) or "-"]
        for name, listed in found.items()
        for each in listed
    ]
    if as_json:
        print_json(found)
    elif rows:
        table(["who", "when", "level", "shown by", "after a reply with"], rows)
    else:
        say("No incidents.")


@tone.command()
@click.argument("what", metavar="ID_OR_PHRASE")
@_user_option
def lift(what: str, user: str | None) -> None:
    """End a constraint, or the ban on a phrase."""
    profile = _only(user)
    control.lift(profile.person, what)
    say(f"Lifted {what} for {profile.name}.")


@tone.command()
@_user_option
@yes_option
def reset(user: str | None, yes: bool) -> None:
    """Forget all that was learned of one person."""
    profile = _only(user)
    if not agree(f"Forget the style profile of {profile.name}?", yes):
        raise FrictionError("Nothing was reset. Pass --yes to reset without being asked.")
    control.reset(profile.person)
    say(f"Forgot the style profile of {profile.name}.")


def _chosen(user: str | None) -> list[ProfileReport]:
    user = user or click.get_current_context().obj
    person = report.find(user) if user else None
    return [profile for profile in report.profiles() if person in (None, profile.person)]


def _only(user: str | None) -> ProfileReport:
    found = _chosen(user)
    if not found:
        raise FrictionError("There is no style profile yet.")
    if len(found) > 1:
        raise click.UsageError(f"Say whose, with --user: {', '.join(profile.person for profile in found)}.")
    return found[0]


def _show(profile: ProfileReport) -> None:
    say((profile.name, "bold"), (f"  key {profile.person}, last seen {day(profile.updated)}", "dim"))
    for each in profile.constraints:
        say("  ", (each.id, "code"), f"  {_state(each)}")
        say((f"    {each.evidence[-1].what}", "dim"))
    for ban in profile.bans:
        say(f'  never "{ban.phrase}"  {ban.source}, until {moment(ban.until)}')
    if not profile.constraints and not profile.bans:
        say("  No constraint is active, so nothing is injected.")
    if raised := [
        f"{habit} {value:.2f} of {THRESHOLDS[habit]}" for habit, value in profile.signatures.items() if value
    ]:
        say(("  signatures: ", "dim"), ", ".join(raised))
    if profile.turns:
        usual = profile.baseline
        traits = [f"{usual.length} characters", *usual.manners, *["greets"] * usual.greets]
        if usual.response_seconds:
            traits.append(f"answers in {usual.response_seconds:.0f} s")
        say((f"  when calm ({counted(profile.turns, 'turn')}): ", "dim"), ", ".join(traits))


def _state(constraint: ConstraintReport) -> str:
    span = f"{'until' if constraint.active else 'ended'} {moment(constraint.until)}"
    kept = f"{constraint.complied} of {counted(constraint.replies, 'reply', 'replies')} complied"
    return f"{constraint.source}, {span}; {kept if constraint.replies else 'no reply seen yet'}"


def _shown(habit: str) -> str:
    return KINDS[CONSTRAINT_OF[habit]].shown
