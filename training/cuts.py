"""Choose the thresholds from estimates of turns that the model had not seen."""

from collections.abc import Sequence

import numpy as np

from frictionloop.kernel.scoring import Estimate
from training.examples import Example

# The surest share of friction, without the reply and with it. Each has a cross-validated precision of about 0.92, for a
# promise of 0.85 on strangers. Precision falls so slowly there that a cut set by it would jump at each training.
HIGH_RECALL = (0.17, 0.23)
LIKELY_SHARE = 0.37  # Keeps a model's pack under a 25th of the text.
CALM_READ_AS_CURT = 0.04
CALM_READ_AS_IRRITATED = 0.008  # An upper bound, as only friction gets a level.


def choose_cuts(examples: Sequence[Example], estimates: Sequence[Estimate], reply: bool) -> dict[str, float]:
    friction = np.array([example.kind != "none" for example in examples])
    scores = np.array([estimate.score for estimate in estimates])
    calm = [estimate for estimate, example in zip(estimates, examples, strict=True) if example.level == 0]
    cuts = {
        "friction": _best_f1_cut(friction, scores),
        "medium": 0.5,
        "high": np.quantile(scores[friction], 1 - HIGH_RECALL[reply]),
        "likely": np.quantile([estimate.score + estimate.durable for estimate in estimates], 1 - LIKELY_SHARE),
        "curt": np.quantile([estimate.heat for estimate in calm], 1 - CALM_READ_AS_CURT),
        "irritated": np.quantile([e.heat if e.top_level > 1 else 0 for e in calm], 1 - CALM_READ_AS_IRRITATED),
    }
    cuts["medium"] = min(max(cuts["medium"], cuts["friction"]), cuts["high"])
    return {name: round(float(cut), 4) for name, cut in cuts.items()}


def _best_f1_cut(truth: np.ndarray, scores: np.ndarray) -> float:
    """For true probabilities that is half the best F1, which is steadier than the place of the peak."""
    candidates = np.arange(0.1, 0.7, 0.01)
    said = scores >= candidates[:, None]
    f1 = 2 * (said & truth).sum(axis=1) / (said.sum(axis=1) + truth.sum())
    return float(f1.max() / 2)
