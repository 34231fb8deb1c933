"""Judge one typed turn with the trained model. docs/detector.md gives the method; training/ writes the weights."""

import marshal
import mmap

from frictionloop.kernel.cues import CUE_SLOTS, Lexicon, read_message, read_reply
from frictionloop.kernel.typed_text import LIMIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from frictionloop.kernel.cues import Evidence

WEIGHTS = __file__.rpartition("scoring.")[0] + "weights.bin"

# The file is a table of SLOTS rows, one for each hash, then the lexicon's two little-endian arrays, then the rest,
# marshalled.
# A row has one byte for each head, offset by ZERO. The last four heads are conditional on friction.
HEADS = ("live", "with reply", "durable", "failure", "preference", "irritated")
REPLY_HEADS = range(1, 3)  # Those that also weigh the agent's reply.
ROW = len(HEADS)
SLOTS = 1 << 18
ZERO = 128
_KEYS = SLOTS * ROW
_PLACES = _KEYS + 4 * CUE_SLOTS
_REST = _PLACES + 2 * CUE_SLOTS

_E = 2.718281828459045  # Importing math would cost the prompt hook more than a judgement does.
_IRRITATION = frozenset(("said:exasperated", "said:abuse", "said:swear", "said:harsh", "capitals:shout", "piled marks"))
REMEMBER = (
    "remember:",
    "remember：",
    "onthoud:",
    "记住：",
    "记住:",
    "記住：",
    "記住:",
    "覚えて：",
    "覚えて:",
    "기억해:",
)


class Judgement:
    """`score` and `durable` are probabilities. `likely` marks the turns worth a language model's closer look.

    `signals` names what was noticed, such as "said:swear", "capitals:shout" or "piled marks".
    """

    __slots__ = ("confidence", "durable", "friction", "kind", "level", "likely", "score", "signals")

    def __init__(
        self,
        friction: bool,
        kind: str,
        confidence: str,
        score: float,
        durable: float,
        level: int,
        likely: bool,
        signals: "Collection[str]" = (),
    ) -> None:
        self.friction = friction
        self.kind = kind
        self.confidence = confidence
        self.score = score
        self.durable = durable
        self.level = level
        self.likely = likely
        self.signals = signals

    def __repr__(self) -> str:
        return f"Judgement({', '.join(f'{name}={getattr(self, name)!r}' for name in self.__slots__)})"


class Estimate:
    """A turn's probabilities, before any threshold."""

    __slots__ = ("durable", "heat", "kind", "replied", "score", "signals", "top_level")

    def __init__(self, logits: list[float], signals: set[str], usual: "Collection[str]", replied: bool) -> None:
        live, with_reply, durable, failure, preference, irritated = [1 / (1 + _E**-logit) for logit in logits]
        if "outright" in signals:
            live, with_reply = 0.88 + 0.12 * live, 0.88 + 0.12 * with_reply
        if "outright rule" in signals:
            durable = 0.6 + 0.4 * durable
        self.score: float = with_reply if replied else live
        self.durable: float = self.score * durable
        self.heat: float = live * irritated  # The agent's apology says nothing about the person's tone.
        correction = 1 - failure - preference
        self.kind = max((correction, "correction"), (failure, "failure"), (preference, "preference"))[1]
        self.replied = replied
        # Too few turns are irritated to learn the signs, so the upper levels also need a written one.
        signs = _IRRITATION.intersection(signals).difference(usual)
        self.top_level = 3 if "said:abuse" in signs else 2 if signs else 1
        self.signals = signals


class Model:
    def __init__(self, weights: "bytes | mmap.mmap") -> None:
        self._table = weights
        view = memoryview(weights)
        groups, self._signals, self._cues, self._steps, self._biases, self._cuts = marshal.loads(view[_REST:])
        self._lexicon = Lexicon(view[_KEYS:_PLACES].cast("I"), view[_PLACES:_REST].cast("H"), groups)

    def estimate(
        self,
        text: str,
        prev_assistant: str,
        prev_tools: "Sequence[str]",
        after_interrupt: bool,
        via: str,
        n: int,
        next_assistant: str,
        usual: "Collection[str]" = (),
    ) -> Estimate:
        logits = list(self._biases)
        message = read_message(self._lexicon, text, prev_assistant, prev_tools, after_interrupt, via, n)
        signals = message.signals
        if usual:
            message.signals = {name for name in signals if name.removeprefix("opening ") not in usual}
            message.cues = message.cues.difference(usual)
        self._add(logits, message, range(ROW))
        if next_assistant:
            self._add(logits, read_reply(self._lexicon, next_assistant), REPLY_HEADS)
        return Estimate(logits, signals, usual, bool(next_assistant))

    def decide(self, estimate: Estimate) -> Judgement:
        score, heat, cuts = estimate.score, estimate.heat, self._cuts[estimate.replied]
        friction = score >= cuts["friction"]
        kind = estimate.kind if friction else "none"
        sure = score >= cuts["high"] or "outright" in estimate.signals
        confidence = "high" if sure else "medium" if score >= cuts["medium"] else "low"
        level = 0 if heat < cuts["curt"] or not friction else 1 if heat < cuts["irritated"] else estimate.top_level
        likely = score + estimate.durable >= cuts["likely"]
        score, durable = round(score, 4), round(estimate.durable, 4)
        return Judgement(friction, kind, confidence, score, durable, level, likely, estimate.signals)

    def _add(self, logits: list[float], evidence: "Evidence", heads: range) -> None:
        table = self._table
        blocks = (
            (b"".join([self._signals.get(name, b"") for name in evidence.signals]), 1.0),
            (b"".join([self._cues.get(name, b"") for name in evidence.cues]), evidence.weight),
            (b"".join([table[(at := key % SLOTS * ROW) : at + ROW] for key in evidence.hashes]), evidence.weight),
        )
        for (rows, weight), steps in zip(blocks, self._steps, strict=True):
            offset = ZERO * len(rows) // ROW
            for head in heads:
                logits[head] += (sum(rows[head::ROW]) - offset) * steps[head] * weight


_shipped: list[Model] = []


def judge(
    text: str,
    *,
    prev_assistant: str = "",
    prev_tools: "Sequence[str]" = (),
    after_interrupt: bool = False,
    via: str = "prompt",
    n: int = 1,
    next_assistant: str = "",
    usual: "Collection[str]" = (),
) -> Judgement:
    """Judge what a person typed, given what the agent did just before and, if known, the start of its reply.

    `n` is the turn's place in its conversation, from 0. `usual` names signals that are this person's normal manner:
    they are reported but count for nothing.
    """
    start = text[:LIMIT].lstrip("\ufeff").lstrip()
    if not start and len(text) <= LIMIT:
        return Judgement(False, "none", "low", 0.0, 0.0, 0, False)
    if start.lower().startswith(REMEMBER):
        return Judgement(True, "preference", "high", 1.0, 1.0, 0, True)
    if not _shipped:
        with open(WEIGHTS, "rb", buffering=0) as file:
            _shipped.append(Model(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)))
    model = _shipped[0]
    return model.decide(
        model.estimate(text, prev_assistant, prev_tools, after_interrupt, via, n, next_assistant, usual)
    )
