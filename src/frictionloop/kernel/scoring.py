"""Judge one typed turn with the trained model. docs/detector.md gives the method; training/ writes the weights."""

import marshal
import mmap

from frictionloop.kernel.cues import evidence
from frictionloop.kernel.typed_text import LIMIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

WEIGHTS = __file__.rpartition("scoring.")[0] + "weights.bin"
HEADS = ("friction", "durable", "friction with reply", "durable with reply", "failure", "preference", "heat")
SLOTS = 1 << 17
ROW = 8  # A slot holds one byte for each head, offset by 128.


class Judgement:
    """What the model makes of a turn. `score` and `durable` are probabilities; `likely` turns are worth a closer look."""

    __slots__ = ("confidence", "durable", "friction", "kind", "level", "likely", "score")

    def __init__(
        self, friction: bool, kind: str, confidence: str, score: float, durable: float, level: int, likely: bool
    ) -> None:
        self.friction = friction
        self.kind = kind
        self.confidence = confidence
        self.score = score
        self.durable = durable
        self.level = level
        self.likely = likely


class Model:
    def __init__(self, path: str) -> None:
        with open(path, "rb", buffering=0) as file:
            self.table = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self.lexicons, self.signals, self.steps, self.cuts = marshal.loads(self.table[SLOTS * ROW :])

    def judge(self, *turn) -> Judgement:
        signals, bags = evidence(self.lexicons, *turn)
        rows = [self.signals[name] for name in (*sorted(signals), "bias") if name in self.signals]
        logits = list(map(sum, zip(*rows, strict=True)))
        table = self.table
        for bag in bags:
            block = b"".join([table[(at := key % SLOTS * ROW) : at + ROW] for key in bag])
            for head, step in enumerate(self.steps):
                logits[head] += (sum(block[head::ROW]) - 128 * len(bag)) * step / (len(bag) + 4) ** 0.5
        first = 2 if turn[-1] else 0
        score, durable = (1 / (1 + 2.718281828 ** -logit) for logit in logits[first : first + 2])
        failure, preference, heat = logits[4:]
        cuts = self.cuts[bool(turn[-1])]
        friction = score >= cuts["friction"]
        kind = "preference" if preference > 0 else "failure" if failure > 0 else "correction"
        confidence = "high" if score >= cuts["high"] else "medium" if friction else "low"
        level = 0 if heat < cuts["curt"] else 1 if heat < cuts["irritated"] else 2 + ("said:abuse" in signals)
        likely = score + durable >= cuts["likely"]
        return Judgement(friction, kind if friction else "none", confidence, score, durable, level, likely)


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
) -> Judgement:
    """Judge what a person typed, given what the agent did just before and, if known, the start of its reply."""
    if text[:LIMIT].lstrip()[:9].lower() == "remember:":
        return Judgement(True, "preference", "high", 1.0, 1.0, 0, True)
    if not _shipped:
        _shipped.append(Model(WEIGHTS))
    return _shipped[0].judge(text, prev_assistant, prev_tools, after_interrupt, via, n, next_assistant)
