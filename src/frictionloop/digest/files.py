"""Digests on disk, one a week."""

import shutil
import time
from pathlib import Path

from frictionloop.digest.markdown import render
from frictionloop.digest.model import Digest
from frictionloop.files import write_atomically
from frictionloop.phrasing import DAY, iso, numbered
from frictionloop.store import Store, digests
from frictionloop.store.digests import Entry, Span

PERIOD_DAYS = 7
_EVENTS_WORTH_A_DIGEST = 3


def folder(store: Store) -> Path:
    return store.folder / "digest"


def on_disk(store: Store) -> list[Entry]:
    """Newest first."""
    return [entry for entry in digests.entries(store) if path_of(store, entry).is_file()]


def path_of(store: Store, entry: Entry) -> Path:
    return folder(store) / Path(entry.name).name


def this_weeks(store: Store, project: str | None) -> Entry | None:
    """The digest that makes another one not due yet. An empty one holds none back."""
    since = time.time() - PERIOD_DAYS * DAY
    return next((e for e in on_disk(store) if e.made > since and e.events and e.project == (project or "")), None)


def write(store: Store, digest: Digest, replacing: Entry | None = None) -> Entry:
    day = iso(digest.end)[:10]
    with store.transaction():
        taken = {entry.name for entry in digests.entries(store)}
        names = (f"{name}.md" for name in numbered(day))
        entry = replacing or Entry(
            next(name for name in names if name not in taken), digest.project or "", digest.end, 0, 0
        )
        entry.events, entry.drafts = digest.events, len(digest.drafts)
        write_atomically(path_of(store, entry), render(digest).encode("utf-8", "replace"), mode=0o600)
        digests.save(store, entry)
    return entry


def write_if_due(store: Store) -> None:
    """For the background worker: a digest of all projects, once a week, when there is something to say."""
    now = time.time()
    since = now - PERIOD_DAYS * DAY
    if any(entry.made > since and entry.events for entry in digests.entries(store)):
        return
    if sum(Span(store, None, since, now).tally("kind").values()) >= _EVENTS_WORTH_A_DIGEST:
        from frictionloop.digest.build import build

        write(store, build(store, None, PERIOD_DAYS))


def forget(store: Store) -> None:
    """Digests quote people, so any forgetting takes their files with it. The reading streak stays."""
    shutil.rmtree(folder(store), ignore_errors=True)
    store.write("DELETE FROM digests WHERE acked IS NULL")
