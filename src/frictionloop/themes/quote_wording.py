"""The title and the draft rule of a person's theme, with no model.

The title is a sentence of theirs. The draft is an instruction that they gave or implied, else the usual wording of the
practice that they named, else a fact that they stated. Failing those, it quotes them and says that it does.
"""

import re

from frictionloop.kernel.scoring import REMEMBER
from frictionloop.kernel.typed_text import typed_text
from frictionloop.model import Event
from frictionloop.phrasing import clipped
from frictionloop.themes.imperatives import as_fact, as_rule, finished, is_question, is_standing, points
from frictionloop.themes.practices import practices_in, usual_rule
from frictionloop.themes.subject import opposed, stance, terms

_TITLE_CHARS = 80
_RULE_CHARS = 200
_QUOTED = 'Keep this correction in mind: "{}"'
_QUOTED_CHARS = _RULE_CHARS - len(_QUOTED)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s+|(?<=[。！？])|\n(?![a-z])")
_PERSONAL = re.compile(r"^personal:\s*", re.IGNORECASE)
_LIST_MARK = re.compile(r"^(?:[-*•]|\d+[./)])\s+")


def worded(events: list[Event], subject: set[str]) -> tuple[str, str]:
    if all(event.quote == event.action for event in events):
        command = " ".join(events[0].quote.partition(": ")[2].split())
        return f"you refuse: {clipped(command, _TITLE_CHARS)}", f"Ask before you run `{clipped(command, 80)}`."
    if events[0].kind == "clarification":
        question, answer = (" ".join(text.split()) for text in (events[-1].action, events[-1].quote))
        rule = f'There is no need to ask "{clipped(question, 100)}" The answer is "{clipped(answer, 55)}".'
        return f"asked again: {clipped(question, _TITLE_CHARS)}", rule
    messages = [typed_text(event.quote, keep_quoted=True) or event.quote for event in events]
    if dictated := _PERSONAL.sub("", next(filter(None, map(_dictated, reversed(messages))), "")):
        return clipped(dictated, _TITLE_CHARS), clipped(finished(dictated), _RULE_CHARS)
    said = {sentence: message for message in messages for sentence in _sentences(message)}
    best = max(said, key=lambda sentence: _merit(sentence, subject)) if len(said) > 1 else next(iter(said))
    own = as_rule(best)
    usual = "" if is_standing(own) else _usual_wording(subject, list(said))
    # What is no instruction may mean something else without the rest of its message.
    whole = " ".join(said[best].split())
    title = best if own or len(whole) > _TITLE_CHARS else whole
    rule = usual or own or _best_instruction(list(said), subject) or (as_fact(best) if best == whole else "")
    rule = rule or _QUOTED.format(whole if len(whole) <= _QUOTED_CHARS else clipped(best, _QUOTED_CHARS))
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
    rule = as_rule(sentence)
    on_subject = min(len(covered), 3) + 2 * bool(covered) + 2 * any(name[0] == "#" for name in covered)
    return on_subject + bool(rule) + is_standing(rule) - points(rule or sentence) - len(sentence) / 100


def _best_instruction(sentences: list[str], subject: set[str]) -> str:
    """Of those on the subject. The sentence that names the subject best may only complain about it."""
    orders = [sentence for sentence in sentences if as_rule(sentence) and _subjects(sentence) & subject]
    return as_rule(max(orders, key=lambda sentence: _merit(sentence, subject))) if orders else ""


def _usual_wording(subject: set[str], sentences: list[str]) -> str:
    """Of the practice that they named, unless they were asking for its opposite."""
    for name in sorted(name for name in subject if name[0] == "#"):
        rule = usual_rule(name[1:])
        naming = [sentence for sentence in sentences if name in _subjects(sentence)]
        said = (as_rule(sentence) or ("" if is_question(sentence) else sentence) for sentence in naming)
        if rule and naming and not any(opposed(stance(each), stance(rule)) for each in said):
            return rule
    return ""
