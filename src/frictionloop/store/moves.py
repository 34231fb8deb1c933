"""Giving one project's history to another: it was moved, or has turned out to be part of it."""

import os

from frictionloop.folders import identity
from frictionloop.store import events, exclusions
from frictionloop.store.database import Store


def recognise(store: Store, project: str) -> None:
    """Note how to know a project's folder again. If we know it from a path that is gone, its history follows it."""
    now = identity(project) if os.path.isabs(project) else ""
    if not now or now == store.value("SELECT identity FROM identities WHERE project = ?", project):
        return
    with store.transaction():
        for former in store.column("SELECT project FROM identities WHERE identity = ?", now):
            if not os.path.lexists(former):
                exclusions.pass_on(store, former, project)
                store.write("UPDATE rules SET unmerged_in = ? WHERE unmerged_in = ?", project, former)
                # Transcripts go on naming the old path. So do the outline's, which is why `checkout` stays.
                store.write("INSERT OR IGNORE INTO folders VALUES (?1, ?1, ?1, '')", former)
                join(store, former, project)
        store.write("INSERT OR REPLACE INTO identities VALUES (?, ?)", project, now)


def join(store: Store, part: str, project: str) -> None:
    """The part's opt-outs stay its own."""
    with store.transaction():
        store.write("DELETE FROM identities WHERE project = ?", part)
        for table in set(store.tables_with("project")) - {"exclusions"}:
            store.write(f"UPDATE OR REPLACE {table} SET project = ? WHERE project = ?", project, part)
        events.mark_stale(store, [project])
