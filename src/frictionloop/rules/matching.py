"""Finding each rule's line in the documents as they are now. Hand edits win."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from frictionloop.model import Rule
from frictionloop.rules.instructions import Item
from frictionloop.rules.wording import MAX_CHARS, key, likeness, subject


def find_lines(rules: Sequence[Rule], items: Sequence[Item]) -> dict[str, Item]:
    """The item that each rule has become, by rule id. A rule whose line was deleted is left out.

    Unchanged lines are claimed first, so that a deleted rule cannot pass for a rewording of its neighbour. Where two
    rules have the same words, the earlier one gets the line.
    """
    by_key: defaultdict[str, list[Item]] = defaultdict(list)
    for item in items:
        by_key[key(item.text)].append(item)
    found = {}
    for rule in rules:
        if same := by_key.get(key(rule.text)):
            found[rule.id] = min(same, key=lambda item: item.document != rule.document)
            same.remove(found[rule.id])
    known = {key(item.text) for item in found.values()}
    missing = [rule for rule in rules if rule.id not in found and key(rule.text) not in known and not rule.retired]
    if missing:
        found |= _rewordings(missing, [item for item in items if key(item.text) not in known])
    return found


def as_written(rule: Rule, item: Item) -> Rule:
    """The rule in its document's words. New words were never approved as a block, so they only warn."""
    written = replace(rule, text=item.text, document=item.document, line=item.line, retired=None, retired_because="")
    if key(item.text) != key(rule.text) and rule.origin != "hand-written":
        written.reworded_from = rule.text
        written.mode = "warn" if rule.mode == "block" else rule.mode
    return written


def _rewordings(rules: Sequence[Rule], items: Collection[Item]) -> dict[str, Item]:
    by_word: defaultdict[str, list[Item]] = defaultdict(list)
    for item in items:
        for word in subject(item.text) if len(item.text) <= MAX_CHARS else ():
            by_word[word].append(item)
    pairs = []
    for rule in rules:
        # A rewording keeps most of the words, so it has one of the rarest; this keeps 2,000 rules quick.
        rarest = sorted((by_word[word] for word in sorted(subject(rule.text)) if word in by_word), key=len)[:4]
        for item in dict.fromkeys(item for holders in rarest for item in holders[:25]):
            score = likeness(rule.text, item.text)
            if score > (0 if item.document == rule.document and item.listed else 0.7):
                pairs.append((score, rule.id, item))
    found: dict[str, Item] = {}
    taken = set()
    for _, rule_id, item in sorted(pairs, key=lambda pair: -pair[0]):
        if rule_id not in found and item not in taken:
            found[rule_id] = item
            taken.add(item)
    return found
