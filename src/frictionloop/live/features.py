"""Features that plug into the loop. `live/<name>.py` answers hooks, and `live/<name>_worker.py` does the slow half."""

from importlib import import_module
from typing import Any, Protocol

from frictionloop.model import Rule
from frictionloop.projects import Place
from frictionloop.store import Store

FEATURES = ("guard", "tone")


class WorkerHalf(Protocol):
    """It may also have `sources(place)`, files that its parts depend on, and `chores(store)`, a background pass."""

    def snapshot_parts(self, store: Store, place: Place, rules: list[Rule]) -> dict[str, Any]:
        """Plain values by name, for `Hook.part`."""

    def absorb(self, store: Store, record: dict[str, Any]) -> None:
        """Take in what the hook recorded or handed over."""


def worker_half(feature: str) -> WorkerHalf:
    return import_module(f"frictionloop.live.{feature}_worker")
