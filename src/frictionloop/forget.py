"""Forgetting an event, a project or everything: in the store, and in every file derived from it."""

from pathlib import Path

from frictionloop import digest, hosts, themes
from frictionloop.live.upkeep import forget_caches
from frictionloop.model import Event
from frictionloop.projects import locate
from frictionloop.store import Store, forgetting
from frictionloop.tone import profiles
from frictionloop.trail import forgetting as trail


def forget_event(store: Store, event: Event) -> None:
    trail.forget_event(store, event)
    for journal in hosts.parts("journal").values():
        journal.forget(event.session)
    forgetting.delete_event(store, event.id, event.project)
    themes.refresh(store, event.project)
    _drop_derived_files(store)


def forget_project(store: Store, project: str) -> int:
    trail.forget_project(store, project)
    for journal in hosts.parts("journal").values():
        journal.forget_folders(lambda folder: Path(folder).is_relative_to(project) or locate(folder).project == project)
    count = forgetting.delete_project(store, project)
    _drop_derived_files(store)
    return count


def forget_all(store: Store) -> int:
    trail.forget_all(store)
    profiles.forget_all()
    for journal in hosts.parts("journal").values():
        journal.forget_folders(lambda _: True)
    count = forgetting.delete_all(store)
    _drop_derived_files(store)
    return count


def _drop_derived_files(store: Store) -> None:
    forget_caches()
    digest.forget(store)
