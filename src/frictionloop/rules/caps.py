"""How long an instruction file may grow, and what could make room in one that is full."""

import os
from collections.abc import Mapping
from itertools import combinations
from pathlib import Path
from typing import Literal

from msgspec import Struct

from frictionloop.config import load_config
from frictionloop.errors import FrictionError
from frictionloop.hosts import TITLES
from frictionloop.hosts.instructions import Budget, instruction_hosts, peek
from frictionloop.rules.document import printable
from frictionloop.rules.markdown import leads_an_entry, outline, split_lines
from frictionloop.rules.wording import likeness, reads_as_rule

_SUGGESTIONS = 3
_COMPARED = 400  # items; a file that holds more needs more than a merge


class Suggestion(Struct):
    action: Literal["merge", "retire"]
    texts: list[str]
    why: str


class Overrun(Struct):
    host: str
    budget: Budget
    size: int

    def __str__(self) -> str:
        return f"{TITLES[self.host]} loads {self.budget.limit:,} {self.budget.unit} and cuts the rest"


class DocumentFull(FrictionError):
    def __init__(self, message: str, document: str, text: str) -> None:
        super().__init__(message)
        self.document = document
        self.suggestions = ways_to_make_room(text)


def hold(checkout: Path, name: str, path: Path, before: str, after: str, sizes: Mapping[Path, bytes]) -> None:
    """Refuse an edit that makes a file grow past a cap. `sizes` has every file that the same plan changes."""
    lines, cap = len(split_lines(after)), load_config().rules.max_lines
    if lines > max(cap, len(split_lines(before))):
        raise DocumentFull(f"{name} would have {lines:,} lines, and the cap is {cap:,}.", name, before)
    for overrun in overruns(checkout, sizes) if len(after) > len(before) else ():
        if path in map(_real, overrun.budget.paths):
            raise DocumentFull(f"{name} is full: {overrun}, and this would make {overrun.size:,}.", name, before)


def overruns(checkout: Path, planned: Mapping[Path, bytes]) -> list[Overrun]:
    """The hosts' budgets that these files exceed, or would once the planned ones are written."""
    found = []
    for host, instructions in instruction_hosts().items():
        for budget in instructions.budgets(checkout):
            size = sum(_size(path, planned.get(path), budget.unit) for path in set(map(_real, budget.paths)))
            if size > budget.limit:
                found.append(Overrun(host, budget, size))
    return found


def ways_to_make_room(text: str) -> list[Suggestion]:
    """Items that overlap, then those that take the most lines."""
    blocks = [block for block in outline(text).paragraphs() if leads_an_entry(block) and reads_as_rule(block.text)]
    texts = [printable(block.text) for block in blocks[:_COMPARED]]
    pairs = sorted(((likeness(*pair), pair) for pair in combinations(texts, 2)), key=lambda each: -each[0])
    merges = [Suggestion("merge", list(pair), "they overlap") for score, pair in pairs[:_SUGGESTIONS] if score]
    longest = sorted(texts, key=len, reverse=True)[:_SUGGESTIONS]
    return merges + [Suggestion("retire", [each], "it is among the longest") for each in longest]


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _size(path: Path, planned: bytes | None, unit: str) -> int:
    if planned is not None:
        return len(planned if unit == "bytes" else planned.decode("utf-8", "replace"))
    if not os.path.isfile(path):
        return 0
    return (unit == "characters" and len(peek(path))) or path.stat().st_size
