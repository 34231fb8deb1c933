"""The text that a model is given. It is the same from turn to turn until a constraint changes, so caches hold."""

from frictionloop.tone.constraints import KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from frictionloop.tone.profile import Profile
    from frictionloop.tone.settings import Settings

STYLE_ONLY = "This is about style only: keep all code, facts and warnings."


def note(profile: "Profile", settings: "Settings", now: float, *, asked_only: bool = False) -> str:
    """What to tell the model about this person; "" when nothing is active."""
    lines = _lines(
        profile.active(now, asked_only),
        profile.banned(now, asked_only),
        profile.language or settings.language,
        settings,
    )
    if not lines:
        return ""
    heading = "How the person who sent this message wants your replies written, unless the message says otherwise:"
    return "\n".join([heading, *lines, STYLE_ONLY])


def revision(broken: list[str], phrases: list[str], language: str, settings: "Settings") -> str:
    heading = "Write your last reply again, and do not mention this. The person wants their replies written so:"
    return "\n".join([heading, *_lines(broken, phrases, language, settings), STYLE_ONLY])


def asks(name: str, language: str, settings: "Settings") -> str:
    kind = KINDS[name]
    examples = ""
    if "{examples}" in kind.asks:
        from frictionloop.tone.stock import STOCK

        listed = STOCK[kind.habit]
        examples = f", such as {_quoted(listed.get(language, listed['en']).split('|')[:2])}"
    return kind.asks.format(limit=settings.max_length, examples=examples)


def _lines(names: list[str], phrases: list[str], language: str, settings: "Settings") -> list[str]:
    lines = [f"{name}: {asks(name, language, settings)}" for name in names]
    if phrases:
        lines.append(f"BANNED_PHRASES: Find other words for {_quoted(phrases)}.")
    return lines


def _quoted(phrases: list[str]) -> str:
    return ", ".join(f'"{phrase}"' for phrase in phrases)
