"""friction-guard's profiles, taken over without what its known faults put in them."""

import time
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from frictionloop.errors import FrictionError
from frictionloop.tone import profiles
from frictionloop.tone.clauses import clauses, spelled
from frictionloop.tone.configuration import compiled
from frictionloop.tone.constraints import KINDS, THRESHOLDS
from frictionloop.tone.mining import is_storable
from frictionloop.tone.profile import HOUR, Incident, Profile
from frictionloop.tone.settings import Settings

_SELF_COMPARISON = "USER-FORCED-REPEAT"  # It compared each turn with itself, so this marks calm turns.
_NO_SENDER = "default"
_Time = Annotated[datetime, Meta(tz=True)]


class _Constraint(Struct, rename="camel"):
    id: str
    enabled: bool
    confidence: float = 0.65
    last_triggered: _Time | None = None


class _Ban(Struct, rename="camel"):
    phrase: str
    expires_at: _Time | None = None


class _Baseline(Struct, rename="camel"):
    avg_message_length: Annotated[float, Meta(gt=0)] = 80
    turn_count: Annotated[int, Meta(ge=0)] = 0


class _Profile(Struct, rename="camel"):
    updated_at: _Time
    signatures: dict[str, float] = {}
    constraints: list[_Constraint] = []
    banned_phrases: list[_Ban] = []
    baseline: _Baseline = field(default_factory=_Baseline)


class _Fragment(Struct, rename="camel"):
    timestamp: _Time
    level: Annotated[int, Meta(ge=0, le=3)]
    source: str = "user"
    markers: list[str] = []
    constraints_activated: list[str] = []
    signature_deltas: dict[str, float] = {}


def adopt(user_id: str, profile: Mapping[str, Any], incidents: Sequence[Mapping[str, Any]] = ()) -> bool:
    """Take over one user. False when we have a profile of them already, which is then left as it is."""
    try:
        old, fragments = msgspec.convert(profile, _Profile), msgspec.convert(incidents, list[_Fragment])
    except msgspec.ValidationError as error:
        raise FrictionError(f"This is not a friction-guard profile: {error}") from error
    sender = "" if user_id == _NO_SENDER else user_id
    person = profiles.person_of(sender)
    with profiles.Lock():
        known = [each for name in profiles.people() if (each := profiles.load(name))]
        if profiles.load(person) or any(each.alias == person for each in known):
            return False
        profiles.save(person, _converted(old, fragments, alias=person if sender else ""))
    return True


def _converted(old: _Profile, fragments: list[_Fragment], alias: str) -> Profile:
    now, hours = time.time(), Settings(compiled(own_phrases=False)).decay_hours
    profile = Profile(alias=alias)
    profile.updated = min(old.updated_at.timestamp(), now)
    profile.baseline.length, profile.baseline.turns = old.baseline.avg_message_length, old.baseline.turn_count

    false = [each for each in fragments if _SELF_COMPARISON in each.markers]
    real = [each for each in fragments if _SELF_COMPARISON not in each.markers]
    for habit in THRESHOLDS.keys() & old.signatures.keys():
        value = old.signatures[habit] - sum(each.signature_deltas.get(habit, 0) for each in false)
        profile.move_signature(habit, value, profile.updated, hours)

    unfounded = {name for each in false for name in each.constraints_activated}
    unfounded -= {name for each in real for name in each.constraints_activated}
    for constraint in old.constraints:
        if constraint.enabled and constraint.id in KINDS.keys() - unfounded and constraint.last_triggered:
            then = min(constraint.last_triggered.timestamp(), now)
            if now < then + hours * HOUR:
                confidence = min(max(constraint.confidence, 0.3), 1)
                profile.start(constraint.id, "imported", confidence, then, hours, "set by friction-guard")

    for ban in old.banned_phrases:
        left = (ban.expires_at.timestamp() - now) / HOUR if ban.expires_at else hours
        phrase = spelled([word for clause in clauses(ban.phrase) for word in clause])
        if left > 0 and 0 < len(phrase) <= 80 and is_storable(ban.phrase):
            profile.ban(phrase, "imported", now, min(left, hours))

    for fragment in real:
        if fragment.source == "user" and fragment.level:
            profile.incidents.append(Incident(fragment.timestamp.timestamp(), fragment.level, ["imported"], []))
            profile.incidents[-1].settled = True
    return profile
