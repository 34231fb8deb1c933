"""The command table, and the one place where failures become exit codes."""

import io
import os
import sqlite3
import sys
from importlib import import_module

import click

from frictionloop import __version__
from frictionloop.cli.output import warn
from frictionloop.errors import FrictionError, UsageError
from frictionloop.kernel.system import data_home
from frictionloop.rules import UNFINISHED_EDIT

# Each command is the object of that name in the module given, which is loaded only when it is needed.
SECTIONS = {
    "Every day": {"review": "review", "init": "init", "pattern": "pattern", "rule": "rule", "doctor": "doctor"},
    "History": {
        "scan": "scan",
        "recent": "recent",
        "pending": "verdicts",
        "confirm": "verdicts",
        "status": "status",
        "digest": "digest",
        "ack": "digest",
        "web": "web",
        "tone": "tone",
        "detect": "detect",
    },
    "Repository and team": {"lint": "lint", "check": "check", "team": "team", "share-stats": "digest"},
    "Trail": {"wrap": "wrap", "plant": "trail", "log": "trail", "run": "trail", "evolve": "evolve"},
    "Data and set-up": {
        "import": "transfer",
        "export": "transfer",
        "forget": "forget",
        "disable": "capture",
        "enable": "capture",
        "uninstall": "init",
        "completion": "completion",
    },
}
_MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}
_Resolved = tuple[str | None, click.Command | None, list[str]]


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(import_module(f"frictionloop.cli.{_MODULES[cmd_name]}")).values()
        return next(each for each in members if isinstance(each, click.Command) and each.name == cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> _Resolved:
        if args[0] not in _MODULES and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            # click suggests only commands that are loaded.
            close = get_close_matches(args[0], [*_MODULES, "--help", "--version"], n=1)
            ctx.fail(f"No such command {args[0]!r}." + (f" Did you mean `fl {close[0]}`?" if close else ""))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(title):
                formatter.write_dl([(f"{n:<11}", c.get_short_help_str(90)) for n, c in commands.items() if c])


@click.group(
    "fl", cls=_LazyGroup, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, "-V", "--version", message="frictionloop %(version)s")
@click.option("--json", "as_json", is_flag=True, help="Print the report's themes as JSON.")
@click.option("--project", "-p", metavar="DIR", help="Report on this project alone.")
@click.option("--all-projects", is_flag=True, help="Report on every project, also from inside one.")
@click.pass_context
def fl(context: click.Context, as_json: bool, project: str | None, all_projects: bool) -> None:
    """Find what keeps going wrong with your coding agents, and turn it into rules that hold.

    With no command: read your agents' history and show what recurs. Nothing leaves this machine.
    """
    if context.invoked_subcommand and (as_json or project or all_projects):
        option = "--json" if as_json else "--project DIR" if project else "--all-projects"
        raise UsageError(f"Put options after the command, as in `fl {context.invoked_subcommand} {option}`.")
    if context.invoked_subcommand not in ("detect", "completion"):
        from frictionloop.live.worker import settle

        settle()
        _finish_interrupted_edit()
    if context.invoked_subcommand is None:
        from frictionloop.cli.first_minute import scan_and_report

        scan_and_report(project, all_projects, as_json)


def _finish_interrupted_edit() -> None:
    if os.path.exists(f"{data_home()}/{UNFINISHED_EDIT}"):
        from frictionloop.rules.edits import finish_interrupted
        from frictionloop.store import Store

        with Store() as store:
            finish_interrupted(store)


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        fl.main(prog_name="fl")
    except (FrictionError, OSError) as error:
        gone = isinstance(error, FileNotFoundError) and not error.filename  # as os.getcwd() raises it
        warn("fl: The current folder has been deleted. Change to another." if gone else f"fl: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except sqlite3.DatabaseError as error:
        warn(f"fl: the store could not be used ({error}). `fl doctor` says what to do.")
        sys.exit(1)
    except Exception as error:
        from frictionloop.live.trouble import log_error

        log = log_error(" ".join(["fl", *(word for word in sys.argv[1:2] if word in _MODULES)]), error)
        warn(f"fl: stopped by a bug of ours ({type(error).__name__})." + (f" The details are in {log}." if log else ""))
        sys.exit(1)
