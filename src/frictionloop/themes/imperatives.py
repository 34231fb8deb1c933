"""A person's sentence as an instruction that stands alone: "why are you using pip?" is "Do not use pip."."""

import re

_LEAD_IN = re.compile(
    r"^(?:(?:(?:no+|nope|nah|nee|wait|stop|again|hmm+|ugh|ok(?:ay)?|yes|yeah|actually|note|also|please"
    r"|不对|不對|違う|아니)\s*[-,.:!，、。]+"
    r"|(?:wait|hmm+|ok(?:ay)?|also|and|but|so|just|actually|however,?|please|pls|from now on,?|i think|remember that)\s"
    r"|no (?=use\b|always\b|never\b|don'?t\b))\s*)+",
    re.IGNORECASE,
)
_TAIL = re.compile(r"(?:,? (?:please|pls|i said|again|here|too|as well|right|anymore)|[ .!?])+$", re.IGNORECASE)
_NOT = r"(?:n['’]?t| not)"
# How people ask or complain, and what the same begins with as an order. The first that fits is taken.
_REWORDINGS = [
    (re.compile(rf"(?:{said})\s+(?:also |please |just )?", re.IGNORECASE), order)
    for said, order in (
        (rf"(?:(?:we|you) )?do{_NOT} (?:need|have|want) to|no need to|i do{_NOT} want you to", "do not "),
        (rf"(?:we|i) do{_NOT} (?:need|want)|no need for", "leave out "),
        (rf"(?:we|you) (?:should|must){_NOT} be using|why (?:are|were) (?:you|we)(?: still)? using", "do not use "),
        (r"(?:we|you) should be using|i(?:'d| would)? rather use", "use "),
        (r"why are you(?: still)?(?= \w+ing )|you keep(?= \w+ing )", "stop "),
        (rf"why (?:did|do){_NOT} (?:you|we)|why (?:did|do) you not|you forgot to|do{_NOT} forget to", ""),
        (rf"(?:can|could) (?:you|we)(?: please)? not|let'?s not|(?:you|we) (?:should|must){_NOT}", "do not "),
        (rf"we do{_NOT}(?! (?:have|know|see)\b)|why (?:did|would) you", "do not "),
        (rf"(?:did{_NOT}? you|you did{_NOT})(?= (?:run|check|test|read|verify|update) )", ""),
        (r"you can(?= (?:also )?(?:use|skip) )|why not", ""),
        (r"(?:you|we) (?:should|must|need to|have to)|(?:can|could) (?:you|we)|let'?s|remember to", ""),
        (r"i (?:said|told you|asked you|want you)(?: to)?|i(?= prefer )", ""),
    )
]
# A reason or a remark after an order, which can go if it points. A condition is part of the order, and stays.
_AFTERTHOUGHT = re.compile(r",? (?:since|because) .*|, (?:we|that|this|it|the|there) (?!.*\b(?:if|when|unless)\b).*")
_OWN_QUESTION = re.compile(r"why|did|can|could|you can", re.IGNORECASE)
# Meant to last, as opposed to an order for the moment.
_STANDING = re.compile(
    r"(?:always|never|do ?n[o'’]?t|(?:only )?use|prefer|avoid|keep|make sure|ensure|stop \w+ing|follow"
    r"|we (?:use|never|always)|gebruik|altijd|nooit)\b\s*\S"
    r"|.*(?:不要|要用|必须|必須|总是|ないで|ように|を使って|써|지 ?마)",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"(?:run|write|add|put|create|update|remove|check|commit|push|ask|answer|reply|respond|name|move|read|test|verify"
    r"|leave out|skip|branch off|switch to|rebase|open|explain|return|store|wrap|log)\s\S"
    r"|(?!(?:wh|how|if|we|you)\w*\s)[^,?]{3,60} (?:should|must|needs? to)(?:n['’]?t)? (?!have been)\w",
    re.IGNORECASE,
)
_FAILING_COMMAND = re.compile(
    r"[`\"]?((?:npm|pnpm|yarn|bun|mise|make|just|cargo|go|uv|gradle|mvn)(?: (?!is |still |and )[\w:.-]+){1,2})[`\"]?"
    r"(?: is| still)* (?:fail(?:s|ed|ing)|broken)"
)
# These point at something in the conversation, which a rule's reader will not have.
_POINTS = re.compile(
    r"\b(?:this|that|these|those|it|them|here|there|above|now|yet|again|too|as well|i|me|my)\b|https?://|\[Image"
    r"|^(?:instead|then|or|because)\b",
    re.IGNORECASE,
)
_COMPLAINS = re.compile(
    r"\b(?:you|your|why|what|still|wrong|work|fail\w*|broke\w*|seems?|(?:is|are|was|did|ca)(?:n['’]?t| not))\b",
    re.IGNORECASE,
)


def as_rule(sentence: str) -> str:
    """The instruction that the sentence gives or implies, or "" if it has none that stands alone."""
    said = text = _bare(sentence)
    if failing := _FAILING_COMMAND.fullmatch(text):
        return f"Run `{failing[1]}` before calling the work done."
    for pattern, order in _REWORDINGS:
        if start := pattern.match(text):
            text = order + _LEAD_IN.sub("", text[start.end() :])
            break
    if is_question(sentence) and not (text != said and _OWN_QUESTION.match(said)):
        return ""
    if points(text):
        text = _AFTERTHOUGHT.sub("", text)
    return finished(text) if (_STANDING.match(text) or _ORDER.match(text)) and not points(text) else ""


def as_fact(sentence: str) -> str:
    """The sentence as a plain statement, such as "Prices are in cents.", or "" if it asks, points or complains."""
    text = _bare(sentence)
    return "" if not text or is_question(sentence) or points(text) or _COMPLAINS.search(text) else finished(text)


def is_standing(rule: str) -> bool:
    return bool(_STANDING.match(rule))


def points(sentence: str) -> bool:
    return bool(_POINTS.search(sentence))


def is_question(sentence: str) -> bool:
    return "?" in sentence or "？" in sentence


def finished(text: str) -> str:
    if not (text[:8] + text[-1]).isascii():
        return text
    first = text.partition(" ")[0].rstrip(",")
    start = text[0].upper() if first.replace("'", "").isalpha() else text[0]  # a path or a name in code keeps its case
    return start + text[1:] + ("" if text[-1] in ".!?" else ".")


def _bare(sentence: str) -> str:
    return _TAIL.sub("", _LEAD_IN.sub("", sentence))
