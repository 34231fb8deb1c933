"""Whether an instruction file already says what a theme asks for, which means that it is being ignored."""

from functools import cache, lru_cache

from frictionloop.model import Theme
from frictionloop.rules.instructions import instruction_items
from frictionloop.themes.practices import practices_in, usual_rule
from frictionloop.themes.subject import opposed, stance, terms

_COVERED = 0.6
_REMEMBERED = 4096  # each item is held against every theme
# A stumble of these kinds has no command that an instruction would have to name.
_NAMED_BY_SIGNATURE = ("unknown flag", "unknown command", "system Python")


def note_what_is_written(themes: list[Theme]) -> None:
    items_of = cache(instruction_items)
    for theme in themes:
        if theme.adopted and all(event.decision for event in theme.evidence[:1]):
            continue  # written because of these very events, and not broken since
        saying = (item for item in items_of(theme.project) if _says(item.text, theme))
        theme.already_written = next((item.document for item in saying), "")


def _says(text: str, theme: Theme) -> bool:
    if theme.rule in text:
        return True
    if theme.signature:
        words = theme.signature.split()
        if theme.cause in _NAMED_BY_SIGNATURE and all(word in text for word in words):
            return bool(theme.fix and theme.fix.split()[-1] in text) or bool(stance(text).unwanted & terms(words[-1]))
        if theme.cause == "missing program":
            return bool(stance(text).unwanted & terms(theme.signature))
    wanted, its_terms = _terms(theme.rule), _terms(text)
    shared = wanted & its_terms
    covered = len(shared) >= min(2, len(wanted), len(its_terms) + 1) and len(shared) >= _COVERED * len(wanted) > 0
    covered = covered or theme.rule in _usual_rules(text)
    return covered and len(its_terms) <= 8 * len(wanted) and not opposed(stance(text), stance(theme.rule))


@lru_cache(maxsize=_REMEMBERED)
def _terms(text: str) -> set[str]:
    return terms(text)


@lru_cache(maxsize=_REMEMBERED)
def _usual_rules(text: str) -> set[str]:
    return set(map(usual_rule, practices_in(text)))
