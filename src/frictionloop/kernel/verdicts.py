"""The `fl:y`, `fl:n` or `fl:i` that a person types to answer a nudge."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from frictionloop.model import Verdict

WORDS: "dict[str, Verdict]" = {"y": "yes", "yes": "yes", "n": "no", "no": "no", "i": "ignore", "ignore": "ignore"}
_SEPARATORS = " \t\r\n\u3000,.;，。、"


def split_verdict(text: str) -> "tuple[Verdict | None, str]":
    """The verdict that starts a message, if one does, and the rest of the message."""
    start = text[:40].lstrip()
    if start[:3].lower() in ("fl:", "fl："):
        for word, verdict in WORDS.items():
            end = 3 + len(word)
            if start[3:end].lower() == word and start[end : end + 1] in _SEPARATORS:
                return verdict, text.lstrip()[end:].lstrip(_SEPARATORS)
    return None, text
