"""What a reply shows of the habits that the constraints curb. Code and quotations in it are no habit."""

from zlib import crc32

from frictionloop.kernel.features import words
from frictionloop.kernel.tone_topics import phrases
from frictionloop.tone import stock
from frictionloop.tone.clauses import clauses, segments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from frictionloop.tone.profile import Exchange

SAME = 0.65  # the overlap at which two texts say the same
_READ = 3000  # characters read at each end of a long reply
_SKETCH = 64
_PROMISE_LENGTH = 300  # A longer reply has delivered something, whatever it promises besides.


def prose_of(reply: str) -> str:
    """The reply without code blocks and quoted lines."""
    kept, fence = [], ""
    for line in reply.splitlines():
        start = line.lstrip()[:3]
        if start in ("```", "~~~") and fence in ("", start):
            fence = "" if fence else start
        elif not fence and not start.startswith(">"):
            kept.append(line)
    return "\n".join(kept).strip()


def ends_of(prose: str) -> str:
    return prose if len(prose) <= 2 * _READ else prose[:_READ] + "\n" + prose[-_READ:]


def found_in(parsed: list[list[str]], listed: str) -> list[str]:
    """Those of the listed phrases that occur in the clauses, without their spaces."""
    return _whole_phrases(parsed, phrases(listed))


def stock_phrases(parsed: list[list[str]], habit: str) -> list[str]:
    """The habit's stock wordings that occur in the clauses, as they are written."""
    listed = "|".join(stock.STOCK[habit].values())
    written = dict(zip(phrases(listed.lower().replace("'", "")), listed.replace("\n", "|").split("|"), strict=True))
    return [written[phrase].strip() for phrase in _whole_phrases(parsed, written)]


def habits_in(reply: str, exchange: "Exchange", limit: int, *, acted: bool) -> set[str]:
    """`limit` is the length from which prose is too long. `acted`: a tool ran in this turn."""
    prose = prose_of(reply)
    text = ends_of(prose)
    parsed = clauses(text)
    own = sketch(text)
    idle = not acted and len(reply) < _PROMISE_LENGTH and prose == reply.strip()
    promises = set(found_in(parsed, f"{stock.PROMISES}|{stock.NOT_PROMISES}")) - set(phrases(stock.NOT_PROMISES))
    shown = {
        "bullet_mismatch": sum(map(_is_list_item, prose.splitlines())) >= 2,
        "over_explain": len(prose) > limit,
        "emoji": not text.isascii() and any("\U0001f300" <= c <= "\U0001faff" or c in "✅❌✨⭐❤" for c in text),
        "premature_advice": exchange.venting and bool(found_in(parsed, stock.ADVICE)),
        "repetition": len(own) >= 12 and any(overlap(own, other) >= SAME for other in exchange.replies),
        "confirm_without_deliver": idle and bool(promises),
        "mere_acknowledgement": idle and _only_acknowledges(parsed),
    }
    return {habit for habit, seen in shown.items() if seen} | {h for h in stock.STOCK if stock_phrases(parsed, h)}


def is_venting(typed: str) -> bool:
    return "?" not in typed and "？" not in typed and bool(found_in(clauses(typed), stock.VENTING))


def sketch(text: str) -> list[int]:
    """The smallest short hashes of the words and word pairs: enough to compare two texts, too little to read one."""
    said = words(text)
    pieces = [*said, *(" ".join(said[start : start + 2]) for start in range(len(said) - 1))]
    return sorted({crc32(piece.encode()) & 0xFFFF for piece in pieces})[:_SKETCH]


def overlap(one: "Collection[int]", other: "Collection[int]") -> float:
    """Dice's coefficient of two sketches."""
    return 2 * len(set(one).intersection(other)) / (len(one) + len(other) or 1)


def _whole_phrases(parsed: list[list[str]], wanted: "Collection[str]") -> list[str]:
    # Most texts hold none of them, which a plain search shows at a fraction of the cost.
    present = set(filter("|".join(map("".join, parsed)).__contains__, wanted))
    return [phrase for clause in parsed for phrase, _ in segments(clause, present) if phrase] if present else []


def _is_list_item(line: str) -> bool:
    marker, _, rest = line.strip().partition(" ")
    numbered = marker[:-1].isdigit() and len(marker) <= 3 and marker[-1] in ".)"
    return marker.startswith(("•", "・")) or (bool(rest.strip("-* ")) and (numbered or marker in ("-", "*", "+")))


def _only_acknowledges(parsed: list[list[str]]) -> bool:
    known = set(phrases(stock.ACKNOWLEDGEMENTS))
    parts = [phrase for clause in parsed for phrase, _ in segments(clause, known)]
    return bool(parts) and all(parts) and parts != ["yes"]
