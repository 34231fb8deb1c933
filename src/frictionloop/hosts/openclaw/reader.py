"""Where OpenClaw keeps its history: a database for each agent or, in older releases, a file for each session."""

from collections.abc import Iterator
from pathlib import Path

from frictionloop.hosts.openclaw.places import state_folder
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Conversation

_SQLITE = b"SQLite format 3\0"


def roots() -> list[Path]:
    return [Path(state_folder(), "agents")]


def find(root: Path) -> Iterator[Path]:
    yield from root.glob("*/agent/openclaw-agent.sqlite")
    for path in root.glob("*/sessions/*.jsonl*"):
        if ".trajectory" not in path.name and (path.suffix == ".jsonl" or ".jsonl.reset." in path.name):
            yield path


def recognises(path: Path, head: bytes) -> bool:
    if head.startswith(_SQLITE):
        from frictionloop.hosts.openclaw import database

        return database.has_transcripts(path)
    first = head.partition(b"\n")[0].replace(b" ", b"")
    return b'"type":"session"' in first and b'"cwd":' in first and b'"payload":' not in first


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    from frictionloop.hosts.openclaw import config, database, transcript

    source = database if path.suffix in (".sqlite", ".db") else transcript
    found: Iterator[Conversation] = source.read(path, bookmark, config.owners())
    return found
