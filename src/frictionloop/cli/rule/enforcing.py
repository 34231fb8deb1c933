"""`fl rule test`, `mode` and `pause`, and how a rule's effect is shown."""

import re
from datetime import datetime
from typing import TYPE_CHECKING

import click
import msgspec

from frictionloop.cli.options import json_option
from frictionloop.cli.output import print_json, say, table
from frictionloop.cli.rule.options import check_options
from frictionloop.errors import UsageError
from frictionloop.model import Check, Mode, Rule
from frictionloop.phrasing import DAY, counted, day, iso
from frictionloop.rules import registry
from frictionloop.rules.rule_files import file_name
from frictionloop.store import Store

if TYPE_CHECKING:
    from frictionloop.checks.effect import Effect


_UNITS = {"s": 1, "m": 60, "h": 3600, "d": DAY}
_DOES = {"watch": "counts, and says nothing", "warn": "warns the agent", "block": "refuses"}


@click.command()
@click.argument("rule_id", metavar="ID")
@click.option("--all", "everything", is_flag=True, help="Show every instance, not the latest ten.")
@json_option
@check_options
def test(rule_id: str, everything: bool, as_json: bool, check: Check | None) -> None:
    """Show what a rule's check would have done in your history.

    A rule without a check is tested with the one that its words suggest. Options try another, and change nothing.
    """
    from frictionloop.checks.backtest import backtest_in
    from frictionloop.checks.compile import command_trigger
    from frictionloop.checks.control import check_of
    from frictionloop.checks.describe import describe
    from frictionloop.checks.lookup import find_with_history

    with Store() as store:
        rule, history = find_with_history(store, rule_id, lambda own: map(command_trigger, (check or own).commands))
        tried = check or check_of(rule)
        result = backtest_in(history, tried, rule.text, rule.document)
    if as_json:
        instances = [msgspec.structs.asdict(each) | {"time": iso(each.time)} for each in result.instances]
        print_json({"id": rule.id, "check": tried, **msgspec.structs.asdict(result), "instances": instances})
        return
    say((rule.id, "dim"), "  ", (rule.text, "bold"))
    say(f"{'Check' if rule.check or check else 'Suggested check'}: {describe(tried)}")
    say(f"It {result.summary}." + (f" {result.note}" if result.note else ""))
    if shown := result.instances if everything else result.instances[:10]:
        say()
        rows = [
            (day(each.time), each.session[:8], each.outcome, each.what + (f'  "{each.said}"' if each.said else ""))
            for each in shown
        ]
        table(("when", "in", "outcome", "what"), rows)
        if len(shown) < result.fired:
            say((f"and {result.fired - len(shown):,} more (--all)", "dim"))
    if result.tested:
        say()
        is_set = check or (rule.check and rule.mode == result.suggested)
        command = "" if is_set else f"   fl rule mode {rule.id} {result.suggested}"
        say(f"Suggested mode: {result.suggested}", (command, "code"))


@click.command()
@click.argument("rule_id", metavar="ID")
@click.argument("chosen", metavar="watch|warn|block", type=click.Choice(list(_DOES)))
@json_option
@check_options
def mode(rule_id: str, chosen: Mode, as_json: bool, check: Check | None) -> None:
    """Set how a rule is enforced: watch only counts, warn tells the agent, block refuses.

    A rule without a check gets the one that its words suggest. Options give it another.
    """
    from frictionloop.checks.control import set_mode
    from frictionloop.checks.describe import describe

    with Store() as store:
        rule = set_mode(store, registry.find(store, rule_id), chosen, check)
    if as_json:
        print_json({"id": rule.id, "mode": rule.mode, "check": rule.check})
    elif rule.check:
        say(f"Rule {rule.id} now {_DOES[chosen]}: {describe(rule.check)}")
        if rule.line and not rule.personal:
            say((f"Commit {file_name(rule.id)} to share this with your team.", "dim"))


@click.command()
@click.argument("rule_id", metavar="ID")
@click.option("--for", "duration", default="1h", show_default=True, help="Such as 15m, 2h or 1d; at most 30d.")
@click.option("--resume", is_flag=True, help="End the pause now.")
@json_option
def pause(rule_id: str, duration: str, resume: bool, as_json: bool) -> None:
    """Lift a rule's block for a while, for you alone. What gets through is counted."""
    from frictionloop.checks import control

    found = re.fullmatch(r"(\d{1,7}(?:\.\d+)?) ?([smhd])", duration.strip().lower())
    seconds = float(found[1]) * _UNITS[found[2]] if found else 0
    if not 0 < seconds <= 30 * DAY:
        raise UsageError(f"--for takes a time such as 15m, 2h or 1d, of at most 30d, not {duration!r}.")
    with Store() as store:
        rule = registry.find(store, rule_id)
        until = control.pause(store, rule, 0 if resume else seconds)
    if as_json:
        print_json({"id": rule.id, "paused_until": None if resume else iso(until)})
    elif resume:
        say(f"Rule {rule.id} is in force again.")
    else:
        ends = datetime.fromtimestamp(until).strftime("%H:%M" if seconds < DAY else "%Y-%m-%d %H:%M")
        say(
            f"Rule {rule.id} is paused until {ends}. To end that sooner: ",
            (f"fl rule pause {rule.id} --resume", "code"),
        )


def offer_check(store: Store, rule: Rule) -> None:
    """Say so, if the words of a rule without a check suggest one."""
    from frictionloop.checks.backtest import backtest
    from frictionloop.checks.describe import describe
    from frictionloop.checks.propose import for_text

    if check := for_text(rule.text):
        result = backtest(store, rule.project or None, check, rule.text, rule.document)
        say(f"This can be checked: {describe(check)}" + (f". It {result.summary}." if result.tested else ""))
        say("To turn that on: ", (f"fl rule mode {rule.id} {result.suggested}", "code"))


def show_effect(effect: "Effect") -> None:
    style = {"helped": "good", "harmful": "bad", "not helping": "warn"}.get(effect.verdict, "")
    say(("So far   ", "dim"), effect.counts)
    say(("Verdict  ", "dim"), (effect.verdict, style), effect.summary.removeprefix(effect.verdict))
    if effect.team:
        say(("Team     ", "dim"), effect.team.summary)
    say(("Cost     ", "dim"), f"about {counted(effect.tokens, 'token')} in every request")
    if effect.advice:
        say(("Next     ", "dim"), effect.advice)
