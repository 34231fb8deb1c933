"""Compile the ways of working in practices.toml to the catalogue that ships with the grouping."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from frictionloop.kernel.features import words
from frictionloop.themes.knowledge import Catalogue, Pattern, Practice

_UNINFLECTED = frozenset(["not", "the", "you", "new", "our", "own", "any", "all", "for", "can", "did", "why", "ill"])


def compile_practices() -> Catalogue:
    written, named = _read()
    lists: dict[str, int] = {}
    patterns = defaultdict(list)
    for name, practice in written.items():
        for line in practice["said"].strip().splitlines():
            parts = re.split(r" ([>+]) ", re.sub(r"\$(\w+)", lambda match: named[match[1]], line))
            first, *rest = (lists.setdefault(phrases, len(lists)) for phrases in parts[::2])
            steps = [(holder, operator == ">") for holder, operator in zip(rest, parts[1::2], strict=True)]
            patterns[rest[-1] if rest else first].append(Pattern(name, first, steps))
    practices = {name: Practice(each.get("rule", ""), each.get("routine", False)) for name, each in written.items()}
    return Catalogue(practices, _phrases(lists), dict(patterns))


def telling_phrases() -> Iterator[str]:
    """The phrases that name a practice by themselves, and seldom occur in ordinary work. They are cues as well."""
    for practice in _read()[0].values():
        for line in practice["said"].strip().splitlines():
            if not practice.get("routine") and not re.search(r" [>+] ", line):
                for phrase in line.split("|"):
                    yield from _variants(phrase.split())


def _read() -> tuple[dict[str, Any], dict[str, str]]:
    """The practices, and the named lists of words."""
    written = tomllib.loads(Path(__file__).with_name("practices.toml").read_text(encoding="utf-8"))
    return written, written.pop("words")


def _variants(said: list[str]) -> list[str]:
    inflected = [[form, *said[1:]] for form in _forms(said[0])] + [[*said[:-1], form] for form in _forms(said[-1])]
    return sorted(set(map(" ".join, inflected)))


def _phrases(lists: dict[str, int]) -> dict[str, tuple[int, ...]]:
    holders: dict[str, set[int]] = defaultdict(set)
    for phrases, number in lists.items():
        for said in map(words, phrases.split("|")):
            for variant in _variants(said):
                holders[variant].add(number)
                while variant := variant.rpartition(" ")[0]:
                    holders.setdefault(variant, set())
    return {phrase: tuple(sorted(numbers)) for phrase, numbers in sorted(holders.items())}


def _forms(word: str) -> set[str]:
    """With the regular English endings. A form that is no word does no harm."""
    if not word.isascii() or len(word) < 3 or word in _UNINFLECTED or re.search(r"..(?:(?<!e)ed|ing|ly|[^s]s)$", word):
        return {word}
    if re.search(r"[^aeiou]y$", word):
        return {word, f"{word[:-1]}ies", f"{word[:-1]}ied", f"{word}ing"}
    stems = (
        {word.removesuffix("e"), word + word[-1]}
        if re.search(r"[^aeiou][aeiou][bgnpt]$", word)
        else {word.removesuffix("e")}
    )
    plural = f"{word}es" if word.endswith(("s", "x", "ch", "sh")) else f"{word}s"
    return {word, plural, *(stem + ending for stem in stems for ending in ("ed", "ing"))}
