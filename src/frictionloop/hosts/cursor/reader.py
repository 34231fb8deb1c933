"""Where Cursor keeps its transcripts, and how to know one."""

import re
from collections.abc import Iterator
from pathlib import Path

from frictionloop.hosts.cursor import home
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Conversation

_START = rb'\W*(?:role":\s*"(?:user|assistant)",\s*"message"|type":\s*"turn_ended"|user:\s(?s:.*)<user_query>)'


def roots() -> list[Path]:
    return [Path(home(), "projects")]


def find(root: Path) -> Iterator[Path]:
    for path in root.glob("*/agent-transcripts/**/*.*"):
        # A conversation that was carried on in a newer version is there in both formats.
        newer = (path.with_suffix(".jsonl"), path.with_suffix("") / f"{path.stem}.jsonl")
        if path.suffix == ".jsonl" or (path.suffix == ".txt" and not any(map(Path.exists, newer))):
            yield path


def recognises(path: Path, head: bytes) -> bool:
    return re.match(_START, head) is not None


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    from frictionloop.hosts.cursor import transcript

    return transcript.read(path, bookmark)
