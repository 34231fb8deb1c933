"""What a person can do to a profile by hand."""

import time

from frictionloop.errors import FrictionError
from frictionloop.tone import profiles
from frictionloop.tone.mining import unban
from frictionloop.tone.profile import Profile


def lift(person: str, what: str) -> None:
    """End one constraint, or the ban on one phrase."""
    now = time.time()
    with profiles.Lock():
        profile = _existing(person)
        if (name := what.upper()) in profile.active(now):
            profile.lift(name, now, "lifted by hand")
        elif not unban(profile, what):
            active = ", ".join([*profile.active(now), *map(repr, profile.banned(now))]) or "nothing"
            raise FrictionError(f"{what!r} is neither an active constraint nor a banned phrase. Active now: {active}.")
        profiles.save(person, profile)


def reset(person: str) -> None:
    """Forget all that was learned of the person."""
    with profiles.Lock():
        _existing(person)
        profiles.remove(person)


def _existing(person: str) -> Profile:
    profile = profiles.load(person) if person in profiles.people() else None
    if profile is None:
        raise FrictionError(f"No profile for {person!r}. `fl tone list` shows them.")
    return profile
