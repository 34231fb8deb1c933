"""Saving what a scan found. Saving the same thing twice changes nothing, and never overwrites a person's verdict."""

from msgspec import Struct, field

from frictionloop.model import Event, host_session
from frictionloop.phrasing import storable
from frictionloop.store import events, exclusions
from frictionloop.store.database import Store
from frictionloop.store.gate import Cleared

# A later scan may know better: it has the agent's reply, or the command that worked next.
_REVISED = ("kind", "confidence", "quote", "action", "reply", "score", "durable", "level")


class Source(Struct):
    path: str
    host: str  # empty when no reader knows the file
    stamp: str  # empty while part of it is unread
    bad_lines: int = 0
    long_lines: int = 0

    def __post_init__(self) -> None:
        self.path = storable(self.path)


def _no_rows() -> Cleared:
    return Cleared([])


class Batch(Struct):
    """One file's new rows, and where its reading stopped. They are saved together or not at all."""

    source: Source
    progress: bytes = b""
    visits: list[exclusions.Span] = []  # to disabled folders
    folders: Cleared = field(default_factory=_no_rows)
    conversations: Cleared = field(default_factory=_no_rows)
    turns: Cleared = field(default_factory=_no_rows)
    events: Cleared = field(default_factory=_no_rows)
    actions: Cleared = field(default_factory=_no_rows)


def sources(store: Store) -> dict[str, Source]:
    return {row[0]: Source(*row) for row in store.rows("SELECT path, host, stamp, bad_lines, long_lines FROM sources")}


def progress(store: Store, path: str) -> bytes:
    return store.value("SELECT progress FROM sources WHERE path = ?", path) or b""


def event_count(store: Store, project: str | None = None) -> int:
    where, values = ("WHERE project = ?", [project]) if project else ("", [])
    return int(store.value(f"SELECT count(*) FROM events {where}", *values))


def conversations_by_host(store: Store, project: str | None = None) -> dict[str, int]:
    where, values = ("", []) if project is None else ("WHERE project = ?", [project])
    return dict(store.rows(f"SELECT host, count(*) FROM conversations {where} GROUP BY host ORDER BY 2 DESC", *values))


def save(store: Store, batch: Batch) -> None:
    source = batch.source
    with store.transaction():
        store.write_many(
            """INSERT INTO folders VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
               SET project = excluded.project, checkout = excluded.checkout, branch = max(branch, excluded.branch)""",
            batch.folders,
        )
        store.write_many(
            """INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
               SET model = iif(excluded.model = '', model, excluded.model),
                   started = min(started, excluded.started), ended = max(ended, excluded.ended)""",
            batch.conversations,
        )
        store.write_many(
            f"""INSERT INTO actions VALUES ({", ".join("?" * 13)}) ON CONFLICT DO UPDATE
                SET outcome = excluded.outcome, created = excluded.created WHERE excluded.outcome != 'unknown'""",
            batch.actions,
        )
        _save_turns_and_events(store, batch)
        for visit in batch.visits:
            exclusions.leave_out_visit(store, visit)
            events.mark_stale(store, store.column("SELECT project FROM conversations WHERE session = ?", visit.session))
        # The path is how the next scan finds this row, so it is stored as it is.
        row = (source.path, source.host, source.stamp, source.bad_lines, source.long_lines, batch.progress)
        store.write_many("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?)", Cleared([row]))
        projects = {(source.path, conversation[2]) for conversation in batch.conversations.rows}
        store.write_many("INSERT OR IGNORE INTO source_projects VALUES (?, ?)", Cleared(list(projects)))


def _save_turns_and_events(store: Store, batch: Batch) -> None:
    found = {row[0] for row in batch.events.rows}
    store.write_many(
        f"""INSERT INTO turns VALUES ({", ".join("?" * 12)}) ON CONFLICT DO UPDATE
            SET {_from_new_row("score", "durable", "level", "quote", "action", "reply")}
            WHERE session = excluded.session""",
        batch.turns,
    )
    # A turn that looked like friction before its reply was written may not now.
    retracted = store.write_many(
        """DELETE FROM events
           WHERE id = ? AND session = ? AND origin = 'transcript' AND verdict ISNULL AND decision ISNULL""",
        Cleared([(row[0], row[2]) for row in batch.turns.rows if row[0] not in found]),
    )
    changed = store.write_many(
        f"""{events.INSERT} ON CONFLICT DO UPDATE
            SET {_from_new_row(*_REVISED)}, fix = max(fix, excluded.fix), grouping = 'changed'
            WHERE session = excluded.session""",
        batch.events,
    )
    merged = _merge_twins(store, batch)
    if retracted or changed or merged:
        events.mark_stale(store, {str(row[2]) for row in batch.conversations.rows}, wholly=False)


def _merge_twins(store: Store, batch: Batch) -> bool:
    """A hook or an import may have stored a message first. The transcript's replaces it, and keeps its verdict."""
    merged = False
    for _, session, project, _, _, started, ended in batch.conversations.rows:
        margin = events.SAME_MESSAGE_SECONDS
        where = (
            "origin != 'transcript' AND origin NOT IN ('log', 'model') AND project = ? AND time BETWEEN ? - ? AND ? + ?"
        )
        for early in events.select(store, where, project, started, margin, ended, margin):
            if early.origin == "hook" and host_session(early.session) != host_session(str(session)):
                continue
            if twin := events.same_message(store, early, "origin = 'transcript'"):
                _hand_over(store, early, twin)
                merged = True
    return merged


def _hand_over(store: Store, early: Event, twin: Event) -> None:
    store.write(
        """UPDATE events SET verdict = coalesce(verdict, ?), decision = coalesce(decision, ?),
           rule_id = coalesce(rule_id, ?), theme_id = coalesce(theme_id, ?) WHERE id = ?""",
        *(early.verdict, early.decision, early.rule_id, early.theme_id, twin.id),
    )
    store.write("DELETE FROM events WHERE id = ?", early.id)


def _from_new_row(*columns: str) -> str:
    return ", ".join(f"{column} = excluded.{column}" for column in columns)
