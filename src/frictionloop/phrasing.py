"""Counts, times and quotes as people read them."""

import itertools
import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime

DAY = 86_400
_VISIBLE_ASCII = "".join(map(chr, range(33, 127)))
# Control characters but tab and line feed, and the marks that reverse the direction of text.
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    return UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """The words with one space between them. Whatever cannot be seen counts as a space, so nothing hides in it."""
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(text.split())


def code_span(text: str) -> str:
    """Markdown in which no viewer or forge makes a link, mention, image or HTML, whatever the text holds."""
    line = one_line(text)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def day(seconds: float) -> str:
    """Today, yesterday, a weekday of this past week, or a date."""
    date = datetime.fromtimestamp(seconds).date()
    age = (datetime.fromtimestamp(time.time()).date() - date).days
    if age in (0, 1):
        return ("today", "yesterday")[age]
    return date.strftime("%A") if 1 < age < 7 else date.isoformat()


def day_and_time(seconds: float) -> str:
    return f"{day(seconds)} at {datetime.fromtimestamp(seconds):%H:%M}"


def moment(seconds: float) -> str:
    """The local date, and the time to the minute."""
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"


def numbered(name: str) -> Iterator[str]:
    """The name, then name-2, name-3 and so on, from which to take the first that is free."""
    return itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))


def storable(text: str) -> str:
    """A name that is not UTF-8 reaches us with lone surrogates in it, which SQLite and JSON cannot hold."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def clipped(text: str, limit: int) -> str:
    """The start of the text. No word is cut in two, because half a secret is no longer recognised as one."""
    text = text.strip()
    return text if len(text) <= limit else text[:limit].rstrip(_VISIBLE_ASCII)[: limit - 1].rstrip() + "…"


def ending(text: str, limit: int) -> str:
    """The end of the text, likewise from a whole word."""
    text = text.strip()
    return text if len(text) <= limit else text[-limit:].lstrip(_VISIBLE_ASCII).lstrip()


def project_name(project: str) -> str:
    """The last part of the path, whichever system recorded it."""
    return project.replace("\\", "/").rstrip("/").rpartition("/")[2] or project or "(no folder)"
