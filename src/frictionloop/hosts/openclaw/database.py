"""The transcripts in an agent's database. Its other tables hold credentials, so the connection cannot read them."""

import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
import zstandard

from frictionloop.hosts import databases
from frictionloop.hosts.lines import LINE_LIMIT, decode
from frictionloop.hosts.openclaw.entries import ENTRY, Progress, Reading
from frictionloop.hosts.openclaw.people import is_incognito
from frictionloop.hosts.protocol import STEPS_PER_BATCH, Bookmark
from frictionloop.model import Conversation

TABLES = frozenset(("session_windows", "transcript_events", "session_transcript_active_events"))


def has_transcripts(path: Path) -> bool:
    query = "SELECT session_key, event_json FROM session_windows, transcript_events LIMIT 0"
    return databases.answers(path, TABLES, query)


def read(path: Path, bookmark: Bookmark, owners: Sequence[Any]) -> Iterator[Conversation]:
    with databases.opened(path, TABLES) as database:
        sessions = database.execute(
            """SELECT session_id, coalesce(session_key, ''),
                      (SELECT max(seq) FROM transcript_events
                       WHERE session_id = session_windows.session_id AND typeof(seq) = 'integer')
               FROM session_windows ORDER BY created_at"""
        ).fetchall()
        for session, key, last in sessions:
            progress = msgspec.json.decode(bookmark.notes.get(session, "{}"), type=Progress)
            if last is None or last == progress.seq or is_incognito(key):
                continue
            # A transcript that has become shorter was rewritten. Steps keep their ids, so none counts twice.
            reading = Reading(session, key, progress if last > progress.seq else Progress(), owners, str)
            for batch in _batches(database, session, reading, bookmark):
                bookmark.notes[session] = msgspec.json.encode(reading.progress).decode()
                yield from batch


def _batches(
    database: sqlite3.Connection, session: str, reading: Reading, bookmark: Bookmark
) -> Iterator[list[Conversation]]:
    place = (session, reading.progress.seq)
    query = "SELECT event_seq FROM session_transcript_active_events WHERE session_id = ? AND event_seq > ?"
    branch = {seq for (seq,) in database.execute(query, place) if isinstance(seq, int)}
    branch_end = max(branch, default=-1)  # The branch is an index, which can lag behind the transcript.
    rows = database.execute(
        """SELECT seq, CAST(event_json AS BLOB), event_zstd FROM transcript_events
           WHERE session_id = ? AND seq > ? AND typeof(seq) = 'integer' ORDER BY seq""",
        place,
    )
    for seq, plain, packed in rows:
        data = plain or _unpacked(packed or b"")
        entry = decode(data, ENTRY) if len(data) < LINE_LIMIT else None
        if len(reading.steps) >= STEPS_PER_BATCH or (entry and entry.type == "reset"):
            yield reading.batch()
        reading.progress.seq = seq
        bookmark.offset += 1
        if entry:
            reading.take(entry, on_branch=seq in branch or seq > branch_end)
        elif len(data) >= LINE_LIMIT:
            bookmark.long_lines += 1
        else:
            bookmark.bad_lines += 1
    yield reading.batch()


def _unpacked(packed: bytes) -> bytes:
    """At most LINE_LIMIT bytes of a compressed row; none of a damaged one."""
    data = b""
    try:
        with zstandard.ZstdDecompressor().stream_reader(packed) as stream:
            while len(data) < LINE_LIMIT and (piece := stream.read(max(len(data), 1 << 16))):
                data += piece
    except zstandard.ZstdError:
        return b""
    return data
