"""The constraints and the signatures behind them, under friction-guard's names. NO_EMOJI is our own."""


class Kind:
    """`habit` is what a reply shows when it breaks the constraint. With a threshold, it is a signature too."""

    def __init__(self, habit: str, threshold: float | None, shown: str, asks: str, checkable: bool = False) -> None:
        self.habit = habit
        self.threshold = threshold
        self.shown = shown
        self.asks = asks
        self.checkable = checkable  # a breach is certain enough to send the reply back


class Request:
    """A wish for a constraint, or for its end. `said` holds only listed words, so it can be stored as it is."""

    def __init__(self, constraint: str, wanted: bool, said: str) -> None:
        self.constraint = constraint
        self.wanted = wanted
        self.said = said


KINDS = {
    "BAN_CLICHE_PHRASES": Kind(
        "cliche_empathy", 0.7, "stock sympathy", "Use no stock sympathy or ritual apologies{examples}.", True
    ),
    "NO_UNASKED_ADVICE_EMOTIONAL": Kind(
        "premature_advice",
        0.7,
        "advice that was not asked for",
        "When they are only venting, respond to what they said and hold back advice until they ask.",
    ),
    "DEFAULT_PROSE": Kind("bullet_mismatch", 0.7, "a list", "Write in paragraphs, not in lists.", True),
    "MAX_LEN_600": Kind(
        "over_explain",
        0.7,
        "too much text",
        "Aim for {limit} characters of prose at most, by cutting padding. Code does not count.",
        True,
    ),
    "NO_HELPDESK": Kind("helpdesk_tone", 0.6, "service-desk filler", "Use no service-desk filler{examples}.", True),
    "NO_REPETITION": Kind("repetition", 0.6, "what had been said before", "Do not restate what you already told them."),
    "EXECUTE_FIRST": Kind(
        "confirm_without_deliver",
        0.5,
        "a promise and no action",
        "Do not announce work: do it, then report the result. Still ask where you need permission.",
    ),
    "EXECUTE_NOW": Kind(
        "mere_acknowledgement",
        None,
        "a bare acknowledgement",
        "Do not merely acknowledge: do what was asked in this turn, or say what stops you.",
    ),
    "NO_EMOJI": Kind("emoji", 0.7, "emoji", "Use no emoji.", True),
}
THRESHOLDS = {kind.habit: kind.threshold for kind in KINDS.values() if kind.threshold}
CONSTRAINT_OF = {kind.habit: name for name, kind in KINDS.items()}
