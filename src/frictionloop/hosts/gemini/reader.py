"""Where Gemini CLI keeps its chats, and how to know one."""

from collections.abc import Iterator
from pathlib import Path

from frictionloop.hosts.gemini import home
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Conversation

_HEADER_KEYS = (b'"sessionId"', b'"projectHash"', b'"startTime"', b'"lastUpdated"', b'"messages"')


def roots() -> list[Path]:
    return [Path(home(), "tmp")]


def find(root: Path) -> Iterator[Path]:
    return (path for path in root.glob("*/chats/**/*.json*") if path.suffix in (".json", ".jsonl"))


def recognises(path: Path, head: bytes) -> bool:
    start = head[:500].lstrip(b"\xef\xbb\xbf \r\n")
    return start.startswith(b"{") and sum(key in start for key in _HEADER_KEYS) >= 2


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    from frictionloop.hosts.gemini import chat

    return chat.read(path, bookmark)
