"""The questions after a wrap. Each defaults to no."""

import time
from pathlib import Path

import click

from frictionloop.cli.output import agree, has_terminal, say, warn
from frictionloop.config import config_path, save_setting
from frictionloop.errors import FrictionError
from frictionloop.phrasing import counted, inert
from frictionloop.projects import Place
from frictionloop.trail import decisions, follow_ups, friction, repository
from frictionloop.trail.wrap import Wrap


def ask(place: Place, wrap: Wrap, has_decision_log: bool) -> None:
    say()
    # A step that fails does not cost the later ones.
    steps = ([] if wrap.obstacle else [_commit, _push]) + ([_decide] if has_decision_log else [])
    for step in steps:
        try:
            step(place)
        except FrictionError as error:
            warn(str(error))


def answer_yes(place: Place, wrap: Wrap) -> None:
    """One yes to each question, which is not enough for a likely secret."""
    if wrap.obstacle:
        raise FrictionError(f"Committing and pushing are off: {wrap.obstacle}.")
    changes = follow_ups.committable(wrap.changes)
    if any(not change.secret for change in changes):
        warn(follow_ups.commit(place, changes, follow_ups.draft_message(changes)))
    if _waiting_to_be_pushed(place):
        warn(follow_ups.push(place))


def choose_decision_log(place: Place) -> None:
    if not has_terminal():
        warn(f"Without a terminal, set decision_backend and decision_file under [wrap] in {config_path()}.")
        return
    backend = click.prompt("Log decisions to", type=click.Choice(decisions.BACKENDS), default=decisions.BACKENDS[0])
    file = "" if backend == "disabled" else click.prompt("File (blank: the usual one)", default="", show_default=False)
    save_setting("wrap", "decision_backend", backend)
    save_setting("wrap", "decision_file", file)
    if backend != decisions.BACKENDS[0]:
        friction.note("wrap", "default_overridden", f"chose the {backend} decision log", place.project, "medium")
    say(f"This project's decisions go to {decisions.log_file(place) or 'no file'}.")


def _commit(place: Place) -> None:
    if not (changes := follow_ups.listed(place)):
        return
    if not agree(f"Commit the {counted(len(changes), 'listed file')}?", yes=False):
        follow_ups.decline(place, "commit")
        return
    allowed = _second_yes({change.path: change.secret for change in changes if change.secret}, "Commit")
    draft = inert(follow_ups.draft_message(changes))
    message = click.prompt("Message", default=draft)
    follow_ups.note_rewording(place, draft, message)
    say(follow_ups.commit(place, changes, message, allowed))


def _push(place: Place) -> None:
    if not (waiting := _waiting_to_be_pushed(place)):
        return
    if agree(f"Push {waiting}?", yes=False):
        say(follow_ups.push(place, _second_yes(follow_ups.secrets_to_push(place), "Push")))
    else:
        follow_ups.decline(place, "push")


def _decide(place: Place) -> None:
    if agree("Log a decision?", yes=False):
        say(follow_ups.decide(place, click.prompt("Title"), click.prompt("Why", default="", show_default=False)))
    else:
        follow_ups.decline(place, "decision")


def _second_yes(reasons: dict[str, str], verb: str) -> list[str]:
    return [path for path, reason in reasons.items() if agree(f"{path}: {reason}. {verb} it anyway?", yes=False)]


def _waiting_to_be_pushed(place: Place) -> str:
    current = repository.read(Path(place.checkout), time.time())
    ready = current and current.upstream and current.ahead
    return f"{counted(current.ahead, 'commit')} to {current.upstream}" if current and ready else ""
