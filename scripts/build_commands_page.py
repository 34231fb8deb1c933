"""Write docs/commands.md from the commands' own help: python scripts/build_commands_page.py"""

from collections.abc import Iterator
from pathlib import Path

import click

from frictionloop.cli.main import fl

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
INTRODUCTION = """\
# Commands

Generated from `--help` by `scripts/build_commands_page.py`.

Exit codes are 0 for done, 1 for failed and 2 for bad usage. With `--json`, stdout holds the data alone.
Listings cover the current project, or every project when run outside a known one. `--project` takes a folder or a
project's name. Nothing prompts without a terminal: `--yes` answers for scripts.
"""


def sections(command: click.Command, name: str, parent: click.Context | None) -> Iterator[str]:
    context = click.Context(command, parent, name, terminal_width=110, help_option_names=["-h", "--help"])
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from sections(command.get_command(context, child), child, context)


def page() -> str:
    return "\n".join([INTRODUCTION, *sections(fl, "fl", None)])


if __name__ == "__main__":
    PAGE.write_bytes(page().encode())
