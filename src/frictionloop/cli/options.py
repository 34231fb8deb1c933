"""Options that many commands share, and what they mean."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print the data alone, as JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Answer yes, for scripts.")
project_option = click.option("--project", "-p", metavar="DIR", help="This project instead of the current one.")


def scope_options(command: F) -> F:
    """Adds `project` and `all_projects`, which `projects.scope` turns into a project, or None for all."""
    return project_option(click.option("--all-projects", is_flag=True, help="Every project.")(command))


def days_option(default: int) -> Callable[[F], F]:
    return click.option(
        "--days", "-d", type=click.IntRange(1, 10**6), default=default, show_default=True, help="Look this far back."
    )
