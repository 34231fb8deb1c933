"""Turns, and those with friction, for each day. Days are whole days since 1970, in UTC."""

from typing import NamedTuple

from frictionloop.store import events
from frictionloop.store.database import Store

_DAY = "CAST(time / 86400 AS INTEGER)"  # as in the indexes


class DayCount(NamedTuple):
    day: int
    project: str
    host: str
    model: str
    turns: int
    friction: int  # turns with a counted event


def day_counts(store: Store, project: str | None, first_day: int) -> list[DayCount]:
    query = f"""
        WITH typed AS (
                 SELECT {_DAY} AS day, session, host, project, count(*) AS turns, 0 AS friction
                 FROM turns INDEXED BY turns_by_day WHERE {_DAY} >= ?1 AND (?2 ISNULL OR project = ?2)
                 GROUP BY {_DAY}, session, host, project
                 UNION ALL
                 SELECT {_DAY}, session, host, project, 0, count(*) FROM events
                 WHERE {_DAY} >= ?1 AND (?2 ISNULL OR project = ?2) AND source = 'person' AND {events.COUNTED}
                   AND EXISTS (SELECT 1 FROM turns WHERE id = events.id)
                 GROUP BY {_DAY}, session, host, project)
        SELECT day, typed.project, host, coalesce(model, ''), sum(turns), sum(friction)
        FROM typed LEFT JOIN conversations USING (session, host) GROUP BY 1, 2, 3, 4"""
    return [DayCount(*row) for row in store.rows(query, first_day, project)]


def conversations_since(store: Store, project: str | None, since: float) -> int:
    query = "SELECT count(*) FROM conversations WHERE ended >= ?1 AND (?2 ISNULL OR project = ?2)"
    return int(store.value(query, since, project))
