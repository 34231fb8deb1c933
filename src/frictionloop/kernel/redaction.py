"""Secrets out of text. `re` is imported only for text that may hold one, so quick commands stay quick."""

from frictionloop.kernel.secret_patterns import PATTERNS, RANDOM_RUN

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re
    from collections.abc import Collection

MASK = "[redacted]"

_HINTS = [(hint.encode(), pattern) for _, hints, pattern, _ in PATTERNS for hint in hints]
_RUNS = bytes(97 if chr(code).isascii() and chr(code).isalnum() else 32 for code in range(256))


def redact(text: str) -> str:
    """The text with each secret's value masked. The words around it stay."""
    return redactions([text]).get(text, text)


def redactions(texts: "Collection[str]") -> dict[str, str]:
    """The masked form of those texts that hold a secret. Hints are looked for in all of them at once."""
    ordered = list(texts)
    joined = "\0".join([text.replace("\0", " ") for text in ordered]).encode("utf-8", "replace").lower()
    suspects: dict[int, dict[str, None]] = {}
    for hint, pattern in _HINTS:
        if hint in joined:
            for number in _pieces_holding(joined, hint):
                suspects.setdefault(number, {})[pattern] = None
    runs = b"\0".join([piece.translate(_RUNS) for piece in joined.split(b"\0")])
    for number in _pieces_holding(runs, b"a" * 32):
        suspects.setdefault(number, {})[RANDOM_RUN] = None
    changed = {}
    for number, patterns in suspects.items():
        import re

        text = ordered[number]
        for pattern in patterns:
            text = re.sub(pattern, _masked, text)
        if text != ordered[number]:
            changed[ordered[number]] = text
    return changed


def _pieces_holding(joined: bytes, needle: bytes) -> list[int]:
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
