"""The folder that a Cursor conversation took place in. Its transcript lies under a slug that cannot be reversed."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.json import Decoder

from frictionloop.hosts.lines import decode
from frictionloop.hosts.payloads import text_at

_ANY = Decoder(Any)


def slug(folder: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", folder).strip("-").lower()


def workspace(transcript: Path, named: list[str]) -> str:
    """A folder that has the transcript's slug: one that the conversation named, else one on this disk."""
    kept_in = next((parent.parent for parent in transcript.parents if parent.name == "agent-transcripts"), None)
    if kept_in is None:
        return named[0] if named else ""
    marker = kept_in / ".workspace-trusted"
    if marker.is_file() and (trusted := text_at(decode(marker.read_bytes(), _ANY), "workspacePath")):
        return trusted
    wanted = slug(kept_in.name)
    top = f"{wanted[:1].upper()}:\\" if os.name == "nt" else "/"
    # A folder named only in other scripts has its parent's slug, so the deepest fit is taken.
    fitting = (folder for folder in named if slug(folder) == wanted)
    return next(fitting, "") or next(_on_disk(top, wanted), named[0] if named else kept_in.name)


def _on_disk(folder: str, wanted: str) -> Iterator[str]:
    if slug(folder) == wanted:
        yield folder
        return
    with suppress(OSError):
        for entry in sorted(os.listdir(folder)):
            child = os.path.join(folder, entry)
            if slug(entry) and f"{wanted}-".startswith(f"{slug(child)}-") and os.path.isdir(child):
                yield from _on_disk(child, wanted)
