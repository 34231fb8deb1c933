"""`fl plant`, `fl log` and `fl run`: the contracts that other tools' authors code against."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click
from msgspec.json import Decoder

from frictionloop.cli.output import say, warn
from frictionloop.errors import FrictionError
from frictionloop.hosts.lines import decode
from frictionloop.store import Store
from frictionloop.trail import friction, runs
from frictionloop.trail.logs import Record
from frictionloop.trail.plant import plant_from_arguments

_ENTRY_LIMIT = 1024 * 1024
_tool_option = click.option("--tool", default="", metavar="NAME", help='The tool that calls; or give "plugin" in JSON.')


class _ExitsWithOne(click.Command):
    """These commands' callers expect exit 1 for bad usage, where the rest of `fl` gives 2."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise FrictionError(f"{error.format_message()} See `{ctx.command_path} --help`.") from error


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("flags", nargs=-1, type=click.UNPROCESSED)
def plant(flags: tuple[str, ...]) -> None:
    """Leave a breadcrumb for the wrap. Always exits 0.

    \b
    --session-id ID   The agent's conversation. May be blank, or have no value.
    --source NAME     The tool that calls. Required.
    --command NAME    Its command. Required.
    --phase PHASE     start, end or fire. Required.
    --skill NAME
    --outcome OUTCOME in_progress, completed or failed.
    --payload JSON    An object with any keys.
    """
    plant_from_arguments(list(flags))


@click.command(cls=_ExitsWithOne)
@_tool_option
def log(tool: str) -> None:
    """Log friction with a tool's command, from one JSON object on stdin.

    \b
    Required: sessionUUID, friction_type, confidence (high, medium or low) and symptom.
    Optional: command, project_dir, complement_involved, key_decisions_at_log_time.
    Exits 1 when the entry is rejected.
    """
    given = _object_on_stdin()
    with Store() as store:
        if not friction.log(store, given, tool):
            warn("fl log: capture is off here, by `fl disable` or FRICTION_CAPTURE, so nothing was written.")


@click.group()
def run() -> None:
    """Record the start and the end of a tool's command."""


@run.command(cls=_ExitsWithOne)
@click.argument("command")
@click.argument("project_dir")
@_tool_option
def start(command: str, project_dir: str, tool: str) -> None:
    """Print a new run id, and record the start."""
    record = runs.new_run(command, project_dir, tool)
    say(record["sessionUUID"])
    with _only_warning():
        runs.write(record)
        with Store(timeout=2) as store:
            runs.close_abandoned(store)


@run.command(cls=_ExitsWithOne)
@click.argument("run_id")
@_tool_option
def end(run_id: str, tool: str) -> None:
    """Record the end, from JSON with "command" and "outcome" on stdin."""
    record = runs.end_of(run_id, _object_on_stdin(), tool)
    with _only_warning():
        runs.write(record)


@contextmanager
def _only_warning() -> Iterator[None]:
    """Bookkeeping must not stop the command that it is about."""
    try:
        yield
    except Exception as error:
        warn(f"fl run: {error}")


def _object_on_stdin() -> Record:
    content = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(_ENTRY_LIMIT + 1)
    if len(content) > _ENTRY_LIMIT:
        raise FrictionError("The entry is over the limit of 1 MB.")
    given = decode(content, Decoder(Record))
    if given is None:
        raise FrictionError("Expected one JSON object on stdin.")
    return given
