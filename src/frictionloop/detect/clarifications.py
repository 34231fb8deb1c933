"""A question by the agent that an instruction file could have answered."""

import re

_SENTENCE_END = re.compile(r"[.!?]\s|[。！？\n](?!$)")
_SEEKS_A_FACT = re.compile(
    r"\b(?:which|what|where|how (?:do|should|is|are)|do you (?:use|prefer)|welke?|waar|wat|hoe)\b"
    r"|\b(?:should I|shall I) (?:use|put|name|run)\b.*\bor\b"
    r"|哪|什么|什麼|还是|還是|どの|どれ|どちら|どこ|어느|어떤|어디",
    re.IGNORECASE,
)
# Asking for a go-ahead, an opinion or the next task is how work proceeds, not a gap in the instructions.
_STEERS_THE_WORK = re.compile(
    r"\b(?:approve|next|first|else|now|proceed|think|thoughts?|mind|help|want me|like me|like to|want to|work on|tackle"
    r"|option|approach|direction|way|see|happens?|your (?:call|take|preference)|resonates?|feels?|sounds?)\b"
    r"|次|接下来|다음",
    re.IGNORECASE,
)
_GO_AHEAD = re.compile(r"y(?:es|ep|eah)?(?: please)?|ok(?:ay)?|sure|go(?: ahead)?|continue|proceed|\w", re.IGNORECASE)
_ANSWER_CHARS = 300


def question_answered(said: str, answer: str) -> str:
    """The question that ended the agent's message, if it sought a fact and this is a plain answer to it."""
    said = said.rstrip("*_) \n")
    if not said.endswith(("?", "？")) or not 1 < len(answer) <= _ANSWER_CHARS or "?" in answer:
        return ""
    question = _SENTENCE_END.split(said)[-1].strip(" *_-")
    return question if _SEEKS_A_FACT.search(question) and could_be_written_down(question, answer) else ""


def could_be_written_down(question: str, answer: str) -> bool:
    return not _STEERS_THE_WORK.search(question) and not _GO_AHEAD.fullmatch(answer.strip(" .!"))
