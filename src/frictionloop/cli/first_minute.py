"""`fl` with no command: scan, then report on all history."""

import time
from pathlib import Path

from frictionloop import themes
from frictionloop.cli.output import print_json, say, say_next
from frictionloop.cli.scan import scan_with_progress, show_problems, show_where
from frictionloop.cli.views import by_host, show_spanning, show_themes, theme_json
from frictionloop.model import Theme
from frictionloop.phrasing import counted, project_name
from frictionloop.projects import known_projects, locate, scope
from frictionloop.store import Store

# Of each source, in each project: a screenful, not a backlog.
_IN_ONE_PROJECT = 5
_IN_EACH_OF_MANY = 3
_PROJECTS = 10
_WIDESPREAD = 4  # projects
_OFTEN = 5  # conversations in one of them


def scan_and_report(project: str | None, all_projects: bool, as_json: bool) -> None:
    started = time.monotonic()
    with Store() as store:
        report = scan_with_progress(store)
        show_problems(report)
        chosen = scope(store, project, all_projects)
        if as_json:
            print_json([theme_json(theme) for theme in themes.top(store, chosen)])
        elif known := known_projects(store):
            seconds = time.monotonic() - started
            say(f"Read {by_host(report.conversations)} in {seconds:.1f} s. Nothing left this machine.\n")
            _report(store, chosen, known)
        elif report.files > len(report.unknown_files):
            say("Nothing to report: the conversations on this machine are empty, forgotten or opted out.")
        else:
            show_where(report)
            _demo()


def _report(store: Store, project: str | None, known: list[str]) -> None:
    if project is None:
        spans = themes.spanning(store, _IN_EACH_OF_MANY)
        # What is listed for several projects at the end need not be repeated where it was rare.
        rare = {theme.id for span in spans for theme in span if len(span) >= _WIDESPREAD and theme.sessions < _OFTEN}
        found = {each: themes.headlines(store, each, _IN_EACH_OF_MANY) for each in known}
        found = {each: [theme for theme in shown if theme.id not in rare] for each, shown in found.items()}
    else:
        spans = []
        found = {project: themes.headlines(store, project, _IN_ONE_PROJECT)}
    # The project worked on last comes last, next to the prompt.
    active = sorted(filter(None, found.values()), key=_last_seen)
    show_themes([theme for shown in active[-_PROJECTS:] for theme in shown])
    if len(active) > _PROJECTS:
        say(f"{counted(len(active) - _PROJECTS, 'earlier project')} not shown: fl --project NAME\n")
    show_spanning(spans)
    if not active and not spans:
        where = f" in {project_name(project)}" if project else ""
        say(f"Nothing has come up in more than one conversation{where} yet.\n")
    if project is not None and len(known) > 1:
        say((f"This is {project_name(project)} alone. For the rest: fl --all-projects", "dim"))
    if not all(theme.adopted for shown in active for theme in shown):
        first = ("fl review", "turn these into rules")
    else:
        first = ("fl rule list", "see the rules") if active else ("fl recent", "see single events")
    say_next(first, _set_up_or_follow())


def _set_up_or_follow() -> tuple[str, str]:
    from frictionloop.onboard.hooks import any_installed

    if any_installed(Path(locate(Path.cwd()).checkout)):
        return "fl digest", "the week's trend"
    return "fl init", "catch new ones as they happen"


def _last_seen(shown: list[Theme]) -> float:
    return max(theme.last for theme in shown)


def _demo() -> None:
    from frictionloop.demo import demo_home

    say("\n", ("DEMO: made-up history in a throwaway store. Yours will look like this.", "warn"), "\n")
    with demo_home() as demo, Store() as store:
        show_themes(themes.headlines(store, str(demo.project), _IN_EACH_OF_MANY))
    say_next(("fl init", "catch friction as it happens"), ("fl web --demo", "look around"))
