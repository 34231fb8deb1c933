"""Saved wrap pages, and the record of when each project was wrapped."""

import os
import time
from datetime import datetime
from pathlib import Path

from frictionloop.phrasing import numbered
from frictionloop.projects import Place
from frictionloop.trail import journal
from frictionloop.trail.logs import WRAPS, Logs, Record, own_folder, text_of, time_of
from frictionloop.trail.repository import Change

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


def _folder(checkout: Path) -> Path:
    """In the checkout, unless a link there leads out of it."""
    folder = (checkout / _FOLDERS[0 if (checkout / "docs").is_dir() else 1]).resolve()
    return folder if folder.is_relative_to(checkout) else own_folder() / "wraps"
