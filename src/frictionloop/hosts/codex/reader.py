"""Where Codex keeps its rollouts, and how to know one."""

import re
from collections.abc import Iterator
from pathlib import Path

from frictionloop.hosts.codex import home
from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import Conversation

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_HEADER = rb'"type":\s*"session_meta"'
_BARE_HEADER = rb'(?=.*"id":)(?=.*"timestamp":)(?=.*"(?:instructions|git)":)(?!.*"type":)'


def roots() -> list[Path]:
    return [Path(home(), "sessions"), Path(home(), "archived_sessions")]


def find(root: Path) -> Iterator[Path]:
    return (path for path in root.rglob("rollout-*") if path.name.endswith((".jsonl", ".jsonl.zst")))


def recognises(path: Path, head: bytes) -> bool:
    if head.startswith(_ZSTD_MAGIC):
        import zstandard

        try:
            with zstandard.open(path) as file:
                head = file.read(len(head) + 4096)
        except zstandard.ZstdError:
            return False
    first_line = head.partition(b"\n")[0]
    return bool(re.search(_HEADER, first_line) or re.match(_BARE_HEADER, first_line))


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    from frictionloop.hosts.codex import rollout

    with path.open("rb") as file:
        compressed = file.read(len(_ZSTD_MAGIC)) == _ZSTD_MAGIC
    return rollout.read_compressed(path, bookmark) if compressed else rollout.read(path, bookmark)
