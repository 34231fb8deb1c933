"""Choosing and wording what may be recalled, and indexing it for the hook."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from frictionloop.kernel.features import is_cjk, words
from frictionloop.live.nudge import REMEMBER
from frictionloop.live.recall import CONCERNED, stem
from frictionloop.model import Event, Rule
from frictionloop.phrasing import clipped, one_line
from frictionloop.projects import Place
from frictionloop.rules.instructions import documents, instruction_items
from frictionloop.store import Store, live
from frictionloop.themes.subject import opposed, stance, terms

_MOST_EVENTS = 200
_ITEM_CHARACTERS = 400
# A file, a name from the code, or a named part of the product: such an item matters only when that part comes up.
_PARTICULAR = re.compile(
    r"[\w.-]+/[\w.*-]*[\w*]|\b[\w-]{2,}\.(?!com\b|org\b)[a-z]{1,4}\b|\b[a-z]+_[a-z_]+\b|\b[a-z]+[A-Z][a-z]\w*"
    r"|\b(?i:module|page|screen|table|column|endpoint|route|service|component|dialog|form|button|parser|schema)s?\b"
    r"|(?i:\bwhen (?:you )?(?:work|touch|edit|chang)\w*)"
)
_ROUTINE = re.compile(
    r"\b(?:commit|push|branch|pull request|PR|merge|lint|(?:run|running) \S+|ask)(?:s|ing|ting|es)?\b"
)
# Words of nearly every prompt to a coding agent, which alone say nothing of its subject.
_EVERYDAY = {
    stem(word)
    for word in words(
        "add fix make change update file code test run write read new function check create remove name line work "
        "project use keep user error first before after always never need want help start time one all"
    )
}


class Item(NamedTuple):
    id: str
    text: str
    general: bool  # a way of working, given at the start
    since: float
    session: str  # where it was said
    written_for: tuple[str, ...]  # hosts whose instruction files say it already
    is_rule: bool


def snapshot_parts(store: Store, place: Place, rules: list[Rule]) -> dict[str, Any]:
    approved = [rule for rule in rules if rule.origin != "hand-written"]
    said = live.to_recall(store, place.project, _MOST_EVENTS)
    if not approved and not said:
        return {}
    readers = {source.name: tuple(source.hosts) for source in documents(place.checkout) if source.always}
    items = [_from_rule(rule, readers.get(rule.document, ()) if rule.line else ()) for rule in approved]
    subjects = [rule.text for rule in approved]
    if said:
        written = [(_Gist(each.text), readers.get(each.document, ())) for each in instruction_items(place.checkout)]
        known = [_Gist(rule.text) for rule in approved]
        newer: list[_Gist] = []
        for event in said:
            gist = _Gist(_words_of(event))
            if not any(other.says(gist) for other in known) and not any(other.takes_back(gist) for other in newer):
                known.append(gist)
                newer.append(gist)
                hosts = {host for other, hosts in written if other.says(gist) for host in hosts}
                items.append(_from_event(event, tuple(sorted(hosts))))
                subjects.append(f"{_words_of(event)} {event.action.partition(': ')[2][:80]}")
    ranked = sorted(zip(items, subjects, strict=True), key=lambda pair: -pair[0].since)
    newest_general = max((item.since for item in items if item.general), default=0.0)
    return {
        "recall": (_postings([subject for _, subject in ranked]), newest_general),
        "recall items": [tuple(item) for item, _ in ranked],
    }


def is_way_of_working(text: str) -> bool:
    return not _PARTICULAR.search(text) or bool(_ROUTINE.search(text))


class _Gist:
    """What a text asks for and what it rules out: "uv, not pip" is not "pip, not uv"."""

    def __init__(self, text: str) -> None:
        self.stance = stance(text)
        self._words = words(text)
        self._terms = terms(text) | {word for word in self._words if word.isdigit()}

    def says(self, other: "_Gist") -> bool:
        if len(other._terms) < 2:
            return self._words == other._words
        ours, theirs = self.stance, other.stance
        return other._terms <= self._terms and theirs.unwanted <= ours.unwanted and not theirs.wanted & ours.unwanted

    def takes_back(self, older: "_Gist") -> bool:
        return opposed(self.stance, older.stance) and older._terms <= self._terms


def _from_rule(rule: Rule, written_for: tuple[str, ...]) -> Item:
    text = _short(rule.text, _ITEM_CHARACTERS)
    if rule.origin == "pulled":  # it came with the repository, and must not pass for the person's own words
        text = f"The repository's {_short(rule.document, 60)} says: {text}"
    return Item(rule.id, text, is_way_of_working(rule.text), max(rule.adopted, 1), "", written_for, is_rule=True)


def _from_event(event: Event, written_for: tuple[str, ...]) -> Item:
    said = _words_of(event)
    text = f'"{_short(said, _ITEM_CHARACTERS - 130)}"'
    if event.action and event.action != event.quote and said == event.quote:
        text += f" (said after {_short(event.action, 110)})"
    elif event.action == event.quote:  # the person acted, and said nothing
        text = f"The user refused or undid this: {_short(event.action, 200)}"
    return Item(event.id, text, is_way_of_working(said), event.time, event.session, written_for, is_rule=False)


def _words_of(event: Event) -> str:
    return re.sub(rf"^{REMEMBER}\s*(?:personal:\s*)?", "", event.quote, flags=re.IGNORECASE)


def _short(text: str, limit: int) -> str:
    return clipped(one_line(text), limit)


def _postings(subjects: list[str]) -> str:
    """One rare word is enough to bring an item up; commoner ones must come in pairs."""
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for number, subject in enumerate(subjects):
        for each in {stem(word) for word in words(re.sub(r"[./]", " ", subject)) if terms(word)}:
            holders[each].append(number)
    lines = []
    for each, numbers in holders.items():
        weight = CONCERNED if len(numbers) <= 3 and not is_cjk(each[0]) else CONCERNED / 2
        if each in _EVERYDAY or len(numbers) > 20:
            weight = CONCERNED / 4
        lines.append(" ".join([each, str(weight), *map(str, numbers[:20])]))
    return "\n" + "\n".join(lines) + "\n"
