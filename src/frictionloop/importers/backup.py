"""Our own data as one JSON document, and back. Files go in as text; `backup_tables` does the store."""

import time
from collections.abc import Generator
from pathlib import Path, PurePosixPath

import msgspec
import tomlkit
from msgspec import Struct

from frictionloop import __version__
from frictionloop.config import Config, load_config
from frictionloop.errors import FrictionError
from frictionloop.files import read_text, write_atomically
from frictionloop.importers import backup_tables
from frictionloop.importers.backup_tables import Row
from frictionloop.importers.loading import MALFORMED, Report
from frictionloop.phrasing import iso
from frictionloop.store import Store, exclusions
from frictionloop.store.exclusions import Exclusions
from frictionloop.trail import friction, logs, triggers

FORMAT = "frictionloop-export"
_CONFIG = "config.toml"
# The files in the data folder that nothing can rebuild. An export can write to no other place.
KEPT_FILES = (
    *logs.OWN_FILES,
    triggers.USER_MAPS,
    _CONFIG,
    "decisions.md",
    "decisions.jsonl",
    "wraps/*.md",
    "digest/*",
    "friction-evidence.json",
    "tone/*.profile",
    "tone/salt",
)


class File(Struct, omit_defaults=True):
    text: str | None = None
    base64: bytes = b""  # when it is not text


class Backup(Struct):
    format: str
    version: str
    schema: int
    exported: str
    tables: dict[str, list[Row]]
    files: dict[str, File]


def export(store: Store, project: str | None = None) -> Generator[bytes, None, None]:
    """A Backup as JSON, in pieces: everything but the model's API key. Of one project: its rows alone."""
    paths = [] if project else [path for pattern in KEPT_FILES for path in sorted(store.folder.glob(pattern))]
    files = {path.relative_to(store.folder).as_posix(): _packed(path) for path in paths if path.is_file()}
    whole = msgspec.json.encode(Backup(FORMAT, __version__, _schema(store), iso(time.time()), {}, files))
    start, _, end = whole.partition(b"{}")  # where the tables go, which may be too large to hold at once
    with store.as_it_is_now():
        yield start
        yield from backup_tables.dump(store, project)
        yield end + b"\n"


def restore(store: Store, content: bytes, *, forgotten_too: bool = False) -> Report:
    """Add an export to what is here. Nothing that is here is overwritten."""
    try:
        backup = msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=Backup)
    except ValueError as error:
        raise FrictionError(f"This is not a whole file from `fl export`, in UTF-8 ({error}).") from error
    if backup.format != FORMAT or backup.schema > _schema(store):
        raise FrictionError(f"This export is not one that frictionloop {__version__} can read. Upgrade, and try again.")
    if stray := [name for name in backup.files if not _is_kept(name)]:
        raise FrictionError(f"This export holds a file that `fl export` never writes: {stray[0]}")

    report = Report("frictionloop", files=1)
    # As they were before the import: the export's own exclusions have already had their effect on it.
    excluded = Exclusions([], frozenset()) if forgotten_too else exclusions.load(store)
    backup_tables.load(store, backup.tables, report, excluded)
    exclusions.publish(store)
    # Digests quote events, and `fl forget --all` deletes tone profiles and wraps too.
    stay_gone = ["digest"] if backup_tables.FORGOTTEN in report.skipped else []
    stay_gone += ["tone", "wraps"] if excluded.covers("", "", 0) else []
    for name, file in backup.files.items():
        data = file.base64 if file.text is None else file.text.encode()
        if name.partition("/")[0] in stay_gone:
            report.skip(backup_tables.FORGOTTEN)
        elif name == _CONFIG and not _are_settings(data):  # they would stop every command
            report.skip(f"{MALFORMED}, in {name}")
        elif name.endswith(".jsonl"):
            records, broken = logs.parse(data)
            wanted = friction.not_excluded(store, records, excluded)
            report.skip(MALFORMED, broken)
            report.skip(backup_tables.FORGOTTEN, len(records) - len(wanted))
            report.count("trail line", logs.merge(name, wanted), len(wanted))
        else:
            _restore_file(store.folder / name, data, report)
    if backup_tables.FORGOTTEN in report.skipped:
        report.notes.append("What was forgotten here stays forgotten. --include-forgotten brings it back.")
    return report


def _schema(store: Store) -> int:
    return int(store.value("PRAGMA user_version"))


def _packed(path: Path) -> File:
    if path.name == _CONFIG:
        load_config()  # names the fault in a file that cannot be parsed
        settings = tomlkit.parse(read_text(path))
        settings.get("llm", {}).pop("api_key", None)
        return File(tomlkit.dumps(settings.unwrap()))  # without comments, where old keys are left
    data = path.read_bytes()
    try:
        return File(data.decode("utf-8"))
    except UnicodeDecodeError:
        return File(base64=data)


def _are_settings(data: bytes) -> bool:
    try:
        msgspec.toml.decode(data, type=Config)
    except ValueError:
        return False
    return True


def _is_kept(name: str) -> bool:
    plain = ".." not in name.split("/") and not set(name) & set("\\:\0")
    return plain and any(PurePosixPath("/", name).match(f"/{each}") for each in KEPT_FILES) and name[0] != "/"


def _restore_file(path: Path, data: bytes, report: Report) -> None:
    if not path.exists():
        write_atomically(path, data, mode=0o600)
        report.count("file", 1, 1)
    elif path.read_bytes() == data or _packed(path).text == data.decode("utf-8", "replace"):
        report.count("file", 0, 1)
    else:
        report.skip(f"{path.name} is here already, and differs")
