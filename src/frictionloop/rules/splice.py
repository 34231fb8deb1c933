"""Adding, rewording and removing one item of a Markdown text, and changing no other character.

An addition goes in at the end of a line's content, line end first, and a removal takes out just that span. So one
undoes the other without any marker in the text, whatever the file's line ends and final newline.
"""

import re
from collections.abc import Iterator

from frictionloop.errors import FrictionError
from frictionloop.rules.markdown import Block, Listing, Outline, is_blank, leads_an_entry, outline
from frictionloop.rules.sections import OWN_HEADING, fitting_lists

_PREFIX = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)*")
_BULLET = re.compile(r"( *)(?:[-*+]|(\d{1,9})[.)])([ \t]*)")


def new_document(wording: str, example: str = "") -> str:
    return "\n".join([f"# {OWN_HEADING}", "", *_item("- ", wording, example), ""])


def insert(text: str, wording: str, example: str = "") -> str:
    """The text with the item in the best place where Markdown reads it as one, and reads the rest as before."""
    others = [block.content for block in outline(text).blocks]
    for candidate in _candidates(outline(text), wording, example):
        for block in outline(candidate).paragraphs():
            if block.text == wording and leads_an_entry(block) and remove(candidate, block) == text:
                remaining = (each.content for each in outline(candidate).blocks)
                if all(content in remaining for content in others):
                    return candidate
    raise FrictionError("There is no place in the file where a new item would leave the rest as it is.")


def reword(text: str, block: Block, wording: str) -> str:
    lines = outline(text).lines
    prefix = _PREFIX.match(lines[block.start])
    assert prefix  # the pattern matches the empty string
    return text[: _start_of(lines, block.start)] + prefix[0] + wording + text[_end_of(lines, block.end - 1) :]


def remove(text: str, block: Block) -> str | None:
    """The text without that paragraph, or the item that it leads. None when the file was made only to hold it."""
    parsed = outline(text)
    lines, start, end = parsed.lines, block.start, block.end
    first_of_several = False
    if block.entry and leads_an_entry(block):
        start, end, listing = block.entry.start, block.entry.end, block.entry.listing
        first_of_several = listing.entries[0] is block.entry and len(listing.entries) > 1
        if len(listing.entries) == 1 and (heading := _own_heading(parsed, listing)):
            start = heading.start
            if start == 0 and end == len(lines) and lines[0].startswith("# "):
                return None
    previous = _last_filled(parsed, start)
    following = next((number for number in range(end, len(lines)) if not is_blank(lines[number])), None)
    # Something that starts on the very next line must not lose the blank line that kept it apart.
    holds_apart = following == end and previous is not None and previous < start - 1 and not leads_an_entry(block)
    if previous is not None and not first_of_several and not holds_apart:
        return text[: _end_of(lines, previous)] + text[_end_of(lines, end - 1) :]
    return text[: _start_of(lines, start)] + text[_start_of(lines, following or end) :]


def _own_heading(parsed: Outline, listing: Listing) -> Block | None:
    """The heading that we wrote for this list, if the list is all that it heads."""
    heading, entry = listing.after, listing.entries[0]
    if not heading or heading.kind != "heading" or heading.text != OWN_HEADING or heading.end == entry.start:
        return None
    following = next((block for block in parsed.blocks if block.start >= entry.end), None)
    return heading if following is None or following.kind == "heading" else None


def _candidates(parsed: Outline, wording: str, example: str) -> Iterator[str]:
    lines, text = parsed.lines, "".join(parsed.lines)

    def after(number: int, added: list[str]) -> str:
        at, line_end = _end_of(lines, number), _line_end(lines, number)
        return text[:at] + "".join(line_end + line for line in added) + text[at:]

    for listing in fitting_lists(parsed, wording):
        last = listing.entries[-1]
        spaced = len(listing.entries) > 1 and listing.entries[-2].end < last.start
        yield after(last.end - 1, [""] * spaced + _item(_next_bullet(listing, lines[last.start]), wording, example))

    marker = next((listing.marker for listing in parsed.listings if not listing.numbered), "-")
    item = _item(f"{marker} ", wording, example)
    if (last_line := _last_filled(parsed, len(lines))) is not None:
        if parsed.blocks and parsed.blocks[-1].kind == "heading" and parsed.blocks[-1].text == OWN_HEADING:
            yield after(last_line, item)
        yield after(last_line, ["", *_heading(parsed), "", *item])

    # The file is blank, or ends inside a code fence or a comment that was never closed.
    line_end = _line_end(lines, 0)
    first = next((number for number in range(parsed.body, len(lines)) if not is_blank(lines[number])), None)
    at = _start_of(lines, parsed.body if first is None else first)
    # The wider bullet keeps an indented first line from becoming part of the item.
    for each in (item, _item("-    ", wording, example)):
        if parsed.body:
            yield after(parsed.body - 1, ["", *each])
        yield text[:at] + "".join(line + line_end for line in each + [""] * (first is not None)) + text[at:]


def _item(bullet: str, wording: str, example: str) -> list[str]:
    marker = bullet.strip() if bullet.strip() in ("*", "+") else "-"
    return [bullet + wording, *([f"{' ' * len(bullet.expandtabs(4))}{marker} Example: {example}"] if example else [])]


def _next_bullet(listing: Listing, last_line: str) -> str:
    match = _BULLET.match(last_line)
    assert match  # the line starts a top-level item
    indent, number, gap = match.groups()
    return f"{indent}{int(number) + 1 if number else ''}{listing.marker}{gap if 0 < len(gap) <= 4 else ' '}"


def _heading(parsed: Outline) -> list[str]:
    """Our heading, at the depth and in the manner of the file's own sections."""
    headings = [block for block in parsed.blocks if block.kind == "heading"]
    if headings and all(block.end - block.start > 1 for block in headings):
        return [OWN_HEADING, "-" * len(OWN_HEADING)]
    titles = sum(parsed.lines[block.start].startswith("# ") for block in headings)
    return [f"{'#' if titles > 1 else '##'} {OWN_HEADING}"]


def _last_filled(parsed: Outline, before: int) -> int | None:
    """The last line with text before that one. Front matter does not count for what directly follows it."""
    if before == parsed.body < len(parsed.lines):
        return None
    return next((number for number in range(before - 1, -1, -1) if not is_blank(parsed.lines[number])), None)


def _start_of(lines: list[str], number: int) -> int:
    return sum(map(len, lines[:number]))


def _end_of(lines: list[str], number: int) -> int:
    return _start_of(lines, number) + len(lines[number].rstrip("\r\n"))


def _line_end(lines: list[str], number: int) -> str:
    """That of the line, or of the one before when it is the last and has none."""
    ends = (line[len(line.rstrip("\r\n")) :] for line in reversed(lines[: number + 1]))
    return next(filter(None, ends), "\n")
