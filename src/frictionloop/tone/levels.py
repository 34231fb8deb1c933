"""How irritated a turn is, from 0 to 3, for this person. The detector reads the words; this adds the person."""

from frictionloop.kernel import scoring
from frictionloop.tone.clauses import clauses
from frictionloop.tone.habits import SAME, found_in, overlap, sketch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from frictionloop.tone.profile import Baseline, Profile

CALIBRATED = 5  # calm turns before a departure from the baseline means anything
SITTING = 1800  # seconds of silence that end a conversation
MARKERS = {
    "wording": "its wording",
    "cluster": "one of a run of small signs",
    "L1-001": "much shorter than usual",
    "L1-002": "no greeting, unlike usual",
    "L1-003": "a repeated question",
    "L1-004": "a much quicker answer than usual",
}
# The detector's signals that may be no more than a way of writing.
MANNERS = {"said:swear": "swears", "capitals:shout": "capitals", "piled marks": "piled marks", "exclaims": "exclaims"}
_GREETINGS = """hi|hey|hello|good morning|good afternoon|good evening|morning|hoi|hallo|goedemorgen|goedemiddag
    你好|您好|早上好|こんにちは|おはよう|こんばんは|お疲れ"""
_QUESTION_WORDS = """what|whats|why|how|where|wheres|when|which|who|wat|waarom|hoe|waar|wanneer|welke|wie|什么|怎么
    为什么|哪|なぜ|どう|どこ|いつ"""


class Reading:
    def __init__(self, level: int, markers: list[str]) -> None:
        self.level = level
        self.markers = markers


def read_turn(
    profile: "Profile",
    typed: str,
    now: float,
    prev_assistant: str = "",
    judge: "Callable[..., scoring.Judgement]" = scoring.judge,
) -> Reading:
    """Rate what the person typed against their baseline, and learn from it if it was calm."""
    baseline, exchange = profile.baseline, profile.exchange
    opening = now - max(exchange.heard, exchange.replied) > SITTING
    parsed = clauses(typed)
    greets = bool(found_in(parsed[:1], _GREETINGS))
    waited = now - exchange.replied if exchange.unanswered and not opening else 0.0
    judged = judge(typed, prev_assistant=prev_assistant, usual=baseline.usual)
    repeats = _repeats(profile, typed, parsed, now)

    departures = _departures(baseline, typed, waited, opening and not greets)
    level, markers = judged.level, ["wording"] if judged.level else []
    # Brevity and speed are how people agree, too. They count only in a turn that objects to something.
    if departures and (judged.friction or level):
        level, markers = max(level, 1), markers + departures
    if repeats:
        level, markers = max(level, 2 if repeats > 1 or judged.level else 1), [*markers, "L1-003"]

    # Someone who always shouts would never have a calm turn to learn that from, so learning sets manner aside.
    manner = MANNERS.keys() & judged.signals
    if not level or (manner and not repeats and _is_calm(judge(typed, prev_assistant=prev_assistant, usual=MANNERS))):
        _learn(baseline, typed, manner, waited, greets if opening else None)
    return Reading(level, markers)


def blend(average: float, value: float, count: int) -> float:
    """The mean of the first ten values, and from then on a moving one."""
    return average + (value - average) / min(count, 10)


def _is_calm(judged: scoring.Judgement) -> bool:
    return not judged.level and not judged.friction


def _departures(baseline: "Baseline", typed: str, waited: float, opens_bare: bool) -> list[str]:
    if baseline.turns < CALIBRATED:
        return []
    seen = {
        "L1-001": len(typed) < baseline.length / 2 and baseline.length > 40,
        "L1-002": opens_bare and baseline.greets,
        "L1-004": 0 < waited < baseline.response_time / 4,
    }
    return [marker for marker, shown in seen.items() if shown]


def _repeats(profile: "Profile", typed: str, parsed: list[list[str]], now: float) -> int:
    """How often the person has asked this already in this sitting. Orders repeat all day, and mean nothing by it."""
    exchange = profile.exchange
    exchange.questions = [(time, other) for time, other in exchange.questions[-9:] if now - time < SITTING]
    asks = "?" in typed or "？" in typed or bool(found_in([clause[:3] for clause in parsed[:1]], _QUESTION_WORDS))
    if not asks or len(own := sketch(typed)) < 7:
        return 0
    count = sum(_same_question(own, other) for _, other in exchange.questions)
    exchange.questions.append((now, own))
    return count


def _same_question(own: list[int], other: list[int]) -> bool:
    # Words may be added ("I asked: ..."), but one that is swapped makes it a question about something else.
    shorter, longer = sorted((set(own), set(other)), key=len)
    return overlap(own, other) >= SAME and len(shorter - longer) <= len(shorter) // 12


def _learn(baseline: "Baseline", typed: str, manner: set[str], waited: float, greets: bool | None) -> None:
    baseline.turns += 1
    # One long paste must not make every later message look short.
    length = len(typed) if baseline.turns == 1 else min(len(typed), 3 * baseline.length)
    baseline.length = blend(baseline.length, length, baseline.turns)
    for name in MANNERS:
        baseline.manner[name] = blend(baseline.manner.get(name, 0.0), name in manner, baseline.turns)
    if waited > 0:
        known = baseline.response_time or waited
        baseline.response_time = known * (waited / known) ** 0.2
    if greets is not None:
        baseline.openings += 1
        baseline.greeting = blend(baseline.greeting, greets, baseline.openings)
