"""The pack: all that one call tells a model about a project. Short labels stand for ids, which never leave."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import ceil
from pathlib import Path
from string import ascii_lowercase

from msgspec import Struct

from frictionloop.errors import FrictionError
from frictionloop.kernel.redaction import redact
from frictionloop.llm.excerpts import excerpt, fitted
from frictionloop.model import Event
from frictionloop.rules.instructions import documents, instruction_items, team_document
from frictionloop.store import Store, llm
from frictionloop.themes.subject import terms

RULE_BYTES = 160
# The current rules, and the known themes, may each take this share of a call.
BACKGROUND_SHARE = 1 / 6

_MARKDOWN_FILE = re.compile(r"(?<![\w./-])[\w./-]{1,200}\.md\b")
_GUIDELINES = re.compile("guide|convention|standard|style|contributing", re.IGNORECASE)


class Item(Struct):
    event: Event
    line: str


class Pack(Struct):
    text: str
    events: dict[str, Event]  # by label
    themes: dict[str, str] = {}  # label to id
    rules: dict[str, str] = {}  # label to wording


def batches(events: Iterable[Event], pack_bytes: int) -> list[list[Item]]:
    """The events in as few, even calls as hold them. The latest conversations go first, each in its own order."""
    conversations: dict[str, list[Item]] = {}
    for event in sorted(events, key=lambda event: (-event.time, event.id)):
        conversations.setdefault(event.session, []).append(Item(event, excerpt(event)))
    items = [item for conversation in conversations.values() for item in reversed(conversation)]
    sizes = [len(item.line.encode()) + len("123a \n") for item in items]
    calls = ceil(sum(sizes) / int(pack_bytes * (1 - 2 * BACKGROUND_SHARE)))
    result: list[list[Item]] = [[] for _ in range(calls)]
    total, before = sum(sizes), 0
    for item, size in zip(items, sizes, strict=True):
        result[before * calls // total].append(item)
        before += size
    return [batch for batch in result if batch]


def items_alone(items: Sequence[Item]) -> Pack:
    conversations: dict[str, list[Item]] = {}
    for item in items:
        conversations.setdefault(item.event.session, []).append(item)
    labelled = {
        f"{number}{_letters(place)}": item
        for number, conversation in enumerate(conversations.values(), 1)
        for place, item in enumerate(conversation)
    }
    text = "# Items\n" + "".join(f"{label} {item.line}\n" for label, item in labelled.items())
    return Pack(text, {label: item.event for label, item in labelled.items()})


def with_background(store: Store, project: str, checkout: Path, items: Sequence[Item], pack_bytes: int) -> Pack:
    """The items, after the project's documents, its current rules and the themes that are known already."""
    room = int(pack_bytes * BACKGROUND_SHARE)
    pack = items_alone(items)
    written = _nearest_first([item.text for item in instruction_items(checkout, personal=False)], items)
    rule_lines = _numbered("R", written, room)
    known = llm.known_themes(store, project)
    theme_lines = _numbered("T", [theme.rule for theme in known], room)
    sections = {
        "Documents": [fitted(name, RULE_BYTES) for name in target_documents(checkout)[:30]],
        "Current rules": list(rule_lines.values()),
        "Known themes": list(theme_lines.values()),
    }
    head = "".join(f"# {title}\n" + "\n".join(lines) + "\n" for title, lines in sections.items() if lines)
    themes = {label: theme.id for label, theme in zip(theme_lines, known, strict=False)}
    return Pack(head + pack.text, pack.events, themes, dict(zip(rule_lines, written, strict=False)))


def target_documents(checkout: Path) -> list[str]:
    """The existing files inside the project that a rule may go to: those that agents load, and guidelines they name."""
    names = [source.name for source in documents(checkout) if not source.personal]
    for item in instruction_items(checkout, personal=False):
        for mention in filter(_GUIDELINES.search, _MARKDOWN_FILE.findall(item.text)):
            with suppress(FrictionError):
                if (path := team_document(checkout, mention)).is_file():
                    names.append(path.relative_to(checkout.resolve()).as_posix())
    return list(dict.fromkeys(names))


def _nearest_first(rules: Sequence[str], items: Sequence[Item]) -> list[str]:
    """When not all rules fit, those that speak of the same things as the items matter most."""
    said = set().union(*(terms(item.line) for item in items)) if rules else set()
    shares = {rule: len(subject & said) / (len(subject) + 2) for rule in rules if (subject := terms(rule))}
    return sorted(shares, key=lambda rule: -shares[rule])


def _numbered(letter: str, texts: Iterable[str], room: int) -> dict[str, str]:
    """Lines by label, for as many of the first texts as fit."""
    lines = {}
    for number, text in enumerate(texts, 1):
        line = f"{letter}{number} {fitted(redact(text), RULE_BYTES)}"
        room -= len(line.encode()) + 1
        if room < 0:
            break
        lines[f"{letter}{number}"] = line
    return lines


def _letters(place: int) -> str:
    """a to z, then aa, ab and so on."""
    rest, last = divmod(place, 26)
    return (_letters(rest - 1) if rest else "") + ascii_lowercase[last]
