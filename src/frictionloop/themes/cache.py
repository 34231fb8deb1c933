"""Grouping a project's events anew when they have changed. Themes that a model worded are kept as they are."""

from collections.abc import Sequence

from frictionloop.model import stable_id
from frictionloop.store import Store
from frictionloop.store import themes as stored
from frictionloop.store.events import mark_stale


def refresh(store: Store, project: str | None = None) -> None:
    for stale in stored.stale_projects(store):
        if project in (None, stale):
            _group(store, stale)


def _group(store: Store, project: str) -> None:
    # Imported only now, so that a listing with nothing to regroup stays quick.
    from frictionloop.themes.finding import find_themes
    from frictionloop.themes.placing import place

    # Grouped without the write lock. A change made meanwhile marks the project stale again.
    version = stored.stale_version(store, project)
    changed = stored.few_changed(store, project)
    if changed is None:
        stored.replace(store, project, find_themes(project, stored.ungrouped_events(store, project)), version)
    else:
        stored.extend(store, project, place(store, project, changed), version)


def pin(
    store: Store, project: str, title: str, rule: str, event_ids: Sequence[str], theme_id: str | None = None
) -> str:
    """Store a theme that a model worded, or add events to one. Returns its id."""
    from frictionloop.themes.subject import terms

    id = theme_id or stable_id(project, "model", *sorted(event_ids))
    with store.transaction():
        row = stored.Row(id, project, "person", "model", title, rule, subject=" ".join(sorted(terms(rule))))
        stored.pin(store, row, event_ids)
        mark_stale(store, [project])
    return id
