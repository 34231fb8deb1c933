"""Where Gemini CLI keeps its chats, and how to know one."""

import re
from collections.abc import Iterator
from pathlib import Path

from frictionloop.hosts.gemini import home
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Conversation

_HEADER = rb'(?s)\W*(?=.{0,500}sessionId")(?=.{0,500}"(?:projectHash|startTime)")'


def roots() -> list[Path]:
    return [Path(home(), "tmp")]


def find(root: Path) -> Iterator[Path]:
    return (path for path in root.glob("*/chats/**/*.json*") if path.suffix in (".json", ".jsonl"))


def recognises(path: Path, head: bytes) -> bool:
    return re.match(_HEADER, head) is not None


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    from frictionloop.hosts.gemini import chat

    return chat.read(path, bookmark)
