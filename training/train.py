"""From labelled turns to a weights file, with thresholds set by cross-validation grouped by owner."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import GroupKFold

from frictionloop.kernel.cues import Lexicon
from frictionloop.kernel.scoring import Estimate, Judgement, Model
from training.cuts import choose_cuts
from training.design import build_design
from training.examples import Example
from training.fit import Cuts, fit, pack
from training.lexicon import compile_cues
from training.made_up import read_made_up

FOLDS = 6


@dataclass(frozen=True)
class Fold:
    """Some owners' turns, and a model that saw none of them."""

    turns: list[Example]
    model: Model


@dataclass(frozen=True)
class Trained:
    weights: bytes
    folds: list[Fold]

    def unseen(self, *, reply: bool) -> tuple[list[Example], list[Judgement]]:
        """Every real turn, and its judgement by the model that saw nothing of its owner's."""
        judgements = [fold.model.decide(estimate) for fold in self.folds for estimate in _estimates(fold, reply)]
        return [turn for fold in self.folds for turn in fold.turns], judgements


def train(real: Sequence[Example]) -> Trained:
    cues = compile_cues()
    examples = [*real, *read_made_up(real)]
    design = build_design(examples, Lexicon(*cues))
    owners = np.array([example.owner for example in examples])

    splits = [held_out for _, held_out in GroupKFold(FOLDS).split(real, groups=[turn.owner for turn in real])]
    # The made-up turns that were modelled on an owner's are held out with them.
    fits = [fit(examples, design, ~np.isin(owners, owners[held_out])) for held_out in splits]

    def folds(cuts: Cuts) -> list[Fold]:
        return [
            Fold([real[index] for index in held_out], Model(pack(fitted, cues, cuts)))
            for held_out, fitted in zip(splits, fits, strict=True)
        ]

    uncut = folds([])
    turns = [turn for fold in uncut for turn in fold.turns]
    cuts = [
        choose_cuts(turns, [each for fold in uncut for each in _estimates(fold, reply)], reply)
        for reply in (False, True)
    ]
    return Trained(pack(fit(examples, design, np.ones(len(examples), bool)), cues, cuts), folds(cuts))


def _estimates(fold: Fold, reply: bool) -> list[Estimate]:
    return [fold.model.estimate(*turn.turn[:-1], turn.next_assistant if reply else "") for turn in fold.turns]
