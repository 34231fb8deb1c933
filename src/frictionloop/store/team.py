"""What was pulled from teammates, and this person's own membership."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import astuple

from frictionloop.model import stable_id
from frictionloop.store.database import Store

MOST = 100_000
Count = Annotated[int, Meta(ge=0, le=MOST)]
RuleId = Annotated[str, Meta(pattern=r"\A[\w-]{1,64}\Z")]


class Pull(NamedTuple):
    remote: str
    time: float
    members: int  # teammates, without this person


class Met(NamedTuple):
    """A stumble as teammates have met it."""

    cause: str
    signature: str
    people: int
    conversations: int
    last: float


class Proposal(Struct, omit_defaults=True):
    """A rule that a member has approved."""

    id: RuleId
    text: str
    cause: str = ""  # these two name the stumble that it answers
    signature: str = ""
    merged: bool = False


class Outcome(Struct, omit_defaults=True, gc=False):
    """What became of a rule in one member's conversations."""

    rule: RuleId
    blocked: Count = 0
    warned: Count = 0
    overridden: Count = 0
    said_again: Count = 0
    broken_before: Count = 0
    chances_before: Count = 0
    set_aside: Count = 0
    broken_after: Count = 0
    chances_after: Count = 0

    def __post_init__(self) -> None:
        if self.broken_before > self.chances_before or self.broken_after > self.chances_after:
            raise ValueError("a rule was broken more often than it could be")


def replace(
    store: Store,
    project: str,
    pull: Pull,
    stumbles: Sequence[Met],
    proposed: Sequence[Proposal],
    measured: Sequence[Outcome],
) -> None:
    tables = {
        "team_pulls": [tuple(pull)],
        "team_stumbles": [tuple(each) for each in stumbles],
        "team_proposals": [astuple(each) for each in proposed],
        "team_outcomes": [(number, *astuple(each)) for number, each in enumerate(measured)],
    }
    with store.transaction():
        for table, rows in tables.items():
            store.write(f"DELETE FROM {table} WHERE project = ?", project)
            if rows:
                statement = f"INSERT OR IGNORE INTO {table} VALUES (?{', ?' * len(rows[0])})"
                store.write_many(statement, [(project, *row) for row in rows])


def last_pull(store: Store, project: str) -> Pull | None:
    rows = store.rows("SELECT remote, time, members FROM team_pulls WHERE project = ?", project)
    return Pull(*rows[0]) if rows else None


def projects(store: Store) -> list[str]:
    return store.column("SELECT project FROM team_pulls WHERE members")


def stumbles(store: Store, project: str, since: float = 0.0) -> list[Met]:
    """The most widely met first."""
    query = f"""SELECT {", ".join(Met._fields)} FROM team_stumbles WHERE project = ? AND last >= ?
                ORDER BY people DESC, conversations DESC, signature"""
    return [Met(*row) for row in store.rows(query, project, since)]


def proposals(store: Store, project: str) -> list[Proposal]:
    query = "SELECT rule_id, text, cause, signature, merged FROM team_proposals WHERE project = ?"
    return [
        Proposal(id, text, cause, signature, bool(merged))
        for id, text, cause, signature, merged in store.rows(query, project)
    ]


def outcomes(store: Store, project: str, rule: str) -> list[Outcome]:
    query = f"SELECT {', '.join(Outcome.__struct_fields__)} FROM team_outcomes WHERE project = ? AND rule = ?"
    return [Outcome(*row) for row in store.rows(query, project, rule)]


# Membership is kept apart from the project's data, so that a person can still withdraw after `fl forget`.
def membership(store: Store, project: str, detail: str) -> str:
    return store.meta(f"team {detail} {stable_id(project)}") or ""


def set_membership(store: Store, project: str, detail: str, value: str) -> None:
    store.set_meta(f"team {detail} {stable_id(project)}", value)
