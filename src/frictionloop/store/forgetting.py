"""Deleting for good, in a way that no later scan or import undoes."""

import time

from frictionloop.store import events, exclusions
from frictionloop.store.database import Store

# Approved rules are the person's own work and live in their documents; opt-outs must outlast what they cover.
_KEPT = {"rules", "exclusions", "forgotten_events", "folders", "identities", "digests", "pauses"}
_HOOK_LAG_SECONDS = 5


def delete_event(store: Store, event_id: str, project: str) -> None:
    with store.transaction():
        store.write("INSERT OR IGNORE INTO forgotten_events VALUES (?)", event_id)
        # A theme's title and draft may hold the event's words.
        theme_id = store.value("SELECT theme_id FROM events WHERE id = ?", event_id)
        store.write("DELETE FROM themes WHERE id = ?", theme_id)
        store.write("DELETE FROM theme_advice WHERE theme_id = ?", theme_id)
        # The theme's other events are grouped afresh.
        store.write("DELETE FROM judged WHERE event_id IN (SELECT id FROM events WHERE theme_id = ?)", theme_id)
        # A transcript that has not been read yet holds a hook's event under another id.
        for heard in events.select(store, "id = ? AND origin = 'hook'", event_id):
            moment = (heard.time - _HOOK_LAG_SECONDS, heard.time + _HOOK_LAG_SECONDS)
            exclusions.exclude(store, exclusions.Span(project, heard.session, *moment), "forgotten")
        _drop_scan_memory(store, project)
        for table in store.tables_with("event_id"):
            store.write(f"DELETE FROM {table} WHERE event_id = ?", event_id)
        store.write("DELETE FROM events WHERE id = ?", event_id)
        store.write("DELETE FROM turns WHERE id = ?", event_id)
        events.mark_stale(store, [project])
    store.purge_log()


def delete_project(store: Store, project: str) -> int:
    """Returns the number of events deleted."""
    with store.transaction():
        count: int = store.value("SELECT count(*) FROM events WHERE project = ?", project)
        _exclude_the_past(store, project)
        _drop_scan_memory(store, project)
        for table in set(store.tables_with("project")) - _KEPT:
            store.write(f"DELETE FROM {table} WHERE project = ?", project)
    store.purge_log()
    return count


def delete_all(store: Store) -> int:
    with store.transaction():
        count: int = store.value("SELECT count(*) FROM events")
        _exclude_the_past(store, "")
        for table in (set(store.tables_with("project")) - _KEPT) | {"sources", "folders", "identities"}:
            store.write(f"DELETE FROM {table}")
    store.purge_log()
    return count


def _drop_scan_memory(store: Store, project: str) -> None:
    """Where a scan stopped holds a conversation's last words. Without it, the files are read again from the start."""
    store.write("DELETE FROM sources WHERE path IN (SELECT path FROM source_projects WHERE project = ?)", project)


def _exclude_the_past(store: Store, project: str) -> None:
    # A transcript's clock may run ahead of ours.
    latest = store.value("SELECT max(ended) FROM conversations WHERE ?1 IN ('', project)", project) or 0.0
    exclusions.exclude(store, exclusions.Span(project, "", 0.0, max(time.time(), latest)), "forgotten")
