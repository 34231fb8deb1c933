"""The title and the draft rule of a person's theme. With no model, both come from what the person said."""

import re

from frictionloop.kernel.typed_text import typed_text
from frictionloop.model import Event
from frictionloop.phrasing import clipped
from frictionloop.themes.practices import practices_in, usual_rule
from frictionloop.themes.subject import terms

_TITLE_CHARS = 80
_RULE_CHARS = 200
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+| - ")
_LEAD_IN = re.compile(
    r"^(?:(?:remember ?[:：]|(?:no+|nope|nee|wait|stop|again|hmm+|ugh|ok(?:ay)?|yes|yeah|actually|note"
    r"|不对|不對|違う|아니)"
    r"\s*[,.:!，、。]+|(?:wait|hmm+|ok(?:ay)?|also|and|but|so|just|please|pls|from now on,?|let'?s|remember to"
    r"|i (?:said|told you)(?: to)?|i think|(?:can|could) (?:you|we)(?: please)?"
    r"|(?:you|we) (?:should|must|need to|have to))\s"
    r"|no (?=use\b))\s*)+",
    re.IGNORECASE,
)
_INSTRUCTION = re.compile(
    r"(?:always|never|do ?n[o'’]?t|not|no|use|prefer|avoid|keep|make sure|ensure|run|write|add|put|stop|follow|only"
    r"|create|update|remove|check|commit|push|ask|answer|reply|respond|name"
    r"|we (?:use|never|always|don'?t)|before|after|when"
    r"|gebruik|altijd|nooit|geen)\b"
    r"|.*(?:不要|要用|请|必须|总是|て(?:ください)?[。！]?$|ないで|ように|써|세요|지 ?마)",
    re.IGNORECASE,
)
# These point at something in the conversation, which a rule's reader will not have.
_POINTS = re.compile(r"\b(?:this|that|these|those|it|them|here|there|above|now)\b|https?://|\[Image", re.IGNORECASE)


def worded(events: list[Event], subject: set[str]) -> tuple[str, str]:
    if all(event.quote == event.action for event in events):
        command = " ".join(events[0].quote.partition(": ")[2].split())
        return f"you refuse: {clipped(command, _TITLE_CHARS)}", f"Ask before you run `{clipped(command, 80)}`."
    if events[0].kind == "clarification":
        question, answer = (" ".join(text.split()) for text in (events[-1].action, events[-1].quote))
        return f"asked again: {clipped(question, _TITLE_CHARS)}", clipped(f"{question} {answer}", _RULE_CHARS)
    sentences = [sentence for event in events for sentence in _sentences(event.quote)] or [events[0].quote]
    best = max(sentences, key=lambda sentence: _merit(sentence, subject))
    usual = [usual_rule(term[1:]) for term in sorted(subject) if term.startswith("#")]
    stands_alone = _INSTRUCTION.match(_bare(best)) and not _POINTS.search(best)
    rule = _as_rule(best) if stands_alone or not any(usual) else next(filter(None, usual))
    return clipped(best, _TITLE_CHARS), rule


def _sentences(quote: str) -> list[str]:
    pieces = _SENTENCE_END.split(typed_text(quote, keep_quoted=True))
    return [" ".join(piece.split()) for piece in pieces if piece.strip()]


def _merit(sentence: str, subject: set[str]) -> float:
    covered = len((terms(sentence) | {f"#{name}" for name in practices_in(sentence)}) & subject)
    instruction = bool(_INSTRUCTION.match(_bare(sentence)))
    return (
        min(covered, 3) + 2 * bool(covered) + 1.5 * instruction - bool(_POINTS.search(sentence)) - len(sentence) / 150
    )


def _bare(sentence: str) -> str:
    return _LEAD_IN.sub("", sentence) or sentence


def _as_rule(sentence: str) -> str:
    text = re.sub(r"^not\b", "do not", _bare(sentence))
    if _INSTRUCTION.match(text):
        text = re.sub(r",? (?:please|pls)$", "", text.rstrip(" .!?"))
        text = text[0].upper() + text[1:] + ("." if text[-1].isascii() else "")
    return clipped(text, _RULE_CHARS)
