"""A model's reply is untrusted. Only labels that were sent, documents that exist and plain wording get through."""

import re
from collections.abc import Collection
from typing import Any

import msgspec
from msgspec import Struct

from frictionloop.kernel.redaction import redact
from frictionloop.llm.excerpts import AT_SIGN
from frictionloop.llm.pack import Pack
from frictionloop.llm.prompts import SEVERITIES, TYPES
from frictionloop.model import Check, Event
from frictionloop.phrasing import clipped
from frictionloop.rules.wording import CODE_SPAN, clean_or_nothing
from frictionloop.store import Store, llm

MAX_WORDING = 300
PERSONAL = "personal"

_HTML_OR_LINK = re.compile(r"<[A-Za-z!/?]|\]\(")


class Reply(Struct):
    """Entries are checked one by one, so that a bad one does not cost the others."""

    themes: list[Any]
    lessons: list[Any] = []


class Advice(Struct, kw_only=True, omit_defaults=True):
    """What a model says about a theme besides its wording."""

    type: str = "correction"
    severity: str = "low"
    example: str = ""
    document: str = ""  # empty for the project's usual one
    personal: bool = False
    covered_by: str = ""  # the wording of a current rule
    contradicts: str = ""
    check: Check | None = None


class Finding(Struct):
    title: str
    rule: str
    events: list[Event]
    advice: Advice
    theme_id: str | None = None  # the known theme that it continues


class _Entry(Struct):
    rule: str = ""
    title: str = ""
    items: list[str] = []
    item: str = ""
    known: str = ""
    type: str = ""
    severity: str = ""
    example: str = ""
    document: str = ""
    covered_by: str = ""
    contradicts: str = ""
    check: Any = None


def stored_advice(store: Store, project: str) -> dict[str, Advice]:
    return {id: msgspec.json.decode(text, type=Advice) for id, text in llm.advice(store, project).items()}


def findings(reply: Reply, pack: Pack, documents: Collection[str]) -> tuple[list[Finding], int]:
    """The usable themes, then the lessons that joined none of them; and how many entries were unusable."""
    found, unusable = [], 0
    free = dict(pack.events)
    for raw in (*reply.themes, *reply.lessons):
        entry = _convert(raw, _Entry) or _Entry()
        labels = [label for each in (*entry.items, entry.item) if (label := each.strip().lower()) in pack.events]
        rule, theme_id = plain(entry.rule), pack.themes.get(entry.known)
        if not labels or not (rule or theme_id):
            unusable += 1
        elif events := [free.pop(label) for label in labels if label in free]:
            title = clipped(plain(entry.title) or rule.rstrip("."), 70)
            found.append(Finding(title, rule, events, _advice(entry, pack, documents), theme_id))
    return found, unusable


def plain(text: str) -> str:
    """The text as one plain list item, or nothing if it is more than that."""
    text = text.replace(AT_SIGN, "@").strip()
    if len(text) > MAX_WORDING or "\n" in text or _HTML_OR_LINK.search(CODE_SPAN.sub("", text)):
        return ""
    return clean_or_nothing(text)


def _advice(entry: _Entry, pack: Pack, documents: Collection[str]) -> Advice:
    severity = entry.severity if entry.severity in SEVERITIES else "low"
    return Advice(
        type=entry.type if entry.type in TYPES else "correction",
        severity=severity,
        example="" if severity == "low" else plain(entry.example),
        document=entry.document if entry.document in documents else "",
        personal=entry.document == PERSONAL,
        covered_by=pack.rules.get(entry.covered_by, ""),
        contradicts=pack.rules.get(entry.contradicts, ""),
        check=_check(entry.check),
    )


def _check(raw: Any) -> Check | None:
    text = msgspec.json.encode(raw).decode().replace(AT_SIGN, "@")
    return _convert(msgspec.json.decode(text), Check) if redact(text) == text and len(text) < 1000 else None


def _convert(raw: Any, shape: type[Any]) -> Any:
    """Models fill the fields that they have no use for with null or ""."""
    if not isinstance(raw, dict):
        return None
    try:
        return msgspec.convert({name: value for name, value in raw.items() if value}, shape)
    except msgspec.ValidationError:
        return None
