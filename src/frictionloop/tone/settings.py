"""The settings as a hook has them: plain data from `configuration.compiled`, with a host's own entry on top."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    # A user's phrase as `clauses.flat` gives it, and its entry's id, level, severity and constraints.
    OwnPhrase = tuple[str, str, int, float, list[str]]


class Settings:
    def __init__(self, compiled: "Mapping[str, Any]", overrides: "Mapping[str, Any] | None" = None) -> None:
        values = dict(compiled)
        for name, value in (overrides or {}).items():
            if name in values and _fits(value, values[name]):
                values[name] = value
        self.language: str = values["defaultLanguage"]
        self.max_length = int(values["maxResponseLength"])
        self.decay_hours: float = values["constraintDecayHours"]
        self.ban_hours: float = values["banTtlHours"]
        self.pass_minutes: float = values["backgroundIntervalMinutes"]
        self.prepend: bool = values["prependSystemContext"]
        self.revise: bool = values["reviseReplies"]
        self.own_phrases: list[OwnPhrase] = values["phrases"]


def _fits(value: object, default: object) -> bool:
    if isinstance(default, (bool, str)):
        return type(value) is type(default)
    numbers = isinstance(default, (int, float)) and not isinstance(value, bool)
    return numbers and isinstance(value, (int, float)) and 0 < value <= 10**6
