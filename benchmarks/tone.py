"""How the whole tone engine rates labelled turns, cross-validated by owner, and how often it hears a style request.

python -m benchmarks.tone CORPUS_FOLDER [--show]

Each repository's turns go in time order through one profile, so baselines and repeated questions count. The corpus
has no times of replies, so a response time is taken from the person's previous message.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

from frictionloop.hosts.lines import seconds
from frictionloop.kernel.tone_topics import mentions_style
from frictionloop.kernel.typed_text import typed_text
from frictionloop.tone.levels import read_turn
from frictionloop.tone.profile import Profile
from frictionloop.tone.requests import phrase_requests_in, requests_in
from training.examples import read_corpus
from training.train import train


def rate_turns(fold, rows):
    """The engine's level for each of the fold's turns, by id."""

    def judge(text, *, prev_assistant, usual):
        return fold.model.decide(fold.model.estimate(text, prev_assistant, (), False, "prompt", 1, "", usual))

    profiles, levels = defaultdict(Profile), {}
    for turn in sorted(fold.turns, key=lambda turn: seconds(rows[turn.id]["ts"])):
        profile, now = profiles[rows[turn.id]["repo"]], seconds(rows[turn.id]["ts"])
        levels[turn.id] = read_turn(profile, typed_text(turn.text), now, turn.prev_assistant, judge).level
        exchange = profile.exchange
        exchange.heard, exchange.replied, exchange.unanswered = now, now, True
    return levels


def main(folder, show):
    files = [folder / "train.jsonl", folder / "dev.jsonl"]
    rows = {row["id"]: row for file in files for row in map(json.loads, file.read_bytes().splitlines())}
    folds = train([turn for file in files for turn in read_corpus(file)]).folds
    levels = {id: level for fold in folds for id, level in rate_turns(fold, rows).items()}
    for name, labels in (("calm", {0}), ("curt", {1}), ("irritated", {2, 3})):
        given = Counter(levels[id] for id, row in rows.items() if row["level"] in labels)
        high, total = given[2] + given[3], given.total()
        print(f"{name:<10}{total:>6} turns: {high:>3} at level 2 or 3 ({high / total:.2%}), {given[1]} at level 1")

    typed = [typed_text(row["text"], keep_quoted=True) for row in rows.values()]
    gated = list(filter(mentions_style, typed))
    asking = [
        text
        for text in gated
        if any(each.wanted for each in requests_in(text)) or any(banned for _, banned in phrase_requests_in(text))
    ]
    print(
        f"{len(gated) / len(typed):.1%} of turns pass the quick test; {len(asking)} of {len(typed)} start a constraint"
    )
    for text in asking if show else ():
        print(" ", repr(text[:300]))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), "--show" in sys.argv)
