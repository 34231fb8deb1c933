"""Fit the model's heads, and pack them as the kernel reads them."""

import marshal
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

# For each head: the inverse penalty, and what a made-up turn weighs against a real one. Chosen by cross-validation.
SETTINGS = {
    "live": (0.5, 1.0),
    "with reply": (0.5, 0.7),
    "durable": (0.06, 1.5),
    "failure": (1.0, 1.0),
    "preference": (2.0, 1.0),
    "irritated": (2.0, 1.0),
}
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
    made_up = np.array([not example.owner for example in examples])
    heated = np.array([example.level > 0 for example in examples])
    tasks = {
        "live": (chosen, friction),
        "with reply": (chosen, friction),
        "durable": (chosen & friction, np.array([example.durable for example in examples])),
        "failure": (chosen & friction, kinds == "failure"),
        "preference": (chosen & friction, kinds == "preference"),
        "irritated": (chosen & friction, np.array([example.level >= 2 for example in examples])),
    }
    weights, biases = [], []
    for head in HEADS:
        rows, truth = tasks[head]
        freedom, made_up_weight = SETTINGS[head]
        matrix = (design.with_reply if HEADS.index(head) in REPLY_HEADS else design.message)[rows]
        scales = _tellingness(matrix, truth[rows])
        emphasis = np.where(made_up, made_up_weight, 1.0) * np.where(heated & (truth is friction), HEATED_WEIGHT, 1.0)
        regression = LogisticRegression(C=freedom, solver="liblinear", intercept_scaling=5, random_state=0)
        regression.fit(matrix @ sparse.diags(scales), truth[rows], emphasis[rows])
        weights.append(regression.coef_[0] * scales * design.scales)
        biases.append(round(float(regression.intercept_[0]), 4))
    return Fitted(design.columns, np.array(weights).T, biases)


def _tellingness(matrix: sparse.csr_matrix, truth: np.ndarray) -> np.ndarray:
    """How freely each column's weight may grow: more, the more unevenly the two classes hold it."""
    yes, no = ((matrix[side].getnnz(axis=0) + _PRIOR_TURNS * side.mean()) / side.sum() for side in (truth, ~truth))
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
