"""The rules that this person has approved or met."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from frictionloop.model import Check, Rule
from frictionloop.store.database import Store

_PLAIN = ("project", "id", "text", "document", "mode", "origin", "adopted", "retired", "retired_because", "signature")
_COLUMNS = ", ".join([*_PLAIN, "personal", '"check"', "unmerged_in"])


class Record(Struct):
    rule: Rule  # as approved, whatever its document says now
    unmerged_in: str | None = None


def select(store: Store, *projects: str) -> list[Record]:
    """The records of those projects, or of all; oldest first."""
    where = f"WHERE project IN ({', '.join('?' * len(projects))})" if projects else ""
    return [
        Record(Rule(**dict(zip(_PLAIN, plain, strict=True)), personal=bool(personal), check=_check(check)), unmerged)
        for *plain, personal, check, unmerged in store.rows(
            f"SELECT {_COLUMNS} FROM rules {where} ORDER BY adopted, id", *projects
        )
    ]


def exists(store: Store, project: str, rule_id: str) -> bool:
    return bool(store.value("SELECT 1 FROM rules WHERE project = ? AND id = ?", project, rule_id))


def save(store: Store, records: Iterable[Record]) -> None:
    rows = [
        (
            *(getattr(record.rule, name) for name in _PLAIN),
            record.rule.personal,
            msgspec.json.encode(record.rule.check).decode(),
            record.unmerged_in,
        )
        for record in records
    ]
    if rows:
        store.write_many(f"INSERT OR REPLACE INTO rules ({_COLUMNS}) VALUES ({', '.join('?' * len(rows[0]))})", rows)


def delete(store: Store, rules: Iterable[Rule]) -> None:
    if keys := [(rule.project, rule.id) for rule in rules]:
        store.write_many("DELETE FROM rules WHERE project = ? AND id = ?", keys)


def projects(store: Store) -> list[str]:
    return store.column("SELECT DISTINCT project FROM rules WHERE project != ''")


def change_marker(store: Store) -> Path:
    """A file that is replaced whenever a command changes a rule, for those who cannot afford to open the store."""
    return store.folder / "rules.changed"


def _check(stored: str) -> Check | None:
    try:
        return msgspec.json.decode(stored, type=Check | None)
    except msgspec.DecodeError:
        # Redaction cut into a pulled rule's check. Its rule file, which is what gets enforced, is whole.
        return None
