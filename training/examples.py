"""Labelled turns: the corpus's real ones, and the made-up ones in made_up/."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

_HEADING = re.compile(r"\[(correction|failure|preference|none)( durable)?(?: level (\d))?\]")


@dataclass(frozen=True)
class Example:
    text: str
    kind: str
    durable: bool
    level: int
    id: str = ""
    owner: str = ""  # Empty for a made-up turn.
    prev_assistant: str = ""
    prev_tools: tuple[str, ...] = ()
    after_interrupt: bool = False
    via: str = "prompt"
    n: int = 1
    next_assistant: str = ""
    repo: str = ""
    session: str = ""
    theme: str = ""
    rule: str = ""

    @property
    def turn(self) -> tuple[str, str, tuple[str, ...], bool, str, int, str]:
        """What the detector may see, in the order that it takes it."""
        return (
            self.text,
            self.prev_assistant,
            self.prev_tools,
            self.after_interrupt,
            self.via,
            self.n,
            self.next_assistant,
        )


def read_corpus(path: Path) -> list[Example]:
    with path.open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    return [
        Example(
            **{key: row[key] for key in ("id", "text", "kind", "level", "after_interrupt", "via", "n")},
            **{key: row[key] or "" for key in ("repo", "session", "theme", "rule")},
            durable=bool(row["theme"]),
            owner=row["repo"].partition("/")[0],
            prev_assistant=row["prev_assistant"],
            prev_tools=tuple(row["prev_tools"]),
            next_assistant=row["next_assistant"],
        )
        for row in rows
    ]


def read_made_up() -> list[Example]:
    examples = []
    for path in sorted(Path(__file__).with_name("made_up").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if heading := _HEADING.fullmatch(line):
                labels = heading[1], bool(heading[2]), int(heading[3] or 0)
            elif line and not line.startswith("#"):
                text, _, reply = line.replace("\\n", "\n").partition(" => ")
                examples.append(Example(text, *labels, next_assistant=reply))
    return examples
