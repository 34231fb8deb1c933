"""The title and the draft rule of a person's theme, with no model.

The title is a sentence of theirs. The draft is an instruction of theirs that stands alone, else the usual wording of
the practice that they named, else their words as they typed them.
"""

import re

from frictionloop.kernel.scoring import REMEMBER
from frictionloop.kernel.typed_text import typed_text
from frictionloop.model import Event
from frictionloop.phrasing import clipped
from frictionloop.themes.practices import practices_in, usual_rule
from frictionloop.themes.subject import opposed, stance, terms

_TITLE_CHARS = 80
_RULE_CHARS = 200
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s+|(?<=[。！？])|\n(?![a-z])")
_PERSONAL = re.compile(r"^personal:\s*", re.IGNORECASE)
_LIST_MARK = re.compile(r"^(?:[-*•]|\d+[./)])\s+")
_LEAD_IN = re.compile(
    r"^(?:(?:(?:no+|nope|nee|wait|stop|again|hmm+|ugh|ok(?:ay)?|yes|yeah|actually|note|also|please"
    r"|不对|不對|違う|아니)\s*[-,.:!，、。]+"
    r"|(?:wait|hmm+|ok(?:ay)?|also|and|but|so|just|please|pls|from now on,?|let'?s|remember to"
    r"|i (?:said|told you)(?: to)?|i think|(?:can|could) (?:you|we)|(?:you|we) (?:should|must|need to|have to))\s"
    r"|no (?=use\b|always\b|never\b|don'?t\b))\s*)+",
    re.IGNORECASE,
)
# Meant to last, as opposed to an order for the moment.
_STANDING = re.compile(
    r"(?:always|never|do ?n[o'’]?t|use|prefer|avoid|keep|make sure|ensure|stop \w+ing|follow"
    r"|we (?:use|never|always|don'?t use)|gebruik|altijd|nooit)\b\s*\S"
    r"|.*(?:不要|要用|必须|必須|总是|ないで|ように|を使って|써|지 ?마)",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"(?:run|write|add|put|create|update|remove|check|commit|push|ask|answer|reply|respond|name|move|read|test)\s\S",
    re.IGNORECASE,
)
# These point at something in the conversation, which a rule's reader will not have.
_POINTS = re.compile(
    r"\b(?:this|that|these|those|it|them|here|there|above|now|yet|again|too|as well|i|my)\b|https?://|\[Image"
    r"|^(?:instead|then|or|because)\b",
    re.IGNORECASE,
)
_REQUEST = re.compile(r"\b(?:can|could) (?:you|we)\b", re.IGNORECASE)
_REQUEST_NOT = re.compile(r"\b(?:(?:can|could) (?:you|we)(?: please)?|let'?s|(?:you|we) (?:should|must)) not\b", re.I)


def worded(events: list[Event], subject: set[str]) -> tuple[str, str]:
    if all(event.quote == event.action for event in events):
        command = " ".join(events[0].quote.partition(": ")[2].split())
        return f"you refuse: {clipped(command, _TITLE_CHARS)}", f"Ask before you run `{clipped(command, 80)}`."
    if events[0].kind == "clarification":
        question, answer = (" ".join(text.split()) for text in (events[-1].action, events[-1].quote))
        return f"asked again: {clipped(question, _TITLE_CHARS)}", clipped(f"{question} {answer}", _RULE_CHARS)
    messages = [typed_text(event.quote, keep_quoted=True) or event.quote for event in events]
    if dictated := _PERSONAL.sub("", next(filter(None, map(_dictated, reversed(messages))), "")):
        return clipped(dictated, _TITLE_CHARS), clipped(_finished(dictated), _RULE_CHARS)
    said = {sentence: message for message in messages for sentence in _sentences(message)}
    best = max(said, key=lambda sentence: _merit(sentence, subject)) if len(said) > 1 else next(iter(said))
    own = _as_rule(best)
    usual = "" if _STANDING.match(own) else _usual_wording(subject, list(said))
    # What is no instruction may mean something else without the rest of its message.
    whole = " ".join(said[best].split())
    title = best if own or len(whole) > _TITLE_CHARS else whole
    rule = usual or own or (whole if len(whole) <= _RULE_CHARS else best)
    return clipped(title, _TITLE_CHARS), clipped(rule, _RULE_CHARS)


def _dictated(message: str) -> str:
    """What follows "remember:" is a rule as it stands."""
    mark = next((mark for mark in REMEMBER if message.lower().startswith(mark)), None)
    return " ".join(message[len(mark) :].split()) if mark else ""


def is_marked_personal(event: Event) -> bool:
    """Whether it began with "remember: personal:"."""
    return bool(_PERSONAL.match(_dictated(event.quote)))


def _sentences(message: str) -> list[str]:
    pieces = _SENTENCE_END.split(message)
    return [_LIST_MARK.sub("", " ".join(piece.split())) for piece in pieces if piece.strip()] or [message]


def _subjects(sentence: str) -> set[str]:
    return terms(sentence) | {f"#{name}" for name in practices_in(sentence)}


def _merit(sentence: str, subject: set[str]) -> float:
    covered = _subjects(sentence) & subject
    rule = _as_rule(sentence)
    on_subject = min(len(covered), 3) + 2 * bool(covered) + 2 * any(name[0] == "#" for name in covered)
    return on_subject + bool(rule) + bool(_STANDING.match(rule)) - bool(_POINTS.search(sentence)) - len(sentence) / 100


def _as_rule(sentence: str) -> str:
    """The sentence as an instruction that stands alone, or "" if it is none."""
    text = _LEAD_IN.sub("", _REQUEST_NOT.sub("do not", sentence))
    asks = "?" in sentence or "？" in sentence
    if not (_STANDING.match(text) or _ORDER.match(text)) or (asks and not _REQUEST.search(sentence)):
        return ""
    text = re.sub(r",? (?:please|pls|i said)$", "", text.rstrip(" .!?"), flags=re.IGNORECASE)
    return "" if _POINTS.search(text) else _finished(text)


def _finished(text: str) -> str:
    if not (text[:8] + text[-1]).isascii():
        return text
    return text[0].upper() + text[1:] + ("" if text[-1] in ".!?" else ".")


def _usual_wording(subject: set[str], sentences: list[str]) -> str:
    """Of the practice that they named, unless they were asking for its opposite."""
    for name in sorted(name for name in subject if name[0] == "#"):
        rule = usual_rule(name[1:])
        naming = [sentence for sentence in sentences if name in _subjects(sentence)]
        orders = filter(None, map(_as_rule, naming))
        if rule and naming and not any(opposed(stance(order), stance(rule)) for order in orders):
            return rule
    return ""
