"""Building a checkout's snapshot from the store, the settings and the rules."""

import io
import os
import sqlite3
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import frictionloop
from frictionloop.config import Config, config_path, load_config
from frictionloop.errors import FrictionError
from frictionloop.folders import could_exist
from frictionloop.kernel import hook_files, locks
from frictionloop.kernel.system import data_home
from frictionloop.live import capture, corrections, recall_items, reminders, snapshot, trouble
from frictionloop.live.features import FEATURES, worker_half
from frictionloop.live.snapshot import Snapshot
from frictionloop.phrasing import DAY
from frictionloop.projects import Place, locate
from frictionloop.rules import rule_files
from frictionloop.rules.registry import in_force
from frictionloop.store import Store

_RETRY_SECONDS = 60


def rebuild(store: Store, folder: str) -> None:
    lock = locks.acquire(snapshot.LOCK, _RETRY_SECONDS)  # or a hook might put an older one in its place
    try:
        hook_files.replace(snapshot.path_of(folder), snapshot.encode(*_build(store, folder)))
    finally:
        locks.release(lock)


def existing() -> list[tuple[str, str]]:
    """The folder and the project of each snapshot."""
    found = [snapshot.load_file(str(path)) for path in Path(hook_files.live_path("snapshots")).glob("*")]
    return [(each.facts["folder"], each.facts["project"]) for each in found if each]


def for_hook(folder: str, old: Snapshot | None) -> Snapshot:
    """Never fails for want of the store: the rules that the checkout itself holds still apply."""
    if not old and snapshot.is_damaged(folder):
        trouble.leave("snapshot", FrictionError("a hook's snapshot was damaged, and has been rebuilt"))
    try:
        with Store(timeout=1, announces=False) as store:
            facts, parts = _build(store, folder)
    except (sqlite3.Error, OSError, FrictionError) as error:
        import tempfile

        trouble.leave("store", error)
        try:
            with tempfile.TemporaryDirectory() as scratch, Store(Path(scratch), announces=False) as empty:
                facts, parts = _build(empty, folder)
        except (sqlite3.Error, OSError):  # no room even for that
            if old:
                return old
            raise error from None
        facts["disabled"] = bool(old and old.facts["disabled"])
        facts["expires"] = time.time() + _RETRY_SECONDS
    encoded = snapshot.encode(facts, parts)
    try:
        hook_files.replace(snapshot.path_of(folder), encoded)
    except OSError as error:
        trouble.leave("storage", error)
    return Snapshot(io.BytesIO(encoded), snapshot.path_of(folder))


def _build(store: Store, folder: str) -> tuple[dict[str, Any], dict[str, Any]]:
    # A folder of another system's, such as D:\app, must not be taken for one below our own.
    folder_name = folder if could_exist(folder) else "(no folder)"
    place = locate(folder) if os.path.isabs(folder_name) else Place(folder_name, folder_name)
    halves = {name: worker_half(name) for name in FEATURES}
    sources = [Path(frictionloop.__file__), config_path(), Path(data_home(), "changed"), Path(place.checkout, ".git")]
    sources = [path for path in sources if not path.is_dir()]
    sources += [path for half in halves.values() if hasattr(half, "sources") for path in half.sources(place)]
    # Stamped before they are read, so that a change in between makes the snapshot stale, not wrong.
    began = time.time_ns()
    stamps = _stamps(sources)
    registry = in_force(store, place)
    for path, (changed, size) in _stamps(registry.sources).items():
        # The registry's own marker may change as it works; anything else that did is looked at again.
        stamps.setdefault(path, (changed, size if changed < began or path.startswith(data_home()) else -1))
    for problem in registry.problems:
        trouble.leave("rules", FrictionError(problem.message))

    behavior = _attempt("settings", load_config, Config()).behavior
    parts: dict[str, Any] = {}
    for name, half in halves.items():
        parts |= _attempt(name, partial(half.snapshot_parts, store, place, registry.rules), {})
    parts |= recall_items.snapshot_parts(store, place, registry.rules)
    parts["reminder"] = reminders.snapshot_part(store, place.project)
    rules_folder = Path(place.checkout, rule_files.FOLDER)
    watched = [(path, *stamp) for path, stamp in stamps.items()]
    parts[snapshot.RULE_FILES] = [each for each in watched if Path(each[0]).parent == rules_folder]
    facts = {
        "version": snapshot.VERSION,
        "folder": folder,
        "expires": time.time() + DAY,
        "sources": [each for each in watched if Path(each[0]).parent != rules_folder],
        "project": place.project,
        "checkout": place.checkout,
        "disabled": capture.is_disabled(store, place.project, folder),
        "visitors": capture.visitors(store),
        "silent": behavior.silent_mode,
        "nudge": (corrections.threshold(store), behavior.notification_cooldown_minutes * 60, behavior.nudges_per_day),
    }
    return facts, parts


def _stamps(paths: list[Path]) -> dict[str, tuple[int, int]]:
    return {name: hook_files.stamp(name) for name in map(os.path.abspath, paths)}


def _attempt(what: str, work: Callable[[], Any], otherwise: Any) -> Any:
    """A mistake in one settings file must not take the guards down with it."""
    try:
        return work()
    except FrictionError as error:
        trouble.leave(what, error)
        return otherwise
