"""The JSON-lines transcripts of releases before the database."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec.json import Decoder

from frictionloop.hosts.lines import decode, records
from frictionloop.hosts.openclaw.entries import ENTRY, Progress, Reading
from frictionloop.hosts.openclaw.people import Said, is_incognito, text_of
from frictionloop.hosts.payloads import text_at
from frictionloop.hosts.protocol import STEPS_PER_BATCH, Bookmark
from frictionloop.model import Conversation

_INDEX = Decoder(dict[str, Any])


def read(path: Path, bookmark: Bookmark, owners: Sequence[Any]) -> Iterator[Conversation]:
    header = next(records(path, Bookmark(), ENTRY), None)
    session = header.id if header and header.type == "session" else path.name.partition(".")[0]
    key = _key_of(session, path.with_name("sessions.json"))
    if is_incognito(key):
        return
    progress = msgspec.json.decode(bookmark.notes.get("progress", "{}"), type=Progress)
    reading = Reading(session, key, progress, owners, cache(lambda: _first_sender(path)))
    for entry in records(path, bookmark, ENTRY):
        reading.take(entry)
        if len(reading.steps) >= STEPS_PER_BATCH:
            bookmark.notes["progress"] = msgspec.json.encode(progress).decode()
            yield from reading.batch()
    bookmark.notes["progress"] = msgspec.json.encode(progress).decode()
    yield from reading.batch()


def _key_of(session: str, index: Path) -> str:
    """The key says what kind of session it is. One that has been reset is no longer in the index."""
    sessions = decode(index.read_bytes(), _INDEX) if index.is_file() else None
    return next((key for key, entry in (sessions or {}).items() if text_at(entry, "sessionId") == session), "")


def _first_sender(path: Path) -> str:
    messages = (entry.message for entry in records(path, Bookmark(), ENTRY) if entry.message)
    senders = (
        (each.marks and each.marks.sender_id) or Said(text_of(each.content)).sender
        for each in messages
        if each.role == "user"
    )
    return str(next(filter(None, senders), ""))
