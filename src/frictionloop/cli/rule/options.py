"""The options that spell a check on the command line."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from frictionloop.errors import UsageError
from frictionloop.model import Check

_OPTIONS = [
    click.option("--deny-command", multiple=True, metavar="WORDS", help="Check: do not run this."),
    click.option("--unless", multiple=True, metavar="WORDS", help="A form of that command which is fine."),
    click.option("--deny-edit", multiple=True, metavar="GLOB", help="Check: do not edit these files."),
    click.option("--deny-commit", multiple=True, metavar="GLOB", help="Check: do not commit these files."),
    click.option("--deny-text", multiple=True, metavar="TEXT", help="Check: do not write this text."),
    click.option("--in", "inside", multiple=True, metavar="GLOB", help="The files that --deny-text covers."),
    click.option("--require", multiple=True, metavar="WORDS", help="Check: this must have succeeded first."),
    click.option("--require-change", multiple=True, metavar="GLOB", help="Check: such a file must have changed first."),
    click.option("--before", type=click.Choice(["commit", "pr", "finish"]), help="When that is due; commit if unsaid."),
    click.option("--instead", default="", metavar="TEXT", help="What the agent should do instead."),
    click.option("--on-branch", multiple=True, metavar="NAME", help="Only on this branch."),
    click.option("--tracked/--untracked", default=None, help="Only for files already committed, or only new ones."),
    click.option("--when-changed", multiple=True, metavar="GLOB", help="Only when such a file has changed."),
]
_KINDS = {
    "deny_command": ("command", "commands"),
    "deny_edit": ("path", "paths"),
    "deny_commit": ("path", "paths"),
    "deny_text": ("content", "texts"),
    "require": ("before", "commands"),
    "require_change": ("before", "paths"),
}
_DETAILS = {
    "unless": "unless",
    "inside": "paths",
    "before": "on",
    "instead": "instead",
    "on_branch": "branches",
    "tracked": "tracked",
    "when_changed": "when_changed",
}


def check_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command receives them all as `check`, which is None when none was given."""

    @wraps(command)
    def with_check(**values: Any) -> None:
        options = {name: values.pop(name) for name in (*_KINDS, *_DETAILS)}
        given = {name: value for name, value in options.items() if value not in ((), "", None)}
        command(**values, check=_build(given, values.get("text", "")) if given else None)

    decorated: Callable[..., None] = with_check
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _build(given: dict[str, Any], text: str) -> Check:
    from frictionloop.checks.compile import CheckError, compile_check
    from frictionloop.checks.propose import recommended

    chosen = [name for name in _KINDS if name in given]
    if len(chosen) != 1 and chosen != ["require", "require_change"]:
        names = ", ".join("--" + name.replace("_", "-") for name in _KINDS)
        raise UsageError(f"A rule has one check. Give one of {names}.")
    if ("inside" in given and chosen != ["deny_text"]) or ("before" in given and "require" not in chosen[0]):
        raise UsageError("--in goes with --deny-text, and --before with --require or --require-change.")
    fields = {_DETAILS.get(name) or _KINDS[name][1]: value for name, value in given.items()}
    fields = {name: list(value) if isinstance(value, tuple) else value for name, value in fields.items()}
    fields["kind"] = _KINDS[chosen[0]][0]
    if chosen == ["deny_commit"]:
        fields["on"] = "commit"
    if chosen == ["deny_command"]:
        fields.setdefault("instead", recommended(text))
    try:
        check = Check(**fields)
        compile_check(check)
    except (ValueError, CheckError) as error:
        raise UsageError(f"That check cannot be used: {error}.") from error
    return check
