"""Examples as a sparse matrix, with one column for each signal, thinned cue and hash slot."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from frictionloop.kernel.cues import Evidence, Lexicon, read_message, read_reply
from frictionloop.kernel.scoring import SLOTS
from training.examples import Example

# A column's scale sets how freely its weight may grow under one shared penalty. Chosen by cross-validation.
SIGNAL_SCALE = 0.6
CUE_SCALE = 7.0
HASH_SCALE = 3.2
# Each kind of made-up turn has a rate of friction of its own. A column, not shipped, keeps it out of the other weights.
MADE_UP_SCALE = 2.0
MIN_USES = 3

Column = tuple[str, str | int]  # "signal", "cue" or "made up" with a name, or "hash" with a slot.


@dataclass(frozen=True)
class Design:
    columns: list[Column]
    scales: np.ndarray
    message: sparse.csr_matrix
    with_reply: sparse.csr_matrix


def build_design(examples: Sequence[Example], lexicon: Lexicon) -> Design:
    messages = [read_message(lexicon, *example.turn[:-1]) for example in examples]
    replies = [read_reply(lexicon, example.next_assistant) if example.next_assistant else None for example in examples]
    uses = Counter(key for evidence in messages + replies if evidence for key in evidence.hashes)
    # What is rarer teaches nothing, and leaving it out keeps any one message from being read back.
    common = {key for key, count in uses.items() if count >= MIN_USES}

    message_rows = [
        [*_entries(evidence, common), *([] if example.source == "real" else [(("made up", example.source), 1.0)])]
        for evidence, example in zip(messages, examples, strict=True)
    ]
    reply_rows = [list(_entries(evidence, common)) if evidence else [] for evidence in replies]
    columns = sorted({column for row in message_rows + reply_rows for column, _ in row})
    scale_of = {"signal": SIGNAL_SCALE, "cue": CUE_SCALE, "hash": HASH_SCALE, "made up": MADE_UP_SCALE}
    scales = np.array([scale_of[family] for family, _ in columns])
    message, reply = (_matrix(rows, columns) @ sparse.diags(scales) for rows in (message_rows, reply_rows))
    return Design(columns, scales, message.sorted_indices(), (message + reply).sorted_indices())


def _entries(evidence: Evidence, common: set[int]) -> Iterator[tuple[Column, float]]:
    yield from ((("signal", name), 1.0) for name in evidence.signals)
    yield from ((("cue", name), evidence.weight) for name in evidence.cues)
    yield from ((("hash", key % SLOTS), evidence.weight) for key in evidence.hashes & common)


def _matrix(rows: list[list[tuple[Column, float]]], columns: list[Column]) -> sparse.csr_matrix:
    place = {column: index for index, column in enumerate(columns)}
    cells = [(value, number, place[column]) for number, row in enumerate(rows) for column, value in row]
    values, numbers, places = zip(*cells, strict=True)
    return sparse.csr_matrix((values, (numbers, places)), shape=(len(rows), len(columns)))
