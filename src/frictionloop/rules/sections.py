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
    titles = [block for block in parsed.blocks if block.kind == "heading" and len(block.headings) == 1]
    has_title = len(titles) == 1 and titles[0].text != OWN_HEADING
    ranked = []
    for listing in parsed.listings:
        start = listing.entries[0].start
        if listing.level or any(start in span for span in generated):
            continue
        texts = [entry.lead.text for entry in listing.entries if entry.lead]
        labels = list(listing.headings)
        if listing.after and listing.after.kind == "paragraph" and listing.after.text.endswith((":", "：", "**")):
            labels.append(listing.after.text)
        if labels[-1:] == [OWN_HEADING]:
            ranked.append((0, 0, start, listing))
            continue
        if any(_FORBIDS.search(label) or _NOT_RULES.search(label) for label in labels):
            continue
        labels = labels[1:] if has_title and listing.headings else labels
        topics = [topic for label in labels if (topic := subject(label) - _GENERAL) and not _is_number(topic)]
        is_procedure = listing.numbered and "rule" not in subject(" ".join(labels))
        if is_procedure or 2 * sum(map(reads_as_rule, texts)) <= len(texts) or not all(each & about for each in topics):
            continue
        ranked.append((len(topics), len(about & subject(" ".join(texts))), start, listing))
    return [listing for *_, listing in sorted(ranked, key=lambda each: each[:3], reverse=True)]


def _is_number(topic: frozenset[str]) -> bool:
    return all(word.isdigit() for word in topic)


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
