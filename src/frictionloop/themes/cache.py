"""Grouping a project's events anew when they have changed. Themes that a model worded are kept as they are."""

import sys
from collections.abc import Sequence

from frictionloop.model import Event, stable_id
from frictionloop.store import Store
from frictionloop.store import themes as stored
from frictionloop.store.events import mark_stale

# With fewer, a worker takes longer to start than it saves. Only Linux can fork one.
_EVENTS_PER_WORKER = 400 if sys.platform == "linux" else 2000


def refresh(store: Store, project: str | None = None, *, on_all_cores: bool = False) -> None:
    stale = [each for each in stored.stale_projects(store) if project in (None, each)]
    if not stale:
        return
    # Imported only now, so that a listing with nothing to regroup stays quick.
    from frictionloop.parallel import spread
    from frictionloop.themes.placing import place

    # Grouped without the write lock. A change made meanwhile marks the project stale again.
    versions = {each: stored.stale_version(store, each) for each in stale}
    sizes = {}
    for each in stale:
        if (changed := stored.few_changed(store, each)) is None:
            sizes[each] = stored.size(store, each)
        else:
            stored.extend(store, each, place(store, each, changed), versions[each])
    whole = sorted(sizes, key=sizes.__getitem__, reverse=True)
    workers = min(len(whole), sum(sizes.values()) // _EVENTS_PER_WORKER) if on_all_cores else 1
    work = ((each, stored.ungrouped_events(store, each)) for each in whole)
    for each, found in spread(_grouped, work, workers):
        stored.replace(store, each, found, versions[each])


def _grouped(work: tuple[str, list[Event]]) -> tuple[str, list[tuple[stored.Row, list[Event]]]]:
    from frictionloop.themes.finding import find_themes

    return work[0], find_themes(*work)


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
