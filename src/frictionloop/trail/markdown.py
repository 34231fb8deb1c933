"""Other people's text inside the pages that we write. It stays text, on one line, and holds no secret."""

import re

from frictionloop.kernel.redaction import redact
from frictionloop.phrasing import clipped

# An underscore inside a word is no markup, and escaping it would make names hard to read.
_MARKUP = re.compile(r"[\\`*\[\]<~]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|^[#>+-]")
_CONTROL = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def one_line(text: str, limit: int = 200) -> str:
    return clipped(_CONTROL.sub(" ", redact(text)), limit)


def plain(text: str, limit: int = 200) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text, limit))


def code(text: str) -> str:
    line = one_line(text)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def section(title: str, items: list[str], when_empty: str) -> str:
    body = "\n".join(items) or f"- {when_empty}"
    return f"## {title}\n\n{body}\n"
