"""The evidence in one turn: named signals (written cues, the message's shape, its context) and hashed words.

Training and judging both call `read_message` and `read_reply`, so they cannot drift apart.
"""

from zlib import crc32

from frictionloop.kernel.features import tokens
from frictionloop.kernel.typed_text import split_pasted, split_quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

CONTEXT = 200  # Characters read of a paste, and of the agent's reply. More tells nothing more.
START, END = b"^", b"$"
SAID, REPLY, PASTED, CAPITALS = range(4)  # The lexicon's sections, one for each kind of text.
CUE_SLOTS = 1 << 15

_WORTH_A_DICT = 100  # Searches, of which one turn takes at most six.
_OPENING = 8  # The tokens that open a message say most about it.
_WORD_SEED, _STEM_SEED, _OPENING_SEED, _REPLY_SEED, _REPLY_OPENING_SEED = range(1, 6)
_EDITING_TOOLS = ("edit", "write", "patch", "replace")
_PILED_MARKS = ("!!", "??", "?!", "！！", "？？", "？！")


class Lexicon:
    """The written cues: a hash table that is read where it lies, since building a dict would slow the prompt hook.

    `keys` holds the hash of every phrase and of every start of one, in the first free slot from its own.
    For that slot, `groups[places[slot]]` names the phrase's groups.
    """

    __slots__ = ("_groups", "_keys", "_place_of", "_places", "_searches")

    def __init__(self, keys: "Sequence[int]", places: "Sequence[int]", groups: list[tuple[str, ...]]) -> None:
        self._keys = keys
        self._places = places
        self._groups = groups
        self._place_of: Callable[[int], int | None] = self._probe
        self._searches = 0

    def find(self, section: int, stream: list[bytes]) -> set[str]:
        """The groups of the section's phrases that occur in the tokens."""
        self._searches += 1
        if self._searches == _WORTH_A_DICT:
            self._place_of = {key: place for key, place in zip(self._keys, self._places, strict=True) if key}.get
        place_of, found, end = self._place_of, set(), len(stream)
        for following, token in enumerate(stream, 1):
            phrase = crc32(token, section)
            while (place := place_of(phrase)) is not None:
                found.add(place)
                if following == end:
                    break
                phrase = extend(phrase, stream[following])
                following += 1
        return {name for place in found for name in self._groups[place]}

    def _probe(self, phrase: int) -> int | None:
        slot = phrase % CUE_SLOTS
        while key := self._keys[slot]:
            if key == phrase:
                return self._places[slot]
            slot = (slot + 1) % CUE_SLOTS
        return None


def extend(phrase: int, token: bytes) -> int:
    """The hash of a phrase with one more token. Plain chaining would give "no" + "t" the hash of "not"."""
    return crc32(token, phrase ^ 1)


class Evidence:
    """`signals` count as they are. `cues` and `hashes` are thinned by `weight`, as one phrase in many says less."""

    __slots__ = ("cues", "hashes", "signals", "weight")

    def __init__(self, signals: set[str], cues: set[str], hashes: set[int], share: float = 1.0) -> None:
        self.signals = signals
        self.cues = cues
        self.hashes = hashes
        self.weight: float = share * (len(hashes) + 12) ** -0.5


def read_message(
    lexicon: Lexicon,
    text: str,
    prev_assistant: str,
    prev_tools: "Sequence[str]",
    after_interrupt: bool,
    via: str,
    n: int,
) -> Evidence:
    typed, pasted = split_pasted(text)
    typed, quoted = split_quoted(typed)
    said = [START, *tokens(typed), END]
    cues = lexicon.find(SAID, said)
    opening = cues if len(said) <= _OPENING else lexicon.find(SAID, said[:_OPENING])

    signals = {*cues, *map("opening ".__add__, opening), *_shape(typed, said), f"via:{via}"}
    if capitals := " ".join(filter(str.isupper, typed.split())):
        signals |= lexicon.find(CAPITALS, tokens(capitals))
    if pasted or quoted:
        signals.add("pasted" if pasted else "quoted")
        signals |= lexicon.find(PASTED, tokens((pasted or quoted)[:CONTEXT]))
    if after_interrupt:
        signals.add("interrupted")
    if prev_assistant or prev_tools:
        signals.update(_what_came_before(prev_assistant, prev_tools))
    elif n == 0 and "said:no" not in cues:  # Whoever opens with "no" is answering something that we were not shown.
        signals.add("first message")
    if "was asked" in signals and len(said) <= _OPENING:
        signals.add("short answer")

    if "ends asking" not in signals:
        signals.update(_outright(opening, signals))

    hashes = _words_and_pairs(said, _WORD_SEED)
    # Each stem with the word after next, so that "why ... still" is one feature whatever stands between.
    hashes.update(map(crc32, said[2:], [crc32(word[:4], _STEM_SEED) for word in said]))
    hashes.update([crc32(word, _OPENING_SEED) for word in said[1:_OPENING]])
    return Evidence(signals, cues, hashes)


def read_reply(lexicon: Lexicon, next_assistant: str) -> Evidence:
    reply = [START, *tokens(next_assistant[:CONTEXT])]
    hashes = _words_and_pairs(reply[:_OPENING], _REPLY_OPENING_SEED)
    hashes.update(map(crc32, reply, [_REPLY_SEED] * len(reply)))
    signals = lexicon.find(REPLY, reply)
    if signals:
        signals.update(map("opening ".__add__, lexicon.find(REPLY, reply[:_OPENING])))
    return Evidence(signals, set(), hashes, share=0.5)


def _words_and_pairs(stream: list[bytes], seed: int) -> set[int]:
    singles = list(map(crc32, stream, [seed] * len(stream)))
    return {*singles, *map(crc32, stream[1:], singles)}


def _shape(typed: str, said: list[bytes]) -> list[str]:
    shape = [f"length:{min(len(said).bit_length(), 7)}"]
    if b"?" in said:
        shape.append("ends asking" if said[-2] == b"?" else "asks")
    if b"!" in said:
        shape.append("exclaims")
    if any(map(typed.__contains__, _PILED_MARKS)):
        shape.append("piled marks")
    return shape


def _outright(opening: set[str], signals: set[str]) -> tuple[str, ...]:
    """Whether the opening words leave no doubt: "that's wrong" of friction, "no, use X" of a rule as well."""
    redirects = {"said:no", "said:redirect"} <= opening and signals.isdisjoint(("said:harmless", "was asked"))
    if redirects or "said:outright_rule" in opening:
        return "outright", "outright rule"
    return ("outright",) if "said:outright" in opening else ()


def _what_came_before(prev_assistant: str, prev_tools: "Sequence[str]") -> set[str]:
    signals = set()
    if prev_assistant.rstrip().endswith(("?", "？")):
        signals.add("was asked")
    if prev_tools:
        names = " ".join([tool.partition(":")[0] for tool in prev_tools[-6:]]).lower()
        signals.add("after edits" if any(map(names.__contains__, _EDITING_TOOLS)) else "after other tools")
    return signals
