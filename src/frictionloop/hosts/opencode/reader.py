"""Where OpenCode keeps its one database of conversations, and how to know it."""

from collections.abc import Iterator
from pathlib import Path

from frictionloop.hosts.folders import agent_home
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Conversation


def roots() -> list[Path]:
    return [Path(agent_home("XDG_DATA_HOME", ".local/share"), "opencode")]


def find(root: Path) -> Iterator[Path]:
    return root.glob("opencode*.db")


def recognises(path: Path, head: bytes) -> bool:
    if not head.startswith(b"SQLite format 3\0"):
        return False
    from frictionloop.hosts.opencode import database

    return database.has_conversations(path)


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    from frictionloop.hosts.opencode import database

    return database.read(path, bookmark)
