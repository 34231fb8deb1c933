"""Wordings that keep coming before this person's friction. They are counted as hashes, and never shared."""

from zlib import crc32

from frictionloop.kernel.features import is_cjk
from frictionloop.tone import stock
from frictionloop.tone.clauses import are_plain, spelled
from frictionloop.tone.habits import found_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from frictionloop.tone.profile import Profile

_SIGHTINGS = 5
_SHARE = 0.6
_TIMES_BASE_RATE = 2
_KEPT = 600


def wordings_in(profile: "Profile", parsed: list[list[str]]) -> dict[int, str]:
    """How the reply's first and last clauses begin, which is where mannerisms live and facts mostly do not.

    A wording comes with its text only when this sighting could get it banned.
    """
    found = {}
    for clause in (*parsed[:2], *parsed[-2:]):
        if not are_plain(clause) or found_in([clause], stock.WEIGHTY):
            continue
        for size in (4, 6, 8) if is_cjk(clause[0][0]) else (2, 3, 4):
            phrase = spelled(clause[:size])
            key = _key(phrase)
            seen, before_friction = profile.wordings.get(key, (0, 0))
            if len(clause) > 1:
                found[key] = phrase if _stands_out(seen + 1, before_friction + 1) and is_storable(phrase) else ""
    return found


def count_reaction(profile: "Profile", friction: bool) -> list[str]:
    """Count the person's reaction against the last reply's wordings, and give those that have now earned a ban."""
    replies, with_friction = profile.reactions = (profile.reactions[0] + 1, profile.reactions[1] + friction)
    earned = []
    for key, phrase in profile.exchange.wordings.items():
        seen, before_friction = profile.wordings.pop(key, (0, 0))
        seen, before_friction = profile.wordings[key] = (seen + 1, before_friction + friction)
        if phrase and friction and before_friction / seen >= _TIMES_BASE_RATE * with_friction / replies:
            earned.append(phrase)
    profile.wordings = dict(list(profile.wordings.items())[-_KEPT:])
    return [phrase for phrase in earned if not any(other != phrase and other.startswith(phrase) for other in earned)]


def unban(profile: "Profile", phrase: str) -> bool:
    """Allow a phrase again, with a clean record. Says whether it was banned."""
    lifted = [each for each in profile.bans if each.lower().replace("'", "") == phrase.lower().replace("'", "")]
    for each in lifted:
        del profile.bans[each]
        for end in range(len(each)):
            profile.wordings.pop(_key(each[: end + 1]), None)
    return bool(lifted)


def is_storable(phrase: str) -> bool:
    from frictionloop.kernel.redaction import redact  # Needed only when a phrase is about to be kept.

    return redact(phrase) == phrase


def _key(phrase: str) -> int:
    return crc32(phrase.encode()) & 0xFFFFFF


def _stands_out(seen: int, before_friction: int) -> bool:
    return seen >= _SIGHTINGS and before_friction / seen >= _SHARE
