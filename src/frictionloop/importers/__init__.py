"""Moving in from other tools. Each has a module that finds and reads its files; none of them changes a source."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from frictionloop.importers import claude_reflect, friction_guard, frictionlog, gwenneg, vibe_wrap
from frictionloop.importers.loading import Report
from frictionloop.projects import locate
from frictionloop.scan import scan
from frictionloop.store import Store


class Importer(Protocol):
    def sources(self, checkouts: list[Path]) -> list[Path]:
        """The tool's files on this machine, in its usual places and in these checkouts."""

    def take(self, store: Store, source: Path, report: Report) -> None:
        """Import one of them. Doing it again adds nothing."""


TOOLS: dict[str, Importer] = {
    "frictionlog": frictionlog,
    "gwenneg": gwenneg,
    "vibe-wrap": vibe_wrap,
    "friction-guard": friction_guard,
    "claude-reflect": claude_reflect,
}


def found(store: Store, folders: Sequence[Path] = ()) -> list[str]:
    """The tools that have left data here."""
    checkouts = _checkouts(store, folders)
    return [name for name, importer in TOOLS.items() if importer.sources(checkouts)]


def take(store: Store, name: str, folders: Sequence[Path] = ()) -> Report:
    """Import all of one tool's data. A file that cannot be read is reported, and costs none of the others."""
    report = Report(name)
    for source in TOOLS[name].sources(_checkouts(store, folders)):
        report.files += 1
        with report.reading(source):
            TOOLS[name].take(store, source, report)
    return report


def take_found(store: Store, tool: str | None, folders: Sequence[Path] = (), owner: str | None = None) -> list[Report]:
    """Import every tool that has left data, or just that one. `owner` is the person's own id in friction-guard."""
    scan(store)  # what a transcript gives is not counted again, and history shows which checkouts to look in
    reports = [take(store, name, folders) for name in found(store, folders) if tool in (None, name)]
    for report in reports:
        if owner and report.tool == friction_guard.NAME:
            friction_guard.take_words(store, owner, report)
            report.notes.clear()
    return reports


def _checkouts(store: Store, folders: Sequence[Path]) -> list[Path]:
    """The working folder, those given, and every checkout that history has shown."""
    nearby = [Path.cwd(), *folders]
    known = store.column("SELECT checkout FROM conversations UNION SELECT project FROM conversations")
    paths = [*nearby, *(Path(each) for folder in nearby for each in locate(folder)), *map(Path, known)]
    return list(dict.fromkeys(path.resolve() for path in paths))
