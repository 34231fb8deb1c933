"""Every table of the store, out and in. It goes by the schema, so a new table needs no code here."""

import sqlite3
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import convert, json

from frictionloop.errors import FrictionError
from frictionloop.importers.loading import Report
from frictionloop.model import LATEST_TIME, Event
from frictionloop.store import Store, events
from frictionloop.store.exclusions import Exclusions
from frictionloop.store.forgetting import delete_event

Row = dict[str, Any]  # bytes are base64 in JSON

FORGOTTEN = "forgotten or opted out here"
_BINDING = ("exclusions", "forgotten_events")
_SCAN_MEMORY = ("sources", "source_projects")  # it may hold forgotten words, and a scan rebuilds it
_TIMES = ("time", "started", "made", "first")
_SHOWN_TIMES = (*_TIMES, "ended", "last", "adopted", "retired")
_TYPES: dict[str, type | tuple[type, ...]] = {"TEXT": str, "INTEGER": int, "REAL": (int, float), "BLOB": bytes}
_NOUNS = {"events": "event", "rules": "rule", "conversations": "conversation"}


class _Column(NamedTuple):
    name: str
    type: str
    key: int  # its place in the primary key, or 0


def dump(store: Store, project: str | None) -> Iterator[bytes]:
    """A JSON object of tables, in pieces, with a row to a line."""
    where, values = ("project = ?", [project]) if project else ("1", [])
    before_table = b"{"
    for table, columns in _schema(store).items():
        names = [column.name for column in columns]
        if project is None or "project" in names:
            yield b"%s\n%s: [" % (before_table, json.encode(table))
            before_table, before_rows = b",", b"\n"
            for page in store.pages(f'SELECT * FROM "{table}" WHERE {where}', *values):
                yield before_rows + b",\n".join(json.encode(dict(zip(names, row, strict=True))) for row in page)
                before_rows = b",\n"
            yield b"]"
    yield b"}"


def load(store: Store, tables: dict[str, list[Row]], report: Report, excluded: Exclusions) -> None:
    """All of the rows or none. A row that is here already only gains what it lacks, such as a verdict."""
    schema = _schema(store)
    if unknown := tables.keys() - schema.keys():
        raise FrictionError(f"This export holds a table that frictionloop does not have: {min(unknown)}")
    has_forgotten = bool(excluded.events or excluded.spans)
    if has_forgotten:
        tables = {table: rows for table, rows in tables.items() if table not in _SCAN_MEMORY}
    with store.transaction():
        had_events = store.value("SELECT 1 FROM events LIMIT 1")
        for table, rows in sorted(tables.items(), key=lambda item: item[0] not in _NOUNS):
            try:
                if table == "events":
                    convert(rows, list[Event])
                wanted = [row for row in rows if table in _BINDING or not _is_excluded(row, excluded)]
                new = _insert(store, table, schema[table], wanted)
            except (AttributeError, KeyError, TypeError, ValueError, OverflowError, sqlite3.IntegrityError) as error:
                raise FrictionError(f"Nothing was imported: the export's {table} are damaged ({error!r}).") from error
            report.count(_NOUNS.get(table, "other row"), new, len(wanted))
            report.skip(FORGOTTEN, len(rows) - len(wanted))
        if had_events or has_forgotten:
            events.mark_stale(store, store.column("SELECT project FROM events UNION SELECT project FROM themes"))
    # A scan on this machine may have found again what was forgotten on that one.
    for row in tables.get("forgotten_events", []):
        for event in events.select(store, "id = ?", row["id"]):
            delete_event(store, event.id, event.project)


def _is_excluded(row: Row, excluded: Exclusions) -> bool:
    if row.get("event_id", row.get("id")) in excluded.events:
        return True
    # A row with no time of its own is as old as can be: it goes with a forgotten project, but not with an opt-out.
    time = next((row[name] for name in _TIMES if row.get(name)), 0)
    return "project" in row and excluded.covers(row["project"], row.get("session", ""), time)


def _schema(store: Store) -> dict[str, list[_Column]]:
    tables = store.column("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")
    query = "SELECT name, type, pk FROM pragma_table_info(?)"
    return {table: [_Column(*row) for row in store.rows(query, table)] for table in tables}


def _insert(store: Store, table: str, columns: list[_Column], given: list[Row]) -> int:
    """Returns the number of new rows."""
    count = f'SELECT count(*) FROM "{table}"'
    before = store.value(count)
    keys = [column for column in columns if column.key]
    if before and [key.type for key in keys] == ["INTEGER"]:  # a running number means nothing in another store
        columns, keys = [column for column in columns if not column.key], []
    names = ", ".join(f'"{column.name}"' for column in columns)
    rows = [tuple(_value(row[column.name], column) for column in columns) for row in given]
    if not keys:
        rows = list((Counter(rows) - Counter(store.rows(f'SELECT {names} FROM "{table}"'))).elements())
    gaps = ", ".join(f'"{c.name}" = coalesce("{c.name}", excluded."{c.name}")' for c in columns if not c.key)
    conflict = f"DO UPDATE SET {gaps}" if gaps else "DO NOTHING"
    marks = ", ".join("?" * len(columns))
    store.write_many(f'INSERT INTO "{table}" ({names}) VALUES ({marks}) ON CONFLICT {conflict}', rows)
    return int(store.value(count) - before)


def _value(value: Any, column: _Column) -> Any:
    if isinstance(value, str) and column.type == "BLOB":
        return b64decode(value, validate=True)
    if value is not None and not isinstance(value, _TYPES[column.type]):
        raise ValueError(f"{column.name} is not of the type {column.type}")
    if isinstance(value, int | float) and column.name in _SHOWN_TIMES and not 0 <= value < LATEST_TIME:
        raise ValueError(f"{column.name} is not a possible time")
    return value
