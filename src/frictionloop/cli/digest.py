"""fl digest, fl ack and fl share-stats"""

from pathlib import Path

import click

from frictionloop.cli.options import days_option, json_option, scope_options
from frictionloop.cli.output import has_terminal, print_json, say, table, warn
from frictionloop.cli.scan import scan_with_progress
from frictionloop.digest import files, stats, streak
from frictionloop.digest.model import Digest
from frictionloop.errors import FrictionError
from frictionloop.files import read_text, write_atomically
from frictionloop.phrasing import counted, day, iso, project_name
from frictionloop.projects import scope
from frictionloop.store import Store, digests

_LISTED = 12


@click.command()
@click.argument("action", type=click.Choice(["open", "list"]), required=False)
@click.option("--force", "-f", is_flag=True, help="Write a new one, though this week has one.")
@click.option("--retry", is_flag=True, help="Write this week's again, with what has been found or worded since.")
@click.option("--html", is_flag=True, help="Write the digest as of now as one self-contained page.")
@days_option(files.PERIOD_DAYS)
@scope_options
@json_option
def digest(
    action: str | None,
    force: bool,
    retry: bool,
    html: bool,
    days: int,
    project: str | None,
    all_projects: bool,
    as_json: bool,
) -> None:
    """The week's top subjects, trend, drafts and quiet rules.

    Writes one a week and prints it. `open` opens the latest, and `list` shows the last twelve.
    """
    with Store() as store:
        if action == "list":
            _list(store, as_json)
            return
        if action == "open" and not html:
            if not (written := files.on_disk(store)):
                raise FrictionError("There is no digest yet. `fl digest` writes one.")
            _open(files.path_of(store, written[0]))
            return
        scan_with_progress(store)  # without hooks, nothing else has read this week's conversations
        covered = scope(store, project, all_projects)
        current = None if force or days != files.PERIOD_DAYS else files.this_weeks(store, covered)
        if current and not (retry or html or as_json):
            _show(files.path_of(store, current))
            warn(f"Written {day(current.made)}. There is one a week; --force writes another now.")
            return
        from frictionloop.digest.build import build

        built = build(store, covered, days)
        is_due = (retry or not current) and (force or not built.is_empty)
        entry = files.write(store, built, replacing=current) if is_due else None
        if as_json:
            print_json(built)
        elif html:
            _write_page(store, built, and_open=action == "open")
        elif entry:
            _show(files.path_of(store, entry))
            warn(f"Saved as {files.path_of(store, entry)}")
        else:
            say(f"Nothing to report from the last {counted(days, 'day')}, so no digest was written.")
            say("`--days` looks further back.")


@click.command()
@json_option
def ack(as_json: bool) -> None:
    """Mark the latest digest as read."""
    with Store() as store:
        entry, weeks, any_written = streak.ack(store), streak.streak(store), bool(digests.entries(store))
    if as_json:
        print_json({"acked": entry.name if entry else None, "streak": weeks, "goal": streak.GOAL})
    elif not any_written:
        say("There is no digest yet. `fl digest` writes one.")
    else:
        done = f"Marked {entry.name} as read." if entry else "You have read the latest digest already."
        say(
            f"{done} Streak: {counted(weeks, 'week')}",
            ", goal reached." if weeks >= streak.GOAL else f"; the goal is {streak.GOAL} in a row.",
        )


@click.command("share-stats")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@json_option
def share_stats(output: Path | None, as_json: bool) -> None:
    """Write your counts to a file that you can share. No text, no names, and nothing is uploaded."""
    with Store() as store:
        counts = stats.gather(store)
    if as_json:
        print_json(counts)
        return
    path = stats.write(counts, output)
    _show(path)
    say()
    say(f"Saved as {path}. Nothing was uploaded: read it, and paste it wherever you like.")


def _list(store: Store, as_json: bool) -> None:
    entries = files.on_disk(store)[:_LISTED]
    if as_json:
        print_json(
            [
                {
                    "path": str(files.path_of(store, entry)),
                    "project": entry.project or None,
                    "time": iso(entry.made),
                    "events": entry.events,
                    "drafts": entry.drafts,
                    "acked": entry.acked is not None,
                }
                for entry in entries
            ]
        )
    elif entries:
        rows = [
            [e.name, str(e.events), str(e.drafts), "yes" if e.acked else "no", project_name(e.project or "all")]
            for e in entries
        ]
        table(["digest", "events", "drafts", "read", "project"], rows)
    else:
        say("There is no digest yet. `fl digest` writes one.")


def _write_page(store: Store, built: Digest, and_open: bool) -> None:
    from frictionloop.web.digest_page import render

    path = files.folder(store) / f"{iso(built.end)[:10]}.html"
    write_atomically(path, render(built).encode("utf-8", "replace"), mode=0o600)
    say(str(path))
    if and_open and click.launch(str(path)):
        raise FrictionError(f"No program could open {path}.")


def _open(path: Path) -> None:
    """In the person's own viewer; where there is none, as over ssh or in a script, here."""
    if not has_terminal() or click.launch(str(path)):
        _show(path)


def _show(path: Path) -> None:
    for line in read_text(path).splitlines():
        say((line, "bold" if line.startswith("#") else ""))
