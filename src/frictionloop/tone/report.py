"""Profiles as people are shown them."""

import time

from msgspec import Struct

from frictionloop.errors import FrictionError
from frictionloop.tone import profiles as files
from frictionloop.tone.configuration import compiled
from frictionloop.tone.constraints import KINDS, THRESHOLDS
from frictionloop.tone.levels import MANNERS, MARKERS
from frictionloop.tone.note import asks
from frictionloop.tone.profile import Profile
from frictionloop.tone.settings import Settings


class Evidence(Struct):
    time: float
    what: str


class ConstraintReport(Struct):
    id: str
    active: bool
    asks: str
    source: str  # "asked", "inferred" or "imported"
    confidence: float
    since: float
    until: float
    evidence: list[Evidence]
    replies: int  # given while it was active
    complied: int


class BanReport(Struct):
    phrase: str
    source: str  # "asked", "irritation", "mined" or "imported"
    until: float


class IncidentReport(Struct):
    time: float
    level: int
    markers: list[str]
    signs: list[str]  # the markers, in words
    after: list[str]  # what the reply before it showed


class BaselineReport(Struct):
    length: int
    response_seconds: float | None
    greets: bool
    manners: list[str]


class ProfileReport(Struct):
    person: str
    name: str
    updated: float
    level: int
    turns: int  # calm ones, from which the baseline was learned
    baseline: BaselineReport
    signatures: dict[str, float]
    constraints: list[ConstraintReport]
    ended: list[ConstraintReport]
    bans: list[BanReport]
    incidents: list[IncidentReport]


def profiles() -> list[ProfileReport]:
    """Everyone's, the local person first and then the latest."""
    settings, now = Settings(compiled(own_phrases=False)), time.time()
    found = [_report(person, profile, settings, now) for person in files.people() if (profile := files.load(person))]
    return sorted(found, key=lambda each: (each.person != files.LOCAL, -each.updated))


def find(user: str) -> str:
    """The person meant by "local", the start of a profile's key, or a sender's id as their channel has it."""
    known = {person: profile for person in files.people() if (profile := files.load(person))}
    found = []
    if known.keys() - {files.LOCAL}:
        channel, _, rest = user.partition(":")
        found = [
            person
            for person, profile in known.items()
            if person == files.person_of(user)
            or profile.alias == files.person_of(user)
            or (profile.channel == channel and profile.alias == files.person_of(rest))
        ]
    found = found or [person for person in known if len(user) >= 4 and person.startswith(user)]
    if len(found) != 1:
        problem = f"{user!r} fits {len(found)} profiles" if found else f"No profile for {user!r}"
        raise FrictionError(f"{problem}. `fl tone list` shows their keys.")
    return found[0]


def _report(person: str, profile: Profile, settings: Settings, now: float) -> ProfileReport:
    constraints = [
        ConstraintReport(
            name,
            now < each.until,
            asks(name, profile.language or settings.language, settings),
            each.source,
            round(each.confidence(now), 2),
            each.since,
            each.until,
            [Evidence(*item) for item in each.evidence],
            each.replies,
            each.complied,
        )
        for name in KINDS
        if (each := profile.constraints.get(name))
    ]
    baseline = profile.baseline
    return ProfileReport(
        person=person,
        name="you" if person == files.LOCAL else f"{profile.channel or 'imported'} {person[:6]}",
        updated=profile.updated,
        level=profile.level,
        turns=baseline.turns,
        baseline=BaselineReport(
            round(baseline.length),
            round(baseline.response_time, 1) or None,
            baseline.greets,
            [words for name, words in MANNERS.items() if name in baseline.usual],
        ),
        signatures={habit: round(profile.signature(habit, now), 2) for habit in THRESHOLDS},
        constraints=[each for each in constraints if each.active],
        ended=[each for each in constraints if not each.active],
        bans=[BanReport(phrase, profile.bans[phrase][1], profile.bans[phrase][0]) for phrase in profile.banned(now)],
        incidents=[
            IncidentReport(each.time, each.level, each.markers, [MARKERS.get(m, m) for m in each.markers], each.habits)
            for each in profile.incidents
        ],
    )
