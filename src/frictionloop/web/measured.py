"""Effects take a replay of history, so they are kept while the store and the rule stay as they were."""

import time
from collections.abc import Sequence
from threading import Lock

import msgspec

from frictionloop.checks.effect import Effect, effects
from frictionloop.kernel.hook_files import stamp
from frictionloop.model import Rule
from frictionloop.store import Store

# Advice also depends on the repository's files and on the date.
_KEPT_SECONDS = 120


class Measured:
    def __init__(self) -> None:
        self._lock = Lock()  # so that a reload waits for the replay under way, instead of starting another
        self._version: object = None
        self._until = 0.0
        self._known: dict[bytes, Effect] = {}

    def effects(self, store: Store, rules: Sequence[Rule]) -> list[Effect]:
        keys = [msgspec.json.encode(rule) for rule in rules]
        with self._lock:
            if (version := _version(store)) != self._version or time.monotonic() > self._until:
                self._version, self._until, self._known = version, time.monotonic() + _KEPT_SECONDS, {}
            missing = {key: rule for key, rule in zip(keys, rules, strict=True) if key not in self._known}
            self._known.update(zip(missing, effects(store, list(missing.values())), strict=True))
            return [self._known[key] for key in keys]


def _version(store: Store) -> object:
    """A reader may make an empty write-ahead log, which is no change."""
    changed, size = stamp(f"{store.path}-wal")
    return stamp(str(store.path)), size and changed
