"""Compile the written cues in cues.toml to the hash table that ships with the weights."""

import re
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from frictionloop.kernel import cues
from frictionloop.kernel.features import tokens
from training.practices import telling_phrases

_SECTIONS = {
    "said": cues.SAID,
    "reply": cues.REPLY,
    "pasted": cues.PASTED,
    "capitals": cues.CAPITALS,
}


class CueTable(NamedTuple):
    """The arguments of the kernel's Lexicon."""

    keys: list[int]
    places: list[int]
    groups: list[tuple[str, ...]]


def compile_cues() -> CueTable:
    named = {key: tuple(sorted(names)) for key, names in _groups_by_phrase().items()}
    table = CueTable([0] * cues.CUE_SLOTS, [0] * cues.CUE_SLOTS, sorted(set(named.values())))
    for key, names in named.items():
        slot = key % cues.CUE_SLOTS
        while table.keys[slot]:
            slot = (slot + 1) % cues.CUE_SLOTS
        table.keys[slot], table.places[slot] = key, table.groups.index(names)
    return table


def _groups_by_phrase() -> dict[int, set[str]]:
    sections = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
    sections["said"]["practice"] = "|".join(telling_phrases())
    found: dict[int, set[str]] = defaultdict(set)
    for section, groups in sections.items():
        for group, phrases in groups.items():
            for phrase in re.split(r"[|\n]", phrases.strip()):
                first, *rest = _tokens(phrase.strip())
                key = crc32(first, _SECTIONS[section])
                for token in rest:
                    found.setdefault(key, set())
                    key = cues.extend(key, token)
                found[key].add(f"{section}:{group}")
    return found


def _tokens(phrase: str) -> list[bytes]:
    return [cues.START] * phrase.startswith("^") + tokens(phrase) + [cues.END] * phrase.endswith("$")
