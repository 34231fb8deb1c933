"""The settings and the user's own phrases, read from their files and compiled for hooks."""

import json
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from frictionloop.config import load_config
from frictionloop.errors import FrictionError
from frictionloop.files import read_text
from frictionloop.kernel.system import data_home
from frictionloop.tone.clauses import flat
from frictionloop.tone.constraints import KINDS

MAX_PHRASES = 5000


class _Entry(Struct, rename="camel"):
    """Its other keys, such as `marker` and `contexts`, are notes for people."""

    id: str
    level: Annotated[int, Meta(ge=0, le=3)]
    severity: Annotated[float, Meta(ge=0, le=1)] = 0.5
    patterns: dict[str, list[str]] | None = None
    suggested_constraints: list[str] = []


class _Evidence(Struct):
    entries: list[_Entry]


def evidence_path() -> Path:
    return Path(data_home(), "friction-evidence.json")


def compiled(*, own_phrases: bool = True) -> dict[str, Any]:
    """What `settings.Settings` is made from."""
    values: dict[str, Any] = msgspec.to_builtins(load_config().tone)
    return values | {"phrases": _own_phrases(evidence_path()) if own_phrases else []}


def _own_phrases(path: Path) -> list[tuple[str, str, int, float, list[str]]]:
    if not path.is_file():
        return []
    try:
        entries = msgspec.convert(json.loads(read_text(path)), _Evidence, strict=False).entries
    except (json.JSONDecodeError, msgspec.ValidationError) as error:
        raise FrictionError(f"{path}: {error}") from error
    found = []
    for entry in entries:
        if unknown := [name for name in entry.suggested_constraints if name not in KINDS]:
            raise FrictionError(f"{path}: {entry.id} names {unknown[0]}. The constraints are {', '.join(KINDS)}.")
        written = {flat(phrase) for phrases in (entry.patterns or {}).values() for phrase in phrases}
        found += [
            (phrase, entry.id, entry.level, entry.severity, entry.suggested_constraints)
            for phrase in sorted(written)
            if phrase.strip()
        ]
    if len(found) > MAX_PHRASES:
        raise FrictionError(f"{path} holds {len(found):,} phrases. The limit is {MAX_PHRASES:,}.")
    return found
