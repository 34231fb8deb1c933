"""`fl pattern`."""

import click

from frictionloop import themes
from frictionloop.cli.options import days_option, json_option, scope_options
from frictionloop.cli.output import print_json, say
from frictionloop.cli.views import NOTHING_READ, show_hidden, show_themes, theme_json
from frictionloop.phrasing import counted
from frictionloop.projects import known_projects, scope
from frictionloop.store import Store


@click.command()
@days_option(30)
@click.option("--limit", "-n", type=click.IntRange(1), default=5, show_default=True, help="Show this many.")
@scope_options
@json_option
def pattern(days: int, limit: int, project: str | None, all_projects: bool, as_json: bool) -> None:
    """Show what recurs, best first, with quotes and a draft rule."""
    with Store() as store:
        chosen = scope(store, project, all_projects)
        found = themes.top(store, chosen, days=days, limit=limit)
        if as_json:
            print_json([theme_json(theme) for theme in found])
        elif found:
            show_themes(found)
        elif known_projects(store):
            say(f"Nothing came up in more than one conversation in the last {counted(days, 'day')}.")
        else:
            say(NOTHING_READ)
        show_hidden(themes.older_than(store, chosen, days), "theme", days, "fl pattern")
