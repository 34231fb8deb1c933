"""Tone's share of the work that is done outside the hook."""

import time
from pathlib import Path
from typing import Any

from frictionloop.errors import FrictionError
from frictionloop.model import Rule
from frictionloop.projects import Place
from frictionloop.store import Store
from frictionloop.tone import configuration


def snapshot_parts(store: Store, place: Place, rules: list[Rule]) -> dict[str, Any]:
    try:
        return {"tone": configuration.compiled()}
    except FrictionError:
        # A slip in the file of phrases must not take the rest down. `chores` reports it.
        return {"tone": configuration.compiled(own_phrases=False)}


def sources(place: Place) -> list[Path]:
    return [configuration.evidence_path()]


def chores(store: Store) -> None:
    """The pass over incidents, for people who have gone quiet. For the others it runs with their next message."""
    from frictionloop.tone import background, profiles

    now = time.time()
    for person in profiles.people():
        with profiles.Lock():
            profile = profiles.load(person)
            if profile and background.settle_if_due(profile, now):
                profiles.save(person, profile)
    configuration.compiled()
