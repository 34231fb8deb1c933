"""The made-up turns in made_up/, whose README.md explains each kind."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from training.examples import Example

_FOLDER = Path(__file__).with_suffix("")


def read_made_up(real: Sequence[Example]) -> list[Example]:
    """For the detector. Those modelled on a turn that is not among the real ones are left out."""
    by_id = {turn.id: turn for turn in real}
    return [*_written(), *_rephrased(by_id), *_simulated(by_id)]


def read_practice_turns() -> list[Example]:
    """Each with its practice as its theme."""
    turns = []
    for practice, line in _lines("practices.txt"):
        text, reply = _exchange(line)
        turns.append(Example(text, "correction", True, 0, source="practice", next_assistant=reply, theme=practice))
    return turns


def _written() -> Iterator[Example]:
    for heading, line in _lines("written/*.txt"):
        labels, _, level = heading.partition(" level ")
        kind, _, durable = labels.partition(" ")
        text, reply = _exchange(line)
        yield Example(text, kind, bool(durable), int(level or 0), source="written", next_assistant=reply)


def _rephrased(real: dict[str, Example]) -> Iterator[Example]:
    for _, line in _lines("rephrased/*.txt"):
        id, _, rest = line.partition(" | ")
        if id in real:
            text, reply = _exchange(rest)
            yield replace(real[id], source="rephrased", text=text, next_assistant=reply)


def _simulated(real: dict[str, Example]) -> Iterator[Example]:
    for id, line in _lines("simulated.txt"):
        if id in real:
            labels, _, rest = line.partition(" | ")
            kind, *marks = labels.split()
            text, reply = _exchange(rest)
            yield Example(
                text,
                kind,
                durable="durable" in marks,
                level=0,
                source="simulated",
                owner=real[id].owner,
                prev_assistant="?" if "asked" in marks else "" if "first" in marks else ".",
                prev_tools=("Edit",) if "edits" in marks else ("Bash",) if "tools" in marks else (),
                after_interrupt="interrupted" in marks,
                n=0 if "first" in marks else 1,
                next_assistant=reply,
            )


def _lines(pattern: str) -> Iterator[tuple[str, str]]:
    """Each line of the files, after the `[heading]` that it stands under."""
    for path in sorted(_FOLDER.glob(pattern)):
        heading, previous = "", ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if not previous and line.startswith("[") and line.endswith("]"):
                heading = line[1:-1]
            elif line and not line.startswith("# "):
                yield heading, line
            previous = line


def _exchange(line: str) -> tuple[str, str]:
    text, _, reply = line.replace("\\n", "\n").partition(" => ")
    return text, reply
