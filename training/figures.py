"""How well judgements agree with the labels."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

from frictionloop.kernel.scoring import Judgement
from frictionloop.themes.grouping import group
from training.examples import Example
from training.themes import by_project, judged_unseen, learn, shared_theme
from training.train import Trained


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


def describe_themes(trained: Trained) -> str:
    """Each fold's projects are grouped with what was learned from the other folds."""
    judged = judged_unseen(trained)
    turns = {each.turn.id: each.turn for each in judged}
    lists = []
    for fold in trained.folds:
        owners = {turn.owner for turn in fold.turns}
        known = learn([each for each in judged if each.turn.owner not in owners])
        for project in by_project(each for each in judged if each.turn.owner in owners):
            groups = [each for each in group([turn.event for turn in project], known) if each.sessions > 1]
            groups.sort(key=lambda each: -each.strength * each.sessions)
            lists.append([shared_theme([turns[event.id] for event in each.events]) for each in groups])
    meetings = {(turn.repo, turn.theme, turn.session) for turn in turns.values() if turn.theme}
    recurring = sum(count > 1 for count in Counter(meeting[:2] for meeting in meetings).values())
    right_in_five, right_in_ten = (sum(len(set(themes[:top]) - {""}) for themes in lists) for top in (5, 10))
    precision = right_in_five / max(1, sum(len(themes[:5]) for themes in lists))
    return f"  precision of top 5 {precision:.3f}, recall in top 10 {right_in_ten / recurring:.3f} (of {recurring})"


def _rates(truth: np.ndarray, said: np.ndarray) -> str:
    precision, recall, f1, _ = precision_recall_fscore_support(truth, said, average="binary", zero_division=0)
    return f"precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}"
