"""Totals of what the store holds."""

from msgspec import Struct

from frictionloop.digest.streak import streak
from frictionloop.llm.usage import Usage, usage
from frictionloop.store import Store, events, history


class ProjectStatus(Struct):
    project: str
    conversations: int
    events: int
    pending: int


class Status(Struct):
    home: str
    conversations: dict[str, int]
    turns: int
    events: int
    counted: int
    pending: int
    confirmed: int
    rejected: int
    ignored: int
    accuracy: float | None  # the share of the events judged yes or no that were judged yes
    streak: int  # weeks in a row in which a digest was read
    model: Usage
    projects: list[ProjectStatus]


def status(store: Store, project: str | None) -> Status:
    where, values = ("1", ()) if project is None else ("project = ?", (project,))
    rows = store.rows(
        f"""SELECT project, count(*), sum({events.COUNTED} IS 1), sum({events.PENDING}), sum(verdict IS 'yes'),
            sum(verdict IS 'no'), sum(verdict IS 'ignore') FROM events WHERE {where} GROUP BY project""",
        *values,
    )
    total, counted, pending, confirmed, rejected, ignored = (sum(row[column] for row in rows) for column in range(1, 7))
    by_project = {name: (found, waiting) for name, found, _, waiting, *_ in rows}
    talks = dict(store.rows(f"SELECT project, count(*) FROM conversations WHERE {where} GROUP BY project", *values))
    projects = [
        ProjectStatus(name, talks.get(name, 0), *by_project.get(name, (0, 0))) for name in {**talks, **by_project}
    ]
    return Status(
        home=str(store.folder),
        conversations=history.conversations_by_host(store, project),
        turns=store.value(f"SELECT count(*) FROM turns WHERE {where}", *values),
        events=total,
        counted=counted,
        pending=pending,
        confirmed=confirmed,
        rejected=rejected,
        ignored=ignored,
        accuracy=round(confirmed / (confirmed + rejected), 3) if confirmed + rejected else None,
        streak=streak(store),
        model=usage(store),
        projects=sorted(projects, key=lambda each: (-each.conversations, each.project)),
    )
