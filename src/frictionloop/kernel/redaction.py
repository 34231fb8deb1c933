"""Secrets out of text. `re` is imported only for text that may hold one, so quick commands stay quick."""

from frictionloop.kernel.random_values import without_random_values
from frictionloop.kernel.secret_patterns import PATTERNS, RANDOM_RUNS

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re
    from collections.abc import Collection
    from typing import Any

MASK = "[redacted]"

_HINTS: dict[bytes, list[int]] = {}
for _row, (_, _hints, _, _) in enumerate(PATTERNS):
    for _hint in _hints:
        _HINTS.setdefault(_hint.encode(), []).append(_row)
_HINT_LIST = list(_HINTS)
_COMPILED: "dict[str, re.Pattern[str]]" = {}
_SEARCH: "list[Any]" = []
_MANY = 300  # texts in a process's life: only a scan or an import has more, and pays for loading re2
_EXAMINED = [0]
_ALPHANUMERIC = b"abcdefghijklmnopqrstuvwxyz0123456789"


def redact(text: str) -> str:
    """The text with each secret's value masked. The words around it stay."""
    return redactions([text]).get(text, text)


def redactions(texts: "Collection[str]") -> dict[str, str]:
    """The masked form of those texts that hold a secret. Hints are looked for in all of them at once."""
    ordered = list(texts)
    joined = "\0".join(ordered)
    if joined.count("\0") >= len(ordered):
        joined = "\0".join([text.replace("\0", " ") for text in ordered])
    lowered = joined.encode("utf-8", "replace").lower()
    suspects: dict[int, set[int]] = {}
    _EXAMINED[0] += len(ordered)
    for hint in _hints_in(lowered) if _EXAMINED[0] > _MANY else filter(lowered.__contains__, _HINTS):
        for number in pieces_holding(lowered, hint):
            suspects.setdefault(number, set()).update(_HINTS[hint])
    tried = {number: [PATTERNS[row][2] for row in sorted(rows)] for number, rows in suspects.items()}
    for length, signs, pattern in RANDOM_RUNS:
        alike = bytes.maketrans(_ALPHANUMERIC + signs, b"a" * len(_ALPHANUMERIC + signs))
        for number in pieces_holding(lowered.translate(alike), b"a" * length):
            tried.setdefault(number, []).append(pattern)
    changed = {}
    for number, patterns in tried.items():
        text = ordered[number]
        for pattern in patterns:
            if _may_match(pattern, text):
                text = _compiled(pattern).sub(_masked, text)
        if text != ordered[number]:
            changed[ordered[number]] = text
    left = [changed.get(text, text) for text in ordered] if changed else ordered
    if further := without_random_values(left, MASK):
        changed |= {text: further[safe] for text, safe in zip(ordered, left, strict=True) if safe in further}
    return changed


def _hints_in(lowered: bytes) -> list[bytes]:
    """One pass for all the hints, in place of one for each."""
    if not _SEARCH:
        import re2

        search = re2.Set.SearchSet()
        for hint in _HINT_LIST:
            search.Add(re2.escape(hint))
        search.Compile()
        _SEARCH.append(search)
    return [_HINT_LIST[index] for index in _SEARCH[0].Match(lowered) or ()]


def _may_match(pattern: str, text: str) -> bool:
    """`re` is several times slower when it ignores case. Mostly, searching the lower-case text tells the same."""
    exact = pattern.removeprefix("(?i)")
    if exact == pattern or not (text.isascii() or _has_plain_cases(text)):
        return True
    return _compiled(exact).search(text.lower()) is not None


def _has_plain_cases(text: str) -> bool:
    """Not so with the long s or the Turkish i's, which `re` takes for s and i."""
    return text.lower() == text.upper().lower() and "İ" not in text


def _compiled(pattern: str) -> "re.Pattern[str]":
    if pattern not in _COMPILED:
        import re

        _COMPILED[pattern] = re.compile(pattern)
    return _COMPILED[pattern]


def pieces_holding(joined: bytes, needle: bytes) -> list[int]:
    """Of many texts joined by NULs, the numbers of those that hold the needle. Few do, as a rule."""
    numbers, number, start = [], 0, 0
    while (found := joined.find(needle, start)) >= 0:
        number += joined.count(b"\0", start, found)
        numbers.append(number)
        start = joined.find(b"\0", found)
        if start < 0:
            break
    return numbers


def _masked(match: "re.Match[str]") -> str:
    """A pattern's last group is the secret; with no group, all of it is."""
    start, end = match.span(match.lastindex or 0)
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]
