"""Text as clauses of words, and phrases found in them as whole words."""

from frictionloop.kernel.features import is_cjk, tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator

_LONGEST = 12  # tokens in a phrase; a CJK character is one
_MARKS = frozenset(".,?!:")


def clauses(text: str) -> list[list[str]]:
    """The tokens between each two marks of punctuation."""
    found: list[list[str]] = [[]]
    for token in b" ".join(tokens(text.replace(";", ",").replace(" - ", ","))).decode().split():
        if word := token.strip(".:") if token not in _MARKS else "":
            found[-1].append(word)
        else:
            found.append([])
    return [clause for clause in found if clause]


def segments(clause: list[str], known: "Container[str]") -> "Iterator[tuple[str, list[str]]]":
    """The clause cut into the longest known phrases, each with its tokens. An unknown token comes with ""."""
    start = 0
    while start < len(clause):
        phrase, end, joined = "", start + 1, ""
        for position, token in enumerate(clause[start : start + _LONGEST], start + 1):
            joined += token
            if joined in known:
                phrase, end = joined, position
        yield phrase, clause[start:end]
        start = end


def spelled(words: list[str]) -> str:
    """Tokens as text again: with spaces, except between CJK characters."""
    text = ""
    for word in words:
        text += word if not text or (is_cjk(word[0]) and is_cjk(text[-1])) else " " + word
    return text


def flat(text: str) -> str:
    """The text in a form in which `flat(phrase) in flat(text)` finds whole words within one clause."""
    return " " + " | ".join(map(" ".join, clauses(text))) + " "


def are_plain(words: list[str]) -> bool:
    """Whether they are ordinary words, with no number, name of a file or key among them."""
    return all(word.isalpha() and len(word) < 20 for word in words)


def word_count(words: list[str]) -> float:
    return sum(0.5 if is_cjk(word[0]) else 1 for word in words)
