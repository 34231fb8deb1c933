"""A digest as data, for any renderer. Every string is plain text, and the quotes are untrusted."""

from msgspec import Struct


class Week(Struct):
    start: float
    end: float
    turns: int
    friction: int  # turns with a counted event
    per_100: float | None  # None when there are too few turns for a rate


class Subject(Struct):
    id: str
    project: str
    source: str  # "person" or "tool"
    title: str
    sessions: int
    quote: str  # the latest
    already_written: str


class DraftRule(Struct):
    id: str
    project: str
    text: str
    sessions: int
    candidate: bool  # lifted from a quote, so it needs a person's wording


class RuleNews(Struct):
    id: str
    project: str
    text: str
    document: str
    counts: str
    verdict: str
    summary: str  # the verdict as a sentence, with its interval
    advice: str
    tokens: int
    last_seen: float | None


class Digest(Struct, kw_only=True):
    project: str | None  # None when it covers all
    start: float
    end: float
    conversations: int
    turns: int
    events: int  # those that count: high confidence, or confirmed
    kinds: dict[str, int]
    pending: int
    confirmed: int
    reviewed: int  # confirmed or rejected
    trend: list[Week]  # oldest first
    subjects: list[Subject]  # the top five
    drafts: list[DraftRule]
    rules: list[RuleNews]  # those with something to report
    quiet: list[RuleNews]  # nothing has touched them for QUIET_DAYS; the costliest first
    more_quiet: int  # beyond those listed
    streak: int

    @property
    def is_empty(self) -> bool:
        return not (self.events or self.subjects or self.rules)
