"""The Python face: the same library calls that the commands make."""

from pathlib import Path
from typing import Self

from frictionloop import themes
from frictionloop.model import Event, Rule, Theme, Verdict
from frictionloop.projects import scope
from frictionloop.rules import registry
from frictionloop.scan import ScanReport, scan
from frictionloop.store import Store, events


class History:
    """The person's store. Each listing covers every project unless it is given one."""

    def __init__(self) -> None:
        self._store = Store()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def scan(self, *paths: Path | str) -> ScanReport:
        """Read what is new. A large scan starts processes, so on macOS and Windows guard it with `__main__`."""
        return scan(self._store, paths)

    def events(
        self, *, project: Path | str | None = None, days: float | None = None, kind: str | None = None
    ) -> list[Event]:
        return events.recent(self._store, self._scope(project), days, kind).events

    def themes(
        self, *, project: Path | str | None = None, days: float | None = None, limit: int | None = None
    ) -> list[Theme]:
        return themes.top(self._store, self._scope(project), days=days, limit=limit)

    def rules(self, *, project: Path | str | None = None) -> list[Rule]:
        return registry.listed(self._store, self._scope(project))

    def confirm(self, event_id: str, verdict: Verdict = "yes") -> None:
        events.set_verdict(self._store, [events.find(self._store, event_id).id], verdict)

    def _scope(self, project: Path | str | None) -> str | None:
        return None if project is None else scope(self._store, str(project))
