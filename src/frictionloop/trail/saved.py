"""Saved wrap pages, and the record of when each project was wrapped."""

import os
import time
from datetime import datetime
from pathlib import Path

from frictionloop.files import write_atomically
from frictionloop.git import try_git
from frictionloop.phrasing import numbered
from frictionloop.projects import Place
from frictionloop.scan.places import Atlas
from frictionloop.trail import journal
from frictionloop.trail.logs import WRAPS, Logs, Record, own_folder, text_of, time_of
from frictionloop.trail.markdown import plain
from frictionloop.trail.repository import Change

FRICTION_TITLE = "Friction signals captured"
_FOLDERS = ("docs/session-wraps", ".frictionloop/wraps")
_OUTCOMES = "## Gate outcomes"
_RECENT_SECONDS = 600


def save(place: Place, page: str) -> Path:
    folder = _folder(Path(place.checkout))
    if not folder.exists():
        folder.mkdir(parents=True)
        (folder / ".gitignore").write_bytes(b"# Wraps quote what you typed. Delete this file to commit them.\n*\n")
    paths = (folder / f"{name}.md" for name in numbered(f"{datetime.now():%Y-%m-%d-%H%M}"))
    path = next(each for each in paths if not os.path.lexists(each))
    path.write_bytes(page.encode("utf-8", "replace"))
    return path


def without_pages(changes: list[Change]) -> list[Change]:
    return [each for each in changes if each.state != "untracked" or each.path.rpartition("/")[0] not in _FOLDERS]


def remember(place: Place, page: Path | None, listed: list[Change]) -> None:
    """Note the page, and the files that it listed: those are all that a later commit may take."""
    files = [change.path for change in listed]
    record = {"timestamp": journal.stamp(), **place._asdict(), "page": str(page or ""), "files": files}
    journal.append(WRAPS, record)


def last(place: Place) -> Record:
    """The latest wrap of this checkout, or an empty record."""
    wraps = Logs().folder(own_folder(), WRAPS)
    return next((wrap for wrap in reversed(wraps) if wrap.get("checkout") == place.checkout), {})


def just_wrapped(place: Place) -> bool:
    return time_of(last(place)) > time.time() - _RECENT_SECONDS


def last_page(place: Place) -> Path | None:
    page = Path(text_of(last(place), "page"))
    return page if page.parent == _folder(Path(place.checkout)) and page.is_file() else None


def add_outcome(place: Place, outcome: str) -> None:
    if page := last_page(place):
        heading = "" if _OUTCOMES.encode() in page.read_bytes().splitlines() else f"\n{_OUTCOMES}\n\n"
        with page.open("ab") as file:
            file.write(f"{heading}- {outcome}\n".encode("utf-8", "replace"))


def strike_friction(atlas: Atlas, project: str = "", quote: str = "") -> None:
    """Take the friction with this quote, or all of it, out of a project's pages or every project's.

    A page that the person has added to git is theirs.
    """
    for wrap in Logs().folder(own_folder(), WRAPS):
        then, page = text_of(wrap, "project"), Path(text_of(wrap, "page"))
        now = atlas.place(then).project
        if not page.exists() and page.is_relative_to(then):  # it has moved with its project
            page = now / page.relative_to(then)
        if project not in ("", then, now) or not page.is_file():
            continue
        lines, heading, kept = page.read_bytes().splitlines(keepends=True), b"", []
        for line in lines:
            heading = line.strip() if line.startswith(b"#") else heading
            listed = heading == f"## {FRICTION_TITLE}".encode() and line.startswith(b"- ")
            if not (listed and plain(quote).encode("utf-8", "replace") in line):
                kept.append(line)
        if kept != lines and not try_git(page.parent, "ls-files", "--", page.name):
            write_atomically(page, b"".join(kept))


def _folder(checkout: Path) -> Path:
    """In the checkout, unless a link there leads out of it."""
    folder = (checkout / _FOLDERS[0 if (checkout / "docs").is_dir() else 1]).resolve()
    return folder if folder.is_relative_to(checkout) else own_folder() / "wraps"
