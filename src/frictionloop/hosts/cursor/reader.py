"""Where Cursor keeps its transcripts, and how to know one."""

import re
from collections.abc import Iterator
from pathlib import Path

from frictionloop.hosts.cursor import home
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Conversation

_STARTS = (
    rb'role":\s*"(?:user|assistant)",\s*"message"',
    rb'message":\s*\{\s*"content":.*\},\s*"role":\s*"(?:user|assistant)"\s*\}',
    rb'type":\s*"turn_ended"',
    rb"user:\s(?s:.*)<user_query>",
)


def roots() -> list[Path]:
    return [Path(home(), "projects")]


def find(root: Path) -> Iterator[Path]:
    for path in root.glob("*/agent-transcripts/**/*.*"):
        # A conversation that was carried on in a newer version is there in both formats.
        newer = (path.with_suffix(".jsonl"), path.with_suffix("") / f"{path.stem}.jsonl")
        if path.suffix == ".jsonl" or (path.suffix == ".txt" and not any(map(Path.exists, newer))):
            yield path


def recognises(path: Path, head: bytes) -> bool:
    return any(re.match(rb"\W*" + start, head) for start in _STARTS)


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    from frictionloop.hosts.cursor import transcript

    return transcript.read(path, bookmark)
