"""Reading a host's SQLite database, which may be in use, and whose other tables may hold credentials."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from frictionloop.errors import FrictionError


@contextmanager
def opened(path: Path, tables: Collection[str]) -> Iterator[sqlite3.Connection]:
    """A connection that can read those tables, and do nothing else."""

    def authorize(action: int, table: str | None, *_: str | None) -> int:
        is_query = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION)
        allowed = is_query or (action == sqlite3.SQLITE_READ and table in tables)
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            database.set_authorizer(authorize)
            yield database
    except sqlite3.Error as error:
        raise FrictionError(f"{path} could not be read ({error}).") from error


def answers(path: Path, tables: Collection[str], query: str) -> bool:
    """Whether the file is a database that has what the query names."""
    try:
        with opened(path, tables) as database:
            database.execute(query)
    except FrictionError:
        return False
    return True
