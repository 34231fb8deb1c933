"""Which of a document's lists a new rule belongs in.

A list lends its meaning to its items: "Use uv" under "Never", or under "Releasing", says something else. So a rule
joins only a list of general rules or one about its own subject, and otherwise gets a section of its own.
"""

import re

from frictionloop.rules.markdown import Listing, Outline
from frictionloop.rules.wording import reads_as_rule, subject

OWN_HEADING = "Learned rules"

_GENERAL = subject(
    """rules conventions guidelines guidance instructions practices best standards principles preferences notes tips
    general project repository repo team working work development coding key core critical other misc miscellaneous
    gotchas pitfalls lessons learned memories agent agents assistant ai md global ground house"""
)
_FORBIDS = re.compile(
    r"\b(never|not|don['’]?ts?|avoid|forbidden|prohibited|banned|anti-?patterns?|bad|deprecated|mistakes|ask first)\b"
    r"|[❌🚫⛔]|禁止|不要",
    re.IGNORECASE,
)
_NOT_RULES = re.compile(r"\b(contents|todo|roadmap|changelog|structure|layout|overview|stack|steps)\b", re.IGNORECASE)
_GENERATED_START = re.compile(r"<!--.*\b(begin|start)\b", re.IGNORECASE)
_GENERATED_END = re.compile(r"<!--.*\bend\b", re.IGNORECASE)


def fitting_lists(parsed: Outline, wording: str) -> list[Listing]:
    """Best first: the most specific heading, then the most words in common, then the latest."""
    about = subject(wording)
    generated = _generated_spans(parsed)
    ranked = []
    for listing in parsed.listings:
        start = listing.entries[0].start
        if listing.level or any(start in span for span in generated):
            continue
        texts = [entry.lead.text for entry in listing.entries if entry.lead]
        labels = _labels(listing)
        if labels[-1:] == [OWN_HEADING]:
            ranked.append((0, 0, start, listing))
            continue
        if any(_FORBIDS.search(label) or _NOT_RULES.search(label) for label in labels):
            continue
        topics = _topics(parsed, listing)
        is_procedure = listing.numbered and "rule" not in subject(" ".join(labels))
        if is_procedure or 2 * sum(map(reads_as_rule, texts)) <= len(texts) or not all(each & about for each in topics):
            continue
        ranked.append((len(topics), len(about & subject(" ".join(texts))), start, listing))
    return [listing for *_, listing in sorted(ranked, key=lambda each: each[:3], reverse=True)]


def setting(parsed: Outline, listing: Listing) -> tuple[object, ...]:
    """Equal for lists whose items hold in the same circumstances; the same for all lists of general rules."""
    forbids = any(_FORBIDS.search(label) for label in _labels(listing))
    numbers = [word for label in _labels(listing)[1:] for word in re.findall(r"(?<=\w )\d+", label)]
    return (forbids, *_topics(parsed, listing), *numbers)


def _labels(listing: Listing) -> list[str]:
    """The headings over a list, and the line that introduces it."""
    lead_in = listing.after.text if listing.after and listing.after.kind == "paragraph" else ""
    return [*listing.headings, *([lead_in] if lead_in.endswith((":", "：", "**")) else [])]


def _topics(parsed: Outline, listing: Listing) -> list[frozenset[str]]:
    """What each label narrows the list to. A document's title narrows nothing."""
    labels = _labels(listing)[1 if parsed.title and listing.headings[:1] == (parsed.title,) else 0 :]
    topics = (frozenset(word for word in subject(label) - _GENERAL if not word.isdigit()) for label in labels)
    return [topic for topic in topics if topic]


def _generated_spans(parsed: Outline) -> list[range]:
    """What stands between another tool's BEGIN and END comments, and would be overwritten."""
    spans, opened = [], None
    for block in parsed.blocks:
        if block.kind == "html_block" and _GENERATED_START.match(block.text):
            opened = block.start
        elif block.kind == "html_block" and opened is not None and _GENERATED_END.match(block.text):
            spans.append(range(opened, block.start))
            opened = None
    return spans
