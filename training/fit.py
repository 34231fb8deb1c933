"""Fit the model's heads, and pack them as the kernel reads them."""

import marshal
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from frictionloop.kernel.scoring import HEADS, REPLY_HEADS, ROW, SLOTS, ZERO
from training.design import Column, Design
from training.examples import Example
from training.lexicon import CueTable

Cuts = list[dict[str, float]]  # Without the reply, then with it.

# For each head: the inverse penalty, and what each kind of made-up turn weighs against a real one.
# Chosen by cross-validation. Simulated turns have no level.
SETTINGS = {
    "live": (0.5, {"written": 1.0, "rephrased": 0.8, "simulated": 0.35}),
    "with reply": (0.5, {"written": 1.0, "rephrased": 0.8, "simulated": 0.35}),
    "durable": (0.02, {"written": 1.5, "rephrased": 0.3, "simulated": 0.3}),
    "failure": (1.0, {"written": 1.0, "rephrased": 0.8, "simulated": 0.5}),
    "preference": (2.0, {"written": 1.0, "rephrased": 0.8, "simulated": 0.5}),
    "irritated": (2.0, {"written": 1.0, "rephrased": 0.8, "simulated": 0.0}),
}
_SHARING = 0.7
_UNREPHRASED = 1.8  # Mostly "yes" and "commit". Without this, a very short message would look like friction.
HEATED_WEIGHT = 2.0  # A curt or irritated turn is the surest example of friction.
_PRIOR_TURNS = 2
_MARSHAL_VERSION = 2  # Later ones record object identity, so that equal models could give different bytes.


@dataclass(frozen=True)
class Fitted:
    columns: list[Column]
    weights: np.ndarray  # One row for each column, one column for each head.
    biases: list[float]


def fit(examples: Sequence[Example], design: Design, chosen: np.ndarray) -> Fitted:
    """Train on the examples that the mask chooses."""
    kinds = np.array([example.kind for example in examples])
    friction = kinds != "none"
    graded = np.array([example.borderline or float(example.kind != "none") for example in examples])
    heated = np.array([example.level > 0 for example in examples])
    share = _shares(examples)
    of_any_turn = chosen * share * np.where(heated, HEATED_WEIGHT, 1.0)
    of_friction = chosen * share * friction
    tasks = {
        "live": (of_any_turn, graded),
        "with reply": (of_any_turn, graded),
        "durable": (of_friction, np.array([example.durable for example in examples])),
        "failure": (of_friction, kinds == "failure"),
        "preference": (of_friction, kinds == "preference"),
        "irritated": (of_friction, np.array([example.level >= 2 for example in examples])),
    }
    weights, biases = [], []
    for head in HEADS:
        emphasis, targets = tasks[head]
        freedom, by_source = SETTINGS[head]
        emphasis = emphasis * [by_source.get(example.source, 1.0) for example in examples]
        rows = emphasis > 0
        matrix = (design.with_reply if HEADS.index(head) in REPLY_HEADS else design.message)[rows]
        head_weights, bias = _regression(matrix, targets[rows].astype(float), emphasis[rows], freedom)
        weights.append(head_weights * design.scales)
        biases.append(round(bias, 4))
    return Fitted(design.columns, np.array(weights).T, biases)


def _shares(examples: Sequence[Example]) -> np.ndarray:
    """Rephrasings of one turn say much the same, so each counts for less. A turn that has none stands in for them."""
    counts = Counter(example.id for example in examples if example.source == "rephrased")

    def share(example: Example) -> float:
        if example.source == "rephrased":
            return float(counts[example.id] ** -_SHARING)
        return _UNREPHRASED if example.source == "real" and not counts[example.id] else 1.0

    return np.array(list(map(share, examples)))


def _regression(
    matrix: sparse.csr_matrix, targets: np.ndarray, emphasis: np.ndarray, freedom: float
) -> tuple[np.ndarray, float]:
    """A target between 0 and 1 is fitted as a yes and a no that share the turn's weight."""
    scales = _tellingness(matrix, targets)
    yes, no = np.flatnonzero(targets > 0), np.flatnonzero(targets < 1)
    regression = LogisticRegression(C=freedom, solver="liblinear", intercept_scaling=5, random_state=0)
    regression.fit(
        matrix[np.r_[yes, no]] @ sparse.diags(scales),
        np.arange(len(yes) + len(no)) < len(yes),
        np.r_[(emphasis * targets)[yes], (emphasis * (1 - targets))[no]],
    )
    return regression.coef_[0] * scales, float(regression.intercept_[0])


def _tellingness(matrix: sparse.csr_matrix, targets: np.ndarray) -> np.ndarray:
    """How freely each column's weight may grow: more, the more unevenly the two classes hold it."""
    held = matrix.sign().T
    yes, no = ((held @ side + _PRIOR_TURNS * side.mean()) / side.sum() for side in (targets, 1 - targets))
    return np.asarray(0.5 + 0.6 * np.abs(np.log(yes / no)))


def pack(fitted: Fitted, lexicon: CueTable, cuts: Cuts) -> bytes:
    (signals, cues, slots), steps = zip(
        *(_quantize(fitted, family) for family in ("signal", "cue", "hash")), strict=True
    )
    empty = bytes([ZERO] * ROW)
    table = b"".join(slots.get(slot, empty) for slot in range(SLOTS))
    arrays = np.array(lexicon.keys, "<u4").tobytes() + np.array(lexicon.places, "<u2").tobytes()
    return table + arrays + marshal.dumps((lexicon.groups, signals, cues, steps, fitted.biases, cuts), _MARSHAL_VERSION)


def _quantize(fitted: Fitted, family: str) -> tuple[dict[str | int, bytes], list[float]]:
    """One family's weights as rows of bytes, and what a step of one is worth to each head."""
    places = [place for place, column in enumerate(fitted.columns) if column[0] == family]
    weights = fitted.weights[places]
    steps = np.ceil(np.abs(weights).max(axis=0) / (ZERO - 1) * 1e5 + 1) / 1e5
    rows = (np.round(weights / steps) + ZERO).astype(np.uint8)
    return {fitted.columns[place][1]: row.tobytes() for place, row in zip(places, rows, strict=True)}, steps.tolist()
