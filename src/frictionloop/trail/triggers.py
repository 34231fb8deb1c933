"""The trigger map: how far a kind of friction in a command is to be believed, whatever its caller thinks."""

from pathlib import Path

from msgspec import Struct

from frictionloop.files import read_as
from frictionloop.model import LOGGED_KINDS, Confidence
from frictionloop.trail.logs import own_folder

WEIGHTS: dict[Confidence, float] = {"high": 1.0, "medium": 0.6, "low": 0.3}
USER_MAPS = "triggers/*.toml"
_FORMER_NAMES = {"evolve-wrap": "evolve"}


class Trigger(Struct, forbid_unknown_fields=True):
    command: str  # or "*"
    type: str
    confidence: Confidence
    tool: str = "*"
    when: str = ""  # for the reader

    def __post_init__(self) -> None:
        if self.type not in LOGGED_KINDS:
            raise ValueError(f"unknown type {self.type!r}")


class _Map(Struct, forbid_unknown_fields=True):
    trigger: list[Trigger] = []


def confidence_of(tool: str, command: str, friction_type: str, claimed: Confidence) -> Confidence:
    """The map's confidence where it has a row, else the caller's.

    The person's maps come before ours, and a row that names the command or the tool before one that does not.
    Where equal rows differ, the caller may choose among them; otherwise the lowest holds.
    """
    commands = ("*", command, _FORMER_NAMES.get(command))
    for paths in (sorted(own_folder().glob(USER_MAPS)), [Path(__file__).with_name("triggers.toml")]):
        rows = [
            row
            for path in paths
            for row in read_as(path, _Map).trigger
            if row.type == friction_type and row.command in commands and row.tool in ("*", tool)
        ]
        if rows:
            closest = max(map(_closeness, rows))
            allowed = {row.confidence for row in rows if _closeness(row) == closest}
            return claimed if claimed in allowed else min(allowed, key=WEIGHTS.__getitem__)
    return claimed


def _closeness(row: Trigger) -> tuple[bool, bool]:
    return row.command != "*", row.tool != "*"
