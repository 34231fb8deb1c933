"""One pass of the worker: what hooks sent goes into the store, new transcript bytes are read, snapshots follow."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from frictionloop import hosts, themes
from frictionloop.errors import FrictionError
from frictionloop.kernel import hook_files
from frictionloop.live import capture, corrections, handiwork_worker, snapshot, snapshot_build, spool, trouble
from frictionloop.live.features import FEATURES, worker_half
from frictionloop.scan import scan
from frictionloop.store import Store, live

Record = dict[str, Any]
_STORE_SECONDS = 5
_VERDICT_PATIENCE_SECONDS = 600


def take_in(messages: list[Record], files: list[str], recall_is_ready: Callable[[], None]) -> None:
    files = [*spool.waiting(spool.SET_ASIDE), *files]
    records = [record for path in files for record in hook_files.load(path) or ()] + messages
    try:
        with Store(timeout=_STORE_SECONDS, announces=False) as store:
            later = _Pass(store, records).run(recall_is_ready)
    except (sqlite3.Error, FrictionError) as error:
        trouble.leave("worker", error)
        return
    if later:
        spool.add(later, spool.SET_ASIDE)
    for path in files:
        hook_files.discard(path)


def transcripts_at(paths: Iterable[str]) -> list[Path]:
    """Those that exist, each with the folder of the same name in which a host keeps its subagents' transcripts."""
    files = [Path(path) for path in dict.fromkeys(paths) if os.path.isabs(path) and os.path.isfile(path)]
    return [*files, *(file.with_suffix("") for file in files if file.with_suffix("").is_dir())]


class _Pass:
    def __init__(self, store: Store, records: list[Record]) -> None:
        self._store, self._records = store, records

    def run(self, recall_is_ready: Callable[[], None]) -> list[Record]:
        """Returns the records that must wait for a later pass."""
        store = self._store
        for record in self._of("opt-out"):
            capture.leave_out(store, record["session"])
        # What a correction answered is in its transcript, and the person may be waiting to see it kept.
        self._scan(self._of("correction"))
        with store.transaction():
            self._absorb(self._of("correction"), corrections.add)
        answers = [(record, corrections.settle(store, record)) for record in self._of("verdict")]
        if any(record["verdict"] for record in self._of("correction", "verdict")):
            self._refresh_snapshots()
        for record, quote in answers:
            if quote is not None:
                corrections.leave_receipt(record["id"], quote)
        recall_is_ready()

        self._scan(self._of("scan"))
        self._absorb(self._of("handiwork"), handiwork_worker.absorb)
        for feature in FEATURES:
            if records := self._of(feature):
                self._absorb(records, worker_half(feature).absorb)
        self._refresh_snapshots()
        if self._of("scan"):
            with _going_on("themes"):
                themes.refresh(store)
        patient = time.time() - _VERDICT_PATIENCE_SECONDS
        return [record for record, quote in answers if quote is None and record["time"] > patient]

    def _of(self, *features: str) -> list[Record]:
        return [record for record in self._records if record["feature"] in features]

    def _absorb(self, records: list[Record], absorb: Callable[[Store, Record], None]) -> None:
        for record in records:
            with _going_on(record["feature"]):
                absorb(self._store, record)

    def _scan(self, records: list[Record]) -> None:
        named = {record["transcript"]: record["project"] for record in records if record["transcript"]}
        for path, project in named.items():
            live.watch(self._store, path, project, time.time())
        paths = transcripts_at(named)
        unnamed = {record["host"] for record in records if record["feature"] == "scan" and not record["transcript"]}
        for reader in filter(None, (hosts.part(host, "reader") for host in unnamed)):
            paths += [file for root in reader.roots() if root.exists() for file in reader.find(root)]
        if paths:
            with _going_on("scan"):
                scan(self._store, paths)

    def _refresh_snapshots(self) -> None:
        """Those of the projects concerned are rebuilt now, so that no hook has to."""
        everywhere = any(record.get("quote", "").lower().startswith("remember: personal:") for record in self._records)
        projects = {record["project"] for record in self._records if "project" in record}
        in_use: set[str] = {record.get("folder") or record["checkout"] for record in self._records}
        for folder, project in snapshot_build.existing():
            if folder not in in_use and (everywhere or project in projects):
                hook_files.discard(snapshot.path_of(folder))
        for folder in in_use:
            with _going_on("snapshot"):
                snapshot_build.rebuild(self._store, folder)


@contextmanager
def _going_on(where: str) -> Iterator[None]:
    """One bad record or transcript must not hold up the rest for ever. A store that fails does stop the pass."""
    try:
        yield
    except sqlite3.Error:
        raise
    except Exception as error:
        trouble.leave(f"worker ({where})", error)
