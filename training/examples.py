"""Labelled turns, and the corpus of real ones."""

import json
import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Example:
    text: str
    kind: str
    durable: bool
    level: int
    id: str = ""
    source: str = "real"  # Or the kind of made-up turn.
    owner: str = ""  # For a made-up turn, that of the real turn that it was modelled on, if any.
    borderline: float | None = None  # How nearly it is friction, where that is not clear-cut.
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
    grades = tomllib.loads(Path(__file__).with_name("borderline.toml").read_text(encoding="utf-8"))
    borderline = {id: grade["target"] for grade in grades.values() for id in grade["turns"].split()}
    return [
        Example(
            **{key: row[key] for key in ("id", "text", "kind", "level", "after_interrupt", "via", "n")},
            **{key: row[key] or "" for key in ("repo", "session", "theme", "rule")},
            durable=bool(row["theme"]),
            owner=row["repo"].partition("/")[0],
            borderline=borderline.get(row["id"]),
            prev_assistant=row["prev_assistant"],
            prev_tools=tuple(row["prev_tools"]),
            next_assistant=row["next_assistant"],
        )
        for row in rows
    ]
