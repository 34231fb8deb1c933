"""The connection, its migrations and its transactions."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from frictionloop.config import home
from frictionloop.errors import FrictionError
from frictionloop.kernel import locks
from frictionloop.kernel.hook_files import touch
from frictionloop.phrasing import storable
from frictionloop.store.gate import Cleared, Value, clear

FILE_NAME = "store.sqlite"
# Ids are hashes, so a scan writes all over their indexes. A reader is faster when it reuses a few pages of memory.
_WRITERS_CACHE_KILOBYTES = 32_000
_MIGRATIONS = Path(__file__).with_name("migrations")


class Store:
    """One process's connection. Every value written passes the redaction gate."""

    def __init__(self, folder: Path | None = None, timeout: float = 30, announces: bool = True) -> None:
        """A store that `announces` tells the hooks of each change, so that they rebuild their snapshot."""
        self._announces = announces
        self.folder = folder or home()
        self.path = self.folder / FILE_NAME
        self._timeout = timeout
        self._db = sqlite3.connect(self.path, timeout=timeout, isolation_level=None)
        try:
            self._db.execute("PRAGMA synchronous = NORMAL")
            self._db.execute("PRAGMA secure_delete = ON")
            self._migrate()
        except BaseException:
            self._db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def rows(self, query: str, *values: Value) -> list[Any]:
        return self._ask(query, values).fetchall()

    def pages(self, query: str, *values: Value) -> Iterator[list[Any]]:
        """The rows, a thousand at a time."""
        cursor = self._ask(query, values)
        while page := cursor.fetchmany(1000):
            yield page

    def column(self, query: str, *values: Value) -> list[Any]:
        return [row[0] for row in self._ask(query, values)]

    def value(self, query: str, *values: Value) -> Any:
        """The first column of the first row, or None."""
        row = self._ask(query, values).fetchone()
        return row[0] if row else None

    def write(self, statement: str, *values: Value) -> int:
        """Run a statement with its values redacted; returns the number of rows changed."""
        return self.write_many(statement, [values])

    def write_many(self, statement: str, rows: Cleared | Iterable[Sequence[Value]]) -> int:
        """The same for many rows. Scans clear theirs beforehand, on all cores."""
        cleared = rows if isinstance(rows, Cleared) else clear(rows)
        if not cleared.rows:
            return 0
        with self.transaction():
            return self._db.executemany(statement, cleared.rows).rowcount

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, with the write lock held throughout. An inner one joins the outer."""
        if self._db.in_transaction:
            yield
            return
        self._db.execute(f"PRAGMA cache_size = -{_WRITERS_CACHE_KILOBYTES}")
        self._db.execute("BEGIN IMMEDIATE")
        changes = self._db.total_changes
        with self._db:
            yield
        if self._announces and self._db.total_changes != changes:
            touch(str(self.folder / "changed"))

    @contextmanager
    def as_it_is_now(self) -> Iterator[None]:
        """Reads see one moment's state, and other processes can go on writing."""
        self._db.execute("BEGIN")
        with self._db:
            yield

    def meta(self, key: str) -> str | None:
        found: str | None = self.value("SELECT value FROM meta WHERE key = ?", key)
        return found

    def set_meta(self, key: str, value: str) -> None:
        self.write("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    def tables_with(self, column: str) -> list[str]:
        """Every table that has such a column, so that no feature's data is overlooked."""
        query = """SELECT tables.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
                   WHERE tables.type = 'table' AND columns.name = ?"""
        return self.column(query, column)

    def purge_log(self) -> None:
        """Deleted rows are overwritten in the database, but linger in its write-ahead log until this."""
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _ask(self, query: str, values: Sequence[Value]) -> sqlite3.Cursor:
        return self._db.execute(query, [storable(value) if isinstance(value, str) else value for value in values])

    def _migrate(self) -> None:
        steps = sorted(_MIGRATIONS.glob("*.sql"))
        if self._version(len(steps)) == len(steps):
            return
        # SQLite does not wait for its lock when it changes journal mode, so first users take turns here.
        lock = locks.acquire_file(str(self.folder / "migration.lock"), self._timeout)
        if lock is None:
            raise FrictionError(f"Another frictionloop is still upgrading {self.path}. Try again when it has ended.")
        try:
            self._db.execute("PRAGMA journal_mode = WAL")
            script = "\n".join(step.read_text(encoding="utf-8") for step in steps[self._version(len(steps)) :])
            self._db.executescript(f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {len(steps)};\nCOMMIT;")
        finally:
            locks.release(lock)

    def _version(self, newest: int) -> int:
        version: int = self.value("PRAGMA user_version")
        if version > newest:
            raise FrictionError(f"{self.path} was written by a newer frictionloop. Upgrade to open it.")
        return version
