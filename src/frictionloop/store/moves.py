"""Giving one project's history to another: it was moved, or has turned out to be part of it."""

import os

from frictionloop.folders import identity
from frictionloop.kernel.redaction import redact
from frictionloop.store import events, exclusions
from frictionloop.store.database import Store


def recognise(store: Store, project: str) -> None:
    """Note how to know a project's folder again. If we know it from a path that is gone, its history follows it."""
    if not (now := _new_identity(store, project)):
        return
    with store.transaction():
        for former in _paths_left(store, project, now):
            exclusions.pass_on(store, former, project)
            store.write("UPDATE rules SET unmerged_in = ? WHERE unmerged_in = ?", project, former)
            # Transcripts go on naming the old path. So do the outline's, which is why `checkout` stays.
            store.write("INSERT OR IGNORE INTO folders VALUES (?1, ?1, ?1, '')", former)
            join(store, former, project)
        store.write("INSERT OR REPLACE INTO identities VALUES (?, ?)", project, now)


def bring_opt_outs(store: Store, project: str) -> None:
    """Ahead of the history, which cannot follow while a scan is still adding to it."""
    if now := _new_identity(store, project):
        for former in _paths_left(store, project, now):
            exclusions.pass_on(store, former, project)


def join(store: Store, part: str, project: str) -> None:
    """The part's opt-outs stay its own."""
    with store.transaction():
        store.write("DELETE FROM identities WHERE project = ?", part)
        for table in set(store.tables_with("project")) - {"exclusions"}:
            store.write(f"UPDATE OR REPLACE {table} SET project = ? WHERE project = ?", project, part)
        events.mark_stale(store, [project])


def _new_identity(store: Store, project: str) -> str:
    now = identity(project) if os.path.isabs(project) else ""
    known = now and store.value("SELECT identity FROM identities WHERE project = ?", project)
    return "" if now == known else now


def _paths_left(store: Store, project: str, now: str) -> list[str]:
    """Where the project was. Nothing is there now, or only a link to it."""
    known = store.column("SELECT project FROM identities WHERE identity = ?", now)
    # A store of version 0.1.0 holds a path that looks like a key only in its redacted form.
    known += store.column("SELECT DISTINCT project FROM folders WHERE project = ?", redact(project))
    others = set(known) - {project}
    return sorted(each for each in others if not os.path.lexists(each) or os.path.realpath(each) == project)
