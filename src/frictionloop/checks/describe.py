"""Checks in words, for people and for the agent that one stops."""

from collections.abc import Sequence

from frictionloop.checks.compile import moment_of
from frictionloop.model import Check

_MOMENTS = {"commit": "a commit", "pr": "a pull request", "finish": "finishing"}


def describe(check: Check) -> str:
    files = {True: "committed files in ", False: "new files in ", None: ""}[check.tracked] + _either(check.paths)
    if check.kind == "command":
        said = f"do not run {_either(check.commands)}" + (f", except {_either(check.unless)}" if check.unless else "")
    elif check.kind == "path":
        said = f"do not {moment_of(check)} {files}"
    elif check.kind == "content":
        said = f"do not write {_either(check.texts)}" + (f" in {files}" if check.paths else "")
    else:
        needs = [f"{_either(check.commands)} must succeed"] if check.commands else []
        needs += [f"{files} must change"] if check.paths else []
        said = f"{', or '.join(needs)} before {_MOMENTS[moment_of(check)]}"
    said += f" on {_either(check.branches)}" if check.branches else ""
    said += f" when {_either(check.when_changed)} has changed" if check.when_changed else ""
    return said + (f"; instead: {check.instead}" if check.instead else "")


def remedy(check: Check) -> str:
    """What an agent should do about a firing."""
    steps = [f"Instead: {check.instead}"] if check.instead else []
    if check.kind == "before" and check.commands:
        steps.append(
            f"{_either(check.commands)} has not succeeded since the last edit. Run it in the foreground so that its"
            " exit status counts: not piped into another command, and not followed by `;` or `||`."
        )
    if check.kind == "before" and check.paths:
        done = {"commit": " and stage it", "pr": " and commit it", "finish": ""}[moment_of(check)]
        steps.append(f"{'Or add' if check.commands else 'Add'} a change to {_either(check.paths)}{done}.")
    elif check.on == "commit" and check.kind == "path":
        steps.append("Leave that out of the commit; `git restore --staged PATH` unstages it.")
    elif check.tracked and not steps:
        steps.append("That file is already committed. A new file is fine.")
    elif check.branches and not steps:
        steps.append(f"This holds on {_either(check.branches)}; use another branch.")
    return " ".join(steps)


def _either(values: Sequence[str]) -> str:
    kept = " or ".join(f"`{value}`" for value in values if not value.startswith("!"))
    excepted = ", ".join(f"`{value[1:]}`" for value in values if value.startswith("!"))
    return f"{kept} (but not {excepted})" if excepted else kept
