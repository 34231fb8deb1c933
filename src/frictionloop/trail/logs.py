"""Reading the trail's files: ours, vibe-wrap's, and those of other plugins that keep the same layout."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.json import Decoder

from frictionloop import __version__
from frictionloop.hosts.lines import decode, seconds
from frictionloop.kernel.system import data_home
from frictionloop.trail import journal

Record = dict[str, Any]

OWN_NAME = "frictionloop"
FRICTION = "friction.jsonl"
CALIBRATION = "friction.calibration.jsonl"
WINS = "wins.jsonl"
WRAPS = "wraps.jsonl"
PROPOSALS = "proposed-changes.md"
RUNS = "sessions/*.jsonl"
BREADCRUMBS = "breadcrumbs/*.jsonl"
OWN_FILES = (FRICTION, CALIBRATION, WRAPS, RUNS, BREADCRUMBS)

_DECODER = Decoder(Record)


def own_folder() -> Path:
    return Path(data_home())


def vibe_wrap_folder() -> Path:
    return Path.home() / ".claude" / "plugins" / "data" / "vibe-wrap"


def audit_fields(tool: str = OWN_NAME, version: str = "") -> Record:
    """What every friction and run record carries."""
    return {
        "schema_version": journal.SCHEMA_VERSION,
        "timestamp": journal.stamp(),
        "plugin": tool,
        "plugin_version": version or (__version__ if tool == OWN_NAME else "unknown"),
    }


def text_of(record: Record, key: str) -> str:
    value = record.get(key)
    return value if isinstance(value, str) else ""


def time_of(record: Record) -> float:
    return seconds(text_of(record, "timestamp") or text_of(record, "ts"))


def parse(content: bytes) -> tuple[list[Record], int]:
    """The records of a JSON-lines file, and the number of its broken lines."""
    decoded = [decode(line, _DECODER) for line in content.splitlines() if line.strip(b" \t\xef\xbb\xbf")]
    records = [record for record in decoded if record is not None]
    return records, len(decoded) - len(records)


def missing(records: list[Record], present: list[Record]) -> list[Record]:
    """The records that are not yet among those present. Two equal lines are two records."""
    if not records or not present:
        return records
    left = Counter(map(_fingerprint, present))
    absent = []
    for record in records:
        fingerprint = _fingerprint(record)
        left[fingerprint] -= 1
        if left[fingerprint] < 0:
            absent.append(record)
    return absent


def merge(name: str, records: list[Record]) -> int:
    """Add to one of our files the records that it lacks; returns how many."""
    with journal.Locked(name) as file:
        new = missing(records, parse(file.read())[0])
        for record in new:
            file.append(record)
    return len(new)


def remove(pattern: str, unwanted: Callable[[Record], bool]) -> None:
    """Take records out of our files."""
    for path in own_folder().glob(pattern):
        with journal.Locked(path.relative_to(own_folder()).as_posix()) as file:
            lines = file.read().splitlines(keepends=True)
            kept = [line for line in lines if not any(map(unwanted, parse(line)[0]))]
            if kept != lines:
                file.replace(b"".join(kept))


class Logs:
    """Reads records, and remembers which files had broken lines."""

    def __init__(self) -> None:
        self.broken: dict[Path, int] = {}

    def warnings(self) -> list[str]:
        return [f"Skipped {count} broken line(s) in {path}" for path, count in self.broken.items()]

    def file(self, path: Path) -> list[Record]:
        records, broken = parse(path.read_bytes())
        if broken:
            self.broken[path] = broken
        return records

    def folder(self, folder: Path, pattern: str, since: float = 0) -> list[Record]:
        paths = [path for path in sorted(folder.glob(pattern)) if path.is_file() and path.stat().st_mtime >= since]
        return [record for path in paths for record in self.file(path) if not since or time_of(record) >= since]

    def ours(self, pattern: str, since: float = 0) -> list[Record]:
        """Our records and vibe-wrap's, oldest first. One that has been imported counts once."""
        own = self.folder(own_folder(), pattern, since)
        return sorted(own + missing(self.folder(vibe_wrap_folder(), pattern, since), own), key=time_of)

    def every_tool(self, pattern: str, since: float = 0) -> list[Record]:
        """Those, and what other plugins wrote in folders of their own."""
        records = self.ours(pattern, since)
        for folder in sorted(vibe_wrap_folder().parent.glob("*/")):
            if folder != vibe_wrap_folder():
                records += [{"plugin": folder.name, **record} for record in self.folder(folder, pattern, since)]
        return sorted(records, key=time_of)


def _fingerprint(record: Record) -> str:
    return repr(sorted(journal.redacted(record).items()))
