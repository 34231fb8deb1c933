"""What is known of one person. It holds numbers, hashes and short stock phrases, and none of their messages."""

from frictionloop.kernel.tone_topics import ASKED
from frictionloop.tone.constraints import CONSTRAINT_OF, KINDS, THRESHOLDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

HOUR = 3600
_FADED = 0.3  # the confidence at which a constraint ends
_KEPT_EVIDENCE = 8
_KEPT_BANS = 12


class Record:
    """Plain attributes, because importing dataclasses costs a hook three interpreter starts."""

    @classmethod
    def restored(cls, fields: "dict[str, Any]") -> "Self":
        record = cls.__new__(cls)
        vars(record).update(fields)
        return record


class Constraint(Record):
    def __init__(self, since: float) -> None:
        self.since = self.triggered = self.until = since
        self.source = ""  # ASKED, "inferred" or "imported"
        self.peak = 0.0
        self.evidence: list[tuple[float, str]] = []
        self.replies = 0
        self.complied = 0

    def confidence(self, now: float) -> float:
        """It falls in a straight line from the last trigger to the end."""
        if now >= self.until:
            return 0.0
        return self.peak - (self.peak - _FADED) * max(now - self.triggered, 0) / (self.until - self.triggered)


class Incident(Record):
    def __init__(self, time: float, level: int, markers: list[str], habits: list[str]) -> None:
        self.time = time
        self.level = level
        self.markers = markers
        self.habits = habits  # what the reply before it showed
        self.settled = False  # the background pass has dealt with it


class Baseline(Record):
    """The person's manner when calm."""

    def __init__(self) -> None:
        self.turns = 0
        self.length = 80.0
        self.response_time = 0.0  # seconds from a reply to their next message; 0 until one is timed
        self.greeting = 0.0  # the share of conversations that they open with one
        self.openings = 0
        self.manner: dict[str, float] = {}  # the share of turns with swearing, shouting or piled marks
        self.accepted: dict[str, float] = {}  # the share of calmly received replies that showed each habit

    @property
    def usual(self) -> set[str]:
        """The manners that are just how this person writes."""
        return {name for name, share in self.manner.items() if share >= 0.25 and self.turns >= 3}

    @property
    def greets(self) -> bool:
        return self.openings >= 3 and self.greeting > 0.7


class Exchange(Record):
    """The last few turns, as far as the next one is judged by them."""

    def __init__(self) -> None:
        self.turn = ""  # the host's id for the turn that began last
        self.open = False  # and it has had no reply yet
        self.heard = 0.0
        self.unpaired: list[tuple[int, bool]] = []  # (checksum, came mid-run) of messages that may be reported again
        self.venting = False
        self.questions: list[tuple[float, list[int]]] = []
        self.replied = 0.0
        self.unanswered = False  # the person has not reacted to the last reply yet
        self.habits: list[str] = []
        self.stock: list[str] = []
        self.wordings: dict[int, str] = {}
        self.replies: list[list[int]] = []
        self.stalls: list[str] = []  # for each of the last three replies, its way of not acting, or ""
        self.revised = False  # this turn's reply has been sent back once


class Profile(Record):
    def __init__(self, channel: str = "", alias: str = "") -> None:
        self.channel = channel
        self.alias = alias  # the salted hash of the sender's id without its channel
        self.updated = 0.0
        self.level = 0
        self.language = ""  # of their last message that showed one
        self.baseline = Baseline()
        self.exchange = Exchange()
        self.signatures: dict[str, tuple[float, float, float]] = {}  # value, when it had it, half-life
        self.constraints: dict[str, Constraint] = {}
        self.bans: dict[str, tuple[float, str]] = {}  # until, source
        self.incidents: list[Incident] = []
        self.wordings: dict[int, tuple[int, int]] = {}  # hash -> times seen, and how many of those before friction
        self.reactions = (0, 0)  # replies that the person reacted to, and how many of those with friction
        self.last_pass = 0.0
        # The settings of their last turn, which the worker cannot look up: a host may have given them.
        self.decay_hours = self.pass_minutes = 0.0

    @classmethod
    def restored(cls, fields: "dict[str, Any]") -> "Self":
        profile = super().restored(fields)
        profile.baseline = Baseline.restored(fields["baseline"])
        profile.exchange = Exchange.restored(fields["exchange"])
        profile.constraints = {name: Constraint.restored(each) for name, each in fields["constraints"].items()}
        profile.incidents = [Incident.restored(each) for each in fields["incidents"]]
        return profile

    def fields(self) -> "dict[str, Any]":
        return vars(self) | {
            "baseline": vars(self.baseline),
            "exchange": vars(self.exchange),
            "constraints": {name: vars(each) for name, each in self.constraints.items()},
            "incidents": [vars(each) for each in self.incidents],
        }

    def active(self, now: float, asked_only: bool = False) -> list[str]:
        lasting = {name: each.source for name, each in self.constraints.items() if now < each.until}
        return [name for name in KINDS if name in lasting and (lasting[name] == ASKED or not asked_only)]

    def banned(self, now: float, asked_only: bool = False) -> list[str]:
        lasting = {phrase: source for phrase, (until, source) in self.bans.items() if now < until}
        return sorted(phrase for phrase, source in lasting.items() if source == ASKED or not asked_only)

    def signature(self, habit: str, now: float) -> float:
        value, then, half_life = self.signatures.get(habit, (0.0, now, 1.0))
        return float(value * 0.5 ** (max(now - then, 0) / half_life))

    def move_signature(self, habit: str, step: float, now: float, hours: float) -> float:
        value = min(max(self.signature(habit, now) + step, 0.0), 1.0)
        self.signatures[habit] = (value, now, hours * HOUR)
        return value

    def blame(self, habit: str, step: float, now: float, hours: float) -> None:
        """Raise a signature on new evidence. Only this starts or renews its constraint, never its height alone."""
        value = self.move_signature(habit, step, now, hours)
        if step > 0 and value >= THRESHOLDS[habit]:
            name = CONSTRAINT_OF[habit]
            constraint = self.start(name, "inferred", value, now, hours)
            what = f"irritation after a reply with {KINDS[name].shown}"
            times = [each.time for each in self.incidents if each.level and habit in each.habits]
            known = {*constraint.evidence, *((time, what) for time in times if time > now - 2 * hours * HOUR)}
            constraint.evidence = sorted(known)[-_KEPT_EVIDENCE:]

    def start(self, name: str, source: str, confidence: float, now: float, hours: float, why: str = "") -> Constraint:
        """Switch a constraint on, or renew it. One that was asked for stays that."""
        if name not in self.active(now):
            self.constraints[name] = Constraint(now)
        constraint = self.constraints[name]
        constraint.source = ASKED if constraint.source == ASKED else source
        constraint.peak = max(confidence, constraint.confidence(now))
        constraint.triggered, constraint.until = now, max(constraint.until, now + hours * HOUR)
        if why:
            constraint.evidence = [*constraint.evidence, (now, why)][-_KEPT_EVIDENCE:]
        return constraint

    def lift(self, name: str, now: float, why: str) -> None:
        """End a constraint, and drop the evidence that would bring it straight back."""
        habit = KINDS[name].habit
        self.signatures.pop(habit, None)
        self.exchange.stalls = [stall for stall in self.exchange.stalls if stall != habit]
        for incident in self.incidents:
            incident.habits = [each for each in incident.habits if each != habit]
        if name in self.active(now):
            constraint = self.constraints[name]
            constraint.until = now
            constraint.evidence.append((now, why))

    def ban(self, phrase: str, source: str, now: float, hours: float) -> None:
        until = now + hours * HOUR
        if until > self.bans.get(phrase, (0.0, ""))[0]:
            self.bans[phrase] = (until, source)
        lasting = sorted(self.banned(now), key=self.bans.__getitem__)[-_KEPT_BANS:]
        self.bans = {each: self.bans[each] for each in lasting}
