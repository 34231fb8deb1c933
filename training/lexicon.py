"""Compile the written cues in cues.toml to the hashed form that ships with the weights."""

import re
import tomllib
from pathlib import Path
from zlib import crc32

from frictionloop.kernel.cues import extend
from frictionloop.kernel.features import tokens

Lexicons = dict[str, dict[int, tuple[str, ...]]]


def compile_lexicons() -> Lexicons:
    sections = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
    return {section: _compile(section, groups) for section, groups in sections.items()}


def _compile(section: str, groups: dict[str, str]) -> dict[int, tuple[str, ...]]:
    lexicon: dict[int, tuple[str, ...]] = {}
    for group, phrases in groups.items():
        name = f"{section}:{group}"
        for phrase in re.split(r"[|\n]", phrases.strip()):
            first, *rest = _tokens(phrase.strip())
            key = crc32(first)
            for token in rest:
                lexicon.setdefault(key, ())
                key = extend(key, token)
            lexicon[key] = tuple(sorted({*lexicon.get(key, ()), name}))
    return lexicon


def _tokens(phrase: str) -> list[bytes]:
    return [b"^"] * phrase.startswith("^") + tokens(phrase) + [b"$"] * phrase.endswith("$")
