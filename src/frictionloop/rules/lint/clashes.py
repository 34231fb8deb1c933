"""Rules that an agent is given twice, or together with their opposite.

Only rules that hold in the same setting are compared: "Use tabs" under Go and "Use spaces" under Python agree.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from frictionloop.rules.document import printable
from frictionloop.rules.lint.findings import Finding, Page
from frictionloop.rules.markdown import leads_an_entry
from frictionloop.rules.sections import setting
from frictionloop.rules.wording import key, reads_as_rule

_NEGATIVE = re.compile(r"(?:you |we )?(?:never|do not|don['’]t|must not|should not) (.+)")
_POSITIVE = re.compile(r"(?:you |we )?(?:always |must |should |only )?(.+)")
_CHOICE = re.compile(
    r"(?:always )?(?:use|prefer) (.+?)(?:,? (?:and )?(?:not|never)|,? instead of|,? rather than| over) (.+)"
)
_COMPARED = 20  # earlier statements with the same words


class _Statement(Struct):
    page: Page
    line: int
    text: str

    def place(self, seen_from: Page) -> str:
        return f"line {self.line}" if seen_from is self.page else f"{self.page.name}:{self.line}"


def clashes(pages: Sequence[Page]) -> Iterator[Finding]:
    said: defaultdict[tuple[object, ...], list[_Statement]] = defaultdict(list)

    def earlier(page: Page, *claim: object) -> _Statement | None:
        return next((each for each in said.get(claim, [])[:_COMPARED] if _read_together(each.page, page)), None)

    for page in pages:
        for block in filter(leads_an_entry, page.outline.paragraphs()):
            assert block.entry
            listing, text = block.entry.listing, printable(block.text)
            # A step may rightly come twice, and a nested item means what its parent makes of it.
            if listing.level or listing.numbered or not reads_as_rule(text):
                continue
            where, statement = setting(page.outline, listing), _Statement(page, block.start + 1, text)
            claims = _claims(key(text))
            if twin := earlier(page, where, key(text)):
                yield Finding(page.name, statement.line, "duplicate", f"This repeats {twin.place(page)}: {text}")
            elif other := next(filter(None, (earlier(page, where, what, not asked) for what, asked in claims)), None):
                message = f'"{text}" contradicts {other.place(page)}: "{other.text}"'
                yield Finding(page.name, statement.line, "conflict", message)
            for claim in ((key(text),), *claims):
                said[where, *claim].append(statement)


def _claims(text: str) -> list[tuple[str, bool]]:
    """What a rule asks for (True) or forbids (False), in words that its opposite would share."""
    text = text.replace("(", "").replace(")", "")
    if choice := _CHOICE.fullmatch(text):
        return [(f"use {choice[1]}", True), (f"use {choice[2]}", False)]
    if negative := _NEGATIVE.fullmatch(text):
        return [(negative[1], False)]
    return [(positive[1], True)] if (positive := _POSITIVE.fullmatch(text)) else []


def _read_together(first: Page, second: Page) -> bool:
    """Whether whoever loads one loads the other too. Copies that are kept for different agents are not compared."""
    if first is second:
        return True
    ours, theirs = set(first.source.hosts), set(second.source.hosts)
    return first.source.always and second.source.always and (ours <= theirs or theirs <= ours)
