"""The evidence in one turn: named signals (written cues, the message's shape, its context) and hashed word runs.

Training and judging both call `evidence`, so they cannot drift apart.
"""

from zlib import crc32

from frictionloop.kernel.features import tokens
from frictionloop.kernel.typed_text import split_pasted, split_quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    # The hash of a cue phrase -> the names of its groups. The start of a longer phrase is there too, with none.
    Lexicon = dict[int, tuple[str, ...]]

CONTEXT = 300  # Characters read from the end of the agent's last message, and from the start of its reply.
BAGS = ("words", "pairs", "stems", "opening", "pasted", "before", "reply", "reply opening")

_WORDS, _STEMS, _OPENING, _PASTED, _BEFORE, _REPLY, _REPLY_OPENING = range(1, 8)
_EDITING = ("edit", "write", "patch", "replace")


def evidence(
    lexicons: "dict[str, Lexicon]",
    text: str,
    prev_assistant: str,
    prev_tools: "Sequence[str]",
    after_interrupt: bool,
    via: str,
    n: int,
    next_assistant: str,
) -> "tuple[set[str], list[set[int]]]":
    """The turn's signals, and one set of hashes for each of BAGS."""
    typed, pasted = split_pasted(text)
    typed, quoted = split_quoted(typed)
    said = [b"^", *tokens(typed), b"$"]
    shown = tokens(pasted[:CONTEXT] + " " + quoted[:CONTEXT]) if pasted or quoted else []
    before = tokens(prev_assistant[-CONTEXT:])
    reply = [b"^", *tokens(next_assistant[:CONTEXT])] if next_assistant else []

    signals = cues_in(said, lexicons["said"]) | cues_in(before, lexicons["before"]) | cues_in(reply, lexicons["reply"])
    signals.update(_shape(typed, said), _context(prev_assistant, prev_tools, after_interrupt, via, n))
    if pasted:
        signals.add("pasted")
    if quoted:
        signals.add("quoted")
    if "said:error" in cues_in(shown, lexicons["said"]):
        signals.add("pasted error")

    singles = _hashes(said, _WORDS)
    return signals, [
        set(singles),
        set(map(crc32, said[1:], singles)),
        {crc32(word[:4], _STEMS) for word in said if len(word) > 3},
        set(_hashes(said[1:7], _OPENING)),
        set(_hashes(shown, _PASTED)),
        set(_hashes(before, _BEFORE)),
        set(_hashes(reply, _REPLY)),
        _runs(reply[:12], _REPLY_OPENING),
    ]


def cues_in(stream: list[bytes], lexicon: "Lexicon") -> set[str]:
    """The groups of the cue phrases that occur in the tokens."""
    found: set[str] = set()
    last = len(stream) - 1
    for i, phrase in enumerate(map(crc32, stream)):
        while phrase in lexicon:
            found.update(lexicon[phrase])
            if i == last:
                break
            i += 1
            phrase = extend(phrase, stream[i])
    return found


def extend(phrase: int, token: bytes) -> int:
    """The hash of a phrase with one more token. Plain chaining would give "no" + "t" the hash of "not"."""
    return crc32(token, phrase ^ 1)


def _hashes(stream: list[bytes], seed: int) -> list[int]:
    return list(map(crc32, stream, [seed] * len(stream)))


def _runs(stream: list[bytes], seed: int) -> set[int]:
    singles = _hashes(stream, seed)
    return {*singles, *map(crc32, stream[1:], singles)}


def _shape(typed: str, said: list[bytes]) -> list[str]:
    shape = [f"length:{min(len(said).bit_length(), 7)}"]
    if b"?" in said:
        shape.append("ends asking" if said[-2] == b"?" else "asks")
    if b"!" in said:
        shape.append("exclaims")
    if any(marks in typed for marks in ("!!", "??", "?!", "！！", "？？", "？！")):
        shape.append("piled marks")
    return shape


def _context(prev_assistant: str, prev_tools: "Sequence[str]", after_interrupt: bool, via: str, n: int) -> list[str]:
    context = [f"via:{via}"]
    if after_interrupt:
        context.append("interrupted")
    if not prev_assistant and not prev_tools:
        context.append("unprompted" if n else "first message")
    if prev_assistant.rstrip().endswith(("?", "？")):
        context.append("was asked")
    if prev_tools:
        names = " ".join([tool.partition(":")[0] for tool in prev_tools]).lower()
        context.append("after edits" if any(verb in names for verb in _EDITING) else "after other tools")
    return context
