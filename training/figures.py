"""How well judgements agree with the labels."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

from frictionloop.kernel.scoring import Judgement
from training.examples import Example


def describe(examples: Sequence[Example], judgements: Sequence[Judgement]) -> str:
    kind, durable, level = (np.array([getattr(e, name) for e in examples]) for name in ("kind", "durable", "level"))
    said = {name: np.array([getattr(j, name) for j in judgements]) for name in Judgement.__slots__ if name != "signals"}
    friction, found = kind != "none", (kind != "none") & said["friction"]
    irritated = said["level"] >= 2
    figures = {
        "friction": f"{_rates(friction, said['friction'])}, AP {average_precision_score(friction, said['score']):.3f}",
        "high confidence": _rates(friction, said["confidence"] == "high"),
        "kind": f"right for {(kind == said['kind'])[found].mean():.3f} of the friction found",
        "durable": f"AP {average_precision_score(durable, said['durable']):.3f} (by chance {durable.mean():.3f})",
        "likely": f"{said['likely'].mean():.3f} of turns, holding {said['likely'][durable].mean():.3f} of the durable",
        "level 2 and up": f"{irritated[level == 0].mean():.2%} of calm turns, "
        f"{irritated[level >= 2].sum()} of {(level >= 2).sum()} irritated ones",
    }
    return "\n".join(f"  {name:<16} {figure}" for name, figure in figures.items())


def _rates(truth: np.ndarray, said: np.ndarray) -> str:
    precision, recall, f1, _ = precision_recall_fscore_support(truth, said, average="binary", zero_division=0)
    return f"precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}"
