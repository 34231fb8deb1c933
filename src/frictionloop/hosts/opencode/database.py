"""OpenCode's sessions, their messages and each message's parts. The database's other tables hold credentials."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.json import Decoder

from frictionloop.hosts import databases
from frictionloop.hosts.lines import decode
from frictionloop.hosts.opencode.messages import Message, Part, Reading
from frictionloop.hosts.protocol import STEPS_PER_BATCH, Bookmark
from frictionloop.hosts.steps import in_batches
from frictionloop.model import Conversation

TABLES = frozenset(("session", "message", "part"))
_MESSAGE, _PART, _ANY = Decoder(Message), Decoder(Part), Decoder(Any)
# `opencode run` forbids questions, since nobody is there. It also answers no to every request for permission.
_UNATTENDED = {"permission": "question", "pattern": "*", "action": "deny"}


class _Session(NamedTuple):
    id: str
    parent: str | None
    folder: str
    permission: bytes | None
    created: int
    last_message: int | None


def has_conversations(path: Path) -> bool:
    query = "SELECT directory, message.data, part.data FROM session, message, part LIMIT 0"
    return databases.answers(path, TABLES, query)


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    # Queries keep to times below 1e15 ms. That leaves out text too, which SQLite sorts after every number.
    with databases.opened(path, TABLES) as database:
        rows = database.execute(
            """SELECT id, parent_id, directory, CAST(permission AS BLOB), CAST(time_created AS INTEGER),
                      (SELECT max(time_created) FROM message WHERE session_id = session.id AND time_created < 1e15)
               FROM session ORDER BY time_created"""
        )
        for session in map(_Session._make, rows.fetchall()):
            yield from _conversations(database, session, bookmark)


def _conversations(database: sqlite3.Connection, session: _Session, bookmark: Bookmark) -> Iterator[Conversation]:
    # A fork starts with copies of its parent's messages, which keep their times and so are older than it is.
    since = int(bookmark.notes.get(session.id, session.created))
    if session.last_message is None or session.last_message < since:
        return
    permissions = decode(session.permission or b"[]", _ANY)
    reading = Reading(bool(session.parent), isinstance(permissions, list) and _UNATTENDED in permissions)
    rows = database.execute(
        """SELECT id, CAST(time_created AS INTEGER), CAST(data AS BLOB) FROM message
           WHERE session_id = ? AND time_created BETWEEN ? AND 1e15 ORDER BY time_created, id""",
        (session.id, since),
    ).fetchall()
    messages = [(id, created, decode(data, _MESSAGE)) for id, created, data in rows]
    # An answer that never finished is passed over once a later one has begun. A prompt typed ahead proves nothing.
    last_answer = max((created for _, created, each in messages if each and each.role != "user"), default=0)
    for id, created, message in messages:
        parts = _parts(database, id, bookmark)
        if message and not message.is_whole(parts) and created >= last_answer:
            break
        if message:
            reading.take(id, created / 1000, message, parts)
        else:
            bookmark.bad_lines += 1
        # The person's own command is an answer to a notice, so the two are read together.
        if not reading.awaits_persons_command:
            bookmark.notes[session.id] = str(created + 1)
            bookmark.offset += 1
        if len(reading.steps) >= STEPS_PER_BATCH // 2:
            yield from _batches(session, reading)
    yield from _batches(session, reading)


def _parts(database: sqlite3.Connection, message: str, bookmark: Bookmark) -> dict[str, Part]:
    rows = database.execute("SELECT id, CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id", (message,))
    parts = {id: decode(data, _PART) for id, data in rows}
    bookmark.bad_lines += sum(part is None for part in parts.values())
    return {id: part for id, part in parts.items() if part}


def _batches(session: _Session, reading: Reading) -> Iterator[Conversation]:
    steps, reading.steps = reading.steps, []
    name = session.parent or session.id
    return in_batches(Conversation("opencode", name, session.folder, steps, "", reading.model, reading.subagent))
