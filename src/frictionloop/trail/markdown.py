"""Other people's text inside the pages that we write. It stays text, on one line, and holds no secret."""

import re

from frictionloop.kernel.redaction import redact
from frictionloop.phrasing import clipped, code_span, one_line

# An underscore inside a word is no markup, and escaping it would make names hard to read.
_MARKUP = re.compile(r"[\\`*\[\]<~]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|^[#>+-]")


def safe_line(text: str, limit: int = 200) -> str:
    return clipped(one_line(redact(text)), limit)


def plain(text: str, limit: int = 200) -> str:
    return _MARKUP.sub(r"\\\g<0>", safe_line(text, limit))


def code(text: str) -> str:
    return code_span(safe_line(text))


def section(title: str, items: list[str], when_empty: str) -> str:
    body = "\n".join(items) or f"- {when_empty}"
    return f"## {title}\n\n{body}\n"
