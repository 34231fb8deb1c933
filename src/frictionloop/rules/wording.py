"""What a rule may say, and when two wordings are the same rule."""

import re
from functools import lru_cache
from unicodedata import normalize

from frictionloop.errors import UsageError
from frictionloop.kernel.features import words
from frictionloop.kernel.redaction import redact
from frictionloop.rules.markdown import leads_an_entry, outline

MAX_CHARS = 500
CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\U000e0000-\U000e007f]")
# Code, which stays as it is; or a word that would make an agent load a file, HTML tags, or an image.
_CODE_OR_ACTIVE = re.compile(
    r"`[^`]*`|((?<!\S)@(?:[~/.][^\s`]*[^\s`.,;]|[^\s`]+\.md\b)"
    r"|(?:</?[A-Za-z][\w.-]*(?:\s[^<>`]*)?/?>)+|!\[[^\]`]*\]\([^)`]*\))"
)
_CODE_OR_COMMENT = re.compile(r"`[^`]*`|(<!--(?:[^`]*?-->)?)")
_FILLER = frozenset(
    words(
        """a an the and or but of to in on at by for from with without into as is are be been it its this that these
        those you your we our i my me them they all any each every only just please always never not no dont do does
        must should shall can may will use using used run running when if then than instead rather avoid prefer make
        sure ever also so there here important note"""
    )
)
_DIRECTS = re.compile(
    r"\b(always|never|must|should|do not|don['’]t|avoid|prefer|only|instead|before|after|make sure|ensure|no)\b"
    r"|^\W*(add|ask|check|commit|create|follow|keep|name|put|read|run|test|update|use|write)\b(?![^\s]*[:`])",
    re.IGNORECASE,
)
# A task, a path or link with its description, or a label with its value.
_DESCRIBES = re.compile(r"\[[ xX]\] |\W{0,2}(`[^`]+`|\[[^\]]+\]\([^)]*\))\W{0,2}\s*($|[-–—:→(=#])|[^:]{1,40}:\**\s")


def clean(text: str, what: str = "A rule") -> str:
    """The wording as it may be written: one plain list item, with no secret and nothing hidden or active in it."""
    text = re.sub(r"^[-*+] ", "", " ".join(text.split()))
    if not text:
        raise UsageError(f"{what} needs some words.")
    if len(text) > MAX_CHARS:
        raise UsageError(f"{what} can be {MAX_CHARS} characters long, and this is {len(text):,}. Shorten it.")
    if _INVISIBLE.search(text) or "<!--" in CODE_SPAN.sub("", text):
        raise UsageError(f"{what} cannot hold control characters or an HTML comment.")
    text = _CODE_OR_ACTIVE.sub(_as_code, redact(text))
    parsed = outline(f"- {text}")
    if len(parsed.listings) != 1 or not parsed.blocks or not leads_an_entry(parsed.blocks[0]):
        raise UsageError(f"{what} is one plain sentence or two. Markdown would read this as a heading, list or code.")
    return text


def clean_or_nothing(text: str) -> str:
    """For wording from a model or a teammate: "" when `clean` would refuse it."""
    try:
        return clean(text)
    except UsageError:
        return ""


def visible(text: str) -> str:
    """For a draft made of what was typed or run: with nothing hidden in it, which `clean` would refuse."""
    return _CODE_OR_COMMENT.sub(_as_code, " ".join(_INVISIBLE.sub(" ", text).split()))


def _as_code(match: re.Match[str]) -> str:
    return f"`{match[1]}`" if match[1] else match[0]


def key(text: str) -> str:
    """The same for wordings that differ only in case, emphasis, spacing or the final stop."""
    plain = re.sub(r"\*\*|__|`|^[-*+]\s", "", normalize("NFC", text))
    return " ".join(plain.split()).casefold().rstrip(".!;。")


@lru_cache(maxsize=8192)
def subject(text: str) -> frozenset[str]:
    """The words that say what a rule is about."""
    return frozenset(word.removesuffix("s") if len(word) > 3 else word for word in words(text) if word not in _FILLER)


def likeness(first: str, second: str) -> float:
    """From 0 to 1. Above zero, one could be a rewording of the other."""
    ours, theirs = subject(first), subject(second)
    shared, fewer, more = len(ours & theirs), min(len(ours), len(theirs)), max(len(ours), len(theirs))
    if not shared or shared < 0.6 * fewer or shared < 0.2 * more or (shared == 1 and more > 3):
        return 0.0
    return 2 * shared / (fewer + more)


def reads_as_rule(text: str) -> bool:
    """Whether a hand-written list item asks for something, as opposed to naming or describing a thing."""
    if not 3 <= len(text) <= MAX_CHARS or text.rstrip("*").endswith((":", "：")) or len(words(text)) < 2:
        return False
    return not _DESCRIBES.match(text) or (not text.startswith("[") and bool(_DIRECTS.search(CODE_SPAN.sub("`", text))))
