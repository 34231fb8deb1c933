"""Which lines are worth parsing for a ban. Its trigger finds each `git push`; this finds those that may have `-f`."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from frictionloop.kernel.command_patterns import required_words

if TYPE_CHECKING:
    from frictionloop.kernel.command_patterns import Pattern

_QUOTING = r"""'"\\$\r\n"""  # what the shell may drop from the middle of a word
_PLAIN = re.compile(r"[\w./:@+-]+")
_ESCAPES = re.compile(r"""\$[\\"\r\n]*'""")


def sift(patterns: "Sequence[Pattern]", lines: set[str]) -> set[str]:
    """Those in which one of the patterns matches a command, and a few others."""
    # With a variable, or with escapes such as $'\t', a line can run words that it does not show.
    kept = {line for line in lines if "$" in line and ("=" in line or _ESCAPES.search(line))}
    for pattern in patterns:
        likely: Iterable[str] = lines
        for spellings in filter(_are_plain, required_words(pattern)):
            likely = filter(re.compile("|".join(map(_written, spellings))).search, likely)
        kept.update(likely)
    return kept


def _are_plain(spellings: list[str]) -> bool:
    return all(map(_PLAIN.fullmatch, spellings))


def _written(word: str) -> str:
    if len(word) == 2 and word[0] == "-":  # it may be one of several, as in `-uf`, but is not the end of `fix-perf`
        return rf"-(?<![a-z-]-)[\w{_QUOTING}]*{re.escape(word[1])}"
    ending = "(?![a-z-])" if word.startswith("--") else ""
    return f"[{_QUOTING}]*".join(map(re.escape, word)) + ending
