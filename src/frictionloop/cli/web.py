"""`fl web`."""

import os
import signal
import subprocess
import sys

import click

from frictionloop.cli.options import scope_options
from frictionloop.cli.output import has_terminal, say
from frictionloop.cli.scan import scan_with_progress, show_problems
from frictionloop.projects import scope
from frictionloop.store import Store


@click.command()
@click.option("--demo", is_flag=True, help="Show made-up history in a throwaway store, and touch nothing of yours.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Listen here, instead of on any free port.")
@click.option("--no-open", is_flag=True, help="Print the address, and open no browser.")
@scope_options
def web(demo: bool, port: int, no_open: bool, project: str | None, all_projects: bool) -> None:
    """Open the local web view: trends, review, rules and search."""
    # So that the demo's folder is removed however the run is ended.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The demo changes this process's environment, and the browser needs the person's own.
    browser_environment = dict(os.environ) if has_terminal() and not no_open else None
    if demo:
        from frictionloop.demo import demo_home

        with demo_home(lived_in=True) as made_up:
            _serve(str(made_up.project), port, browser_environment, demo=True)
    else:
        with Store() as store:
            show_problems(scan_with_progress(store))
            _serve(scope(store, project, all_projects), port, browser_environment)


def _serve(project: str | None, port: int, browser_environment: dict[str, str] | None, demo: bool = False) -> None:
    from frictionloop.web.server import Server

    server = Server(project, port, demo)
    say("The demo, with made-up history, is at " if demo else "frictionloop is at ", (server.url, "code"))
    say(("Whoever has this link on this machine can edit your rules. Ctrl-C stops it.", "dim"))
    if browser_environment:
        subprocess.Popen(
            [sys.executable, "-I", "-m", "webbrowser", "-t", server.one_time_url()],
            env=browser_environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # or Ctrl-C would close the browser too
        )
    server.serve()
