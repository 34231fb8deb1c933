"""One person's turn, and the reply to it, applied to their profile. No model is called and no file is touched."""

from zlib import crc32

from frictionloop.kernel import scoring
from frictionloop.kernel.tone_topics import ASKED
from frictionloop.kernel.typed_text import split_quoted, typed_text
from frictionloop.tone import habits, mining, stock
from frictionloop.tone.asking import Wishes
from frictionloop.tone.clauses import clauses, flat
from frictionloop.tone.constraints import KINDS, THRESHOLDS
from frictionloop.tone.levels import Reading, blend, read_turn
from frictionloop.tone.profile import HOUR, Incident, Profile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from frictionloop.tone.settings import Settings

_STEPS = (0.0, 0.08, 0.3, 0.45)  # what one turn of each level adds to the signature of a habit that it follows
_SEVERITIES = (0.0, 0.15, 0.5, 0.85)
_REACTS_WITHIN = 2 * HOUR
_KEPT_INCIDENTS = 200
_STALLS = {"confirm_without_deliver": "EXECUTE_FIRST", "mere_acknowledgement": "EXECUTE_NOW"}


def hear(
    profile: Profile,
    text: str,
    settings: "Settings",
    now: float,
    *,
    turn: str = "",
    before: str = "",
    mid_run: bool = False,
    judge: "Callable[..., scoring.Judgement]" = scoring.judge,
) -> None:
    """Take in a message, which follows the agent's words `before`.

    `mid_run`: the host reported it on arrival, and may or may not start a turn for it too.
    """
    exchange = profile.exchange
    if mid_run and not (exchange.open and now - exchange.heard < _REACTS_WITHIN):
        return  # Either its turn is about to start, or it was not meant for the agent.
    if not mid_run:
        if turn and turn == exchange.turn:
            return  # a retry or a revision
        exchange.turn, exchange.open, exchange.revised = turn, True, False
    with_quotations = typed_text(text, keep_quoted=True)
    typed = split_quoted(with_quotations)[0]
    if not typed or _heard_already(profile, typed, mid_run):
        return
    profile.decay_hours, profile.pass_minutes = settings.decay_hours, settings.pass_minutes
    if not all(incident.settled for incident in profile.incidents):
        from frictionloop.tone.background import settle_if_due

        settle_if_due(profile, now)

    wishes = Wishes(with_quotations, settings)
    reading = read_turn(profile, typed, now, before, judge)
    severity = _SEVERITIES[reading.level]
    for _, marker, level, own_severity, _ in wishes.own:
        reading = Reading(max(reading.level, level), [*reading.markers, marker])
        severity = max(severity, own_severity)
    _react(profile, reading, severity, {KINDS[each.constraint].habit for each in wishes.requests}, settings, now)
    wishes.grant(profile, settings, now)

    profile.level, profile.language = reading.level, _language(typed) or profile.language
    exchange.heard, exchange.venting, exchange.unanswered = now, habits.is_venting(typed), False


def review_draft(profile: Profile, reply: str, settings: "Settings", now: float) -> str:
    """Why a reply should be written again, if it plainly breaks a constraint. Each turn gets one revision at most."""
    from frictionloop.tone.note import revision

    exchange = profile.exchange
    if exchange.revised:
        return ""
    shown = habits.habits_in(reply, profile.exchange, settings.max_length, acted=True)
    broken = [name for name in profile.active(now) if KINDS[name].checkable and KINDS[name].habit in shown]
    said = flat(habits.ends_of(habits.prose_of(reply)))
    phrases = [phrase for phrase in profile.banned(now) if flat(phrase) in said]
    exchange.revised = bool(broken or phrases)
    return revision(broken, phrases, profile.language or settings.language, settings) if exchange.revised else ""


def see_reply(
    profile: Profile, reply: str, settings: "Settings", now: float, *, acted: bool, asked_only: bool = False
) -> None:
    """Take in the reply that the person was given. `acted`: a tool ran for it."""
    exchange = profile.exchange
    shown = habits.habits_in(reply, exchange, settings.max_length, acted=acted)
    prose = habits.ends_of(habits.prose_of(reply))
    for name in profile.active(now, asked_only):
        profile.constraints[name].replies += 1
        profile.constraints[name].complied += KINDS[name].habit not in shown
    stall = next((habit for habit in _STALLS if habit in shown), "")
    exchange.stalls = [*exchange.stalls[-2:], stall]
    if acted or not stall:
        _stop_urging(profile, now, acted)
    exchange.replies = [*exchange.replies[-2:], habits.sketch(prose)]
    if asked_only:
        return
    parsed = clauses(prose)
    exchange.habits = sorted(shown)
    exchange.stock = [phrase for habit in stock.STOCK for phrase in habits.stock_phrases(parsed, habit)]
    exchange.wordings = mining.wordings_in(profile, parsed)
    exchange.replied, exchange.unanswered, exchange.open = now, True, False


def _heard_already(profile: Profile, typed: str, mid_run: bool) -> bool:
    """Whether this is the second report of one message: once on arrival and once as a prompt, in either order."""
    exchange, checksum = profile.exchange, crc32(typed.encode("utf-8", "replace")) & 0xFFFF
    if (checksum, not mid_run) in exchange.unpaired:
        exchange.unpaired.remove((checksum, not mid_run))
        return True
    exchange.unpaired = [*(exchange.unpaired[-4:] if mid_run else []), (checksum, mid_run)]
    return False


def _react(
    profile: Profile, reading: Reading, severity: float, named: set[str], settings: "Settings", now: float
) -> None:
    """Weigh the turn as a reaction to the reply before it. `named` are the habits that it speaks of itself."""
    exchange, hours = profile.exchange, settings.decay_hours
    reacts = exchange.unanswered and now - exchange.replied < _REACTS_WITHIN
    # A person who says what is wrong has cleared the reply's other habits.
    suspects = [habit for habit in exchange.habits if reacts and habit in THRESHOLDS and not named]
    if reading.level:
        incident = Incident(now, reading.level, reading.markers, suspects)
        profile.incidents = [*profile.incidents, incident][-_KEPT_INCIDENTS:]
        for habit in suspects:
            # A habit that the person takes calmly all day is an unlikely cause.
            doubt = 0.75 * profile.baseline.accepted.get(habit, 0.0)
            profile.blame(habit, _STEPS[reading.level] * (1 - doubt), now, hours)
    if reacts and not named:
        for phrase in mining.count_reaction(profile, reading.level > 0):
            profile.ban(phrase, "mined", now, hours)
        if reading.level >= 2:
            for phrase in exchange.stock:
                profile.ban(phrase, "irritation", now, settings.ban_hours * (0.5 + severity))
        elif not reading.level:
            accepted = profile.baseline.accepted
            for habit in THRESHOLDS:
                accepted[habit] = blend(accepted.get(habit, 0.0), habit in exchange.habits, 10)
    if reacts:
        _urge(profile, reading.level, hours, now)


def _urge(profile: Profile, level: int, hours: float, now: float) -> None:
    stalls = profile.exchange.stalls
    if stalls.count("mere_acknowledgement") >= 2:
        profile.start("EXECUTE_NOW", "inferred", 0.9, now, hours, "two of the last three replies only acknowledged")
    if stalls.count("confirm_without_deliver") >= 2 and max(level, profile.level) >= 2:
        profile.start("EXECUTE_FIRST", "inferred", 0.95, now, hours, "irritation after two promises and no action")


def _stop_urging(profile: Profile, now: float, acted: bool) -> None:
    """The agent has delivered. Only a standing request not to announce work outlasts that."""
    for name in _STALLS.values():
        constraint = profile.constraints.get(name)
        standing = name == "EXECUTE_FIRST" and constraint is not None and constraint.source == ASKED
        if (acted and not standing) or (name == "EXECUTE_NOW" and name in profile.active(now)):
            profile.lift(name, now, "ended: the agent acted")


def _language(typed: str) -> str:
    characters = () if typed.isascii() else set(typed)
    if any("\u3040" <= character <= "\u30ff" for character in characters):
        return "ja"
    if any("\u4e00" <= character <= "\u9fff" for character in characters):
        return "zh"
    return "nl" if len(set(typed.lower().split()).intersection(stock.DUTCH.split("|"))) >= 2 else ""
