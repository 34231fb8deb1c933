"""From labelled turns to a weights file, with thresholds set by cross-validation grouped by owner."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import GroupKFold

from frictionloop.kernel.scoring import Estimate, Judgement, Model
from training.cuts import choose_cuts
from training.design import build_design
from training.examples import Example, read_made_up
from training.fit import fit, pack
from training.lexicon import compile_lexicons

FOLDS = 6


@dataclass(frozen=True)
class Trained:
    weights: bytes
    # Each real turn, as judged by a model that saw nothing by that turn's owner.
    live: list[Judgement]
    with_reply: list[Judgement]


def train(real: Sequence[Example]) -> Trained:
    lexicons = compile_lexicons()
    examples = [*real, *read_made_up()]
    design = build_design(examples, lexicons)
    everything = np.ones(len(examples), dtype=bool)

    unseen: dict[int, tuple[Estimate, Estimate]] = {}
    for _, held_out in GroupKFold(FOLDS).split(real, groups=[example.owner for example in real]):
        chosen = everything.copy()
        chosen[held_out] = False
        model = Model(pack(fit(examples, design, chosen), lexicons, []))
        for index in held_out:
            turn = real[index].turn
            unseen[index] = model.estimate(*turn[:-1], ""), model.estimate(*turn)
    live, with_reply = zip(*(unseen[index] for index in range(len(real))), strict=True)

    weights = pack(
        fit(examples, design, everything), lexicons, [choose_cuts(real, live), choose_cuts(real, with_reply)]
    )
    decide = Model(weights).decide
    return Trained(weights, list(map(decide, live)), list(map(decide, with_reply)))
