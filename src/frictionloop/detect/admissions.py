"""A wrong assumption about the project, admitted by the agent itself."""

import re

from frictionloop.detect.findings import QUOTE_CHARS, Findings
from frictionloop.detect.words import Exchange
from frictionloop.model import Reply
from frictionloop.phrasing import clipped

_EXAMINED_CHARS = 1500
_CJK_HINTS = ("以为", "以為", "假设", "勘違い", "思い込", "착각", "잘못 가정")
_ADMISSION = re.compile(
    r"\bI(?:'d| had| was)? (?:(?:wrongly|incorrectly|mistakenly) assum|assum(?:ed|ing)\b.{3,120}?\b(?:but|however)\b)"
    r"|\b[Mm]y (?:\w+ )?assumption\b.{0,100}?\b(?:was|is) (?:wrong|incorrect|off|mistaken)"
    r"|\bI was wrong (?:about|to assume)|\bI thought\b.{3,120}?\bbut (?:it|they|the|this|actually)\b"
    r"|\b(?:[Mm]y mistake|I see|Ah|Oh)\b.{0,20}\b(?:project|repo|repository|codebase) (?:actually )?uses\b.{1,60}?"
    r"\b(?:not|instead of|rather than)\b"
    r"|\b[Ii]k (?:nam|had) .{0,30}(?:aan dat|aangenomen).{3,120}?\bmaar\b"
    r"|我(?:误|誤|原|本|之前|错误地)(?:以为|以為|假设)|勘違いして|思い込んで|착각했|잘못 가정"
)
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|[。！？\n]")


def notice(reply: Reply, exchange: Exchange, findings: Findings) -> None:
    text = reply.text[:_EXAMINED_CHARS]
    if not _has_hint(text) or not (admitted := _ADMISSION.search(text)):
        return
    exchange.judge_open_turn(findings)
    if exchange.complained and not exchange.said:  # it answers the person's correction, which is the event
        return
    start = max((end.end() for end in _SENTENCE_END.finditer(text, 0, admitted.start())), default=0)
    end = _SENTENCE_END.search(text, admitted.end())
    quote = clipped(reply.text[start : end.end() if end else None], QUOTE_CHARS)
    fields = {"kind": "mistake", "source": "tool", "confidence": "medium", "quote": quote}
    findings.add(findings.event(f"{reply.id}#admission", reply.time, **fields))


def _has_hint(text: str) -> bool:
    """Every message of the agent's comes through here, and nearly all stop here."""
    # One character is found many times as fast as a word.
    if "ssum" in text or ("I" in text and ("I was wrong" in text or "I thought" in text or "Ik " in text)):
        return True
    if " uses " in text and ("project" in text or "repo" in text or "codebase" in text):
        return True
    return not text.isascii() and any(hint[0] in text and hint in text for hint in _CJK_HINTS)
