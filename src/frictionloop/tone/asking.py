"""Apply what a person asks for in so many words. In coding agents, this is all that changes a profile by default."""

from frictionloop.kernel.tone_topics import ASKED, mentions_style
from frictionloop.kernel.typed_text import split_quoted
from frictionloop.tone.clauses import flat
from frictionloop.tone.constraints import KINDS, THRESHOLDS, Request
from frictionloop.tone.profile import Profile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from frictionloop.tone.settings import OwnPhrase, Settings


class Wishes:
    """The requests in one message. `typed` still has its quotations, since a phrase to ban is often one."""

    def __init__(self, typed: str, settings: "Settings") -> None:
        self.own = own_phrases_in(typed, settings)
        self.requests = [Request(name, True, phrase.strip()) for phrase, _, _, _, names in self.own for name in names]
        self.phrases: list[tuple[str, bool]] = []
        if mentions_style(typed):
            from frictionloop.tone.requests import phrase_requests_in, requests_in

            self.requests += requests_in(typed)
            # "Stop saying sorry" is about a habit, and is no ban on one word.
            said = " ".join([each.said for each in self.requests])
            self.phrases = [(phrase, banned) for phrase, banned in phrase_requests_in(typed) if phrase not in said]

    def __bool__(self) -> bool:
        return bool(self.requests or self.phrases)

    def any_new(self) -> bool:
        """Whether it asks for something, rather than only taking something back."""
        return any(each.wanted for each in self.requests) or any(banned for _, banned in self.phrases)

    def grant(self, profile: Profile, settings: "Settings", now: float) -> None:
        hours = settings.decay_hours
        for request in self.requests:
            if not request.wanted:
                profile.lift(request.constraint, now, f'lifted by "{request.said}"')
                continue
            profile.start(request.constraint, ASKED, 0.95, now, hours, f'asked: "{request.said}"')
            if (habit := KINDS[request.constraint].habit) in THRESHOLDS:
                shortfall = THRESHOLDS[habit] - profile.signature(habit, now)
                profile.move_signature(habit, max(shortfall, 0.1), now, hours)
        for phrase, banned in self.phrases:
            from frictionloop.tone.mining import is_storable, unban

            if not banned:
                unban(profile, phrase)
            elif is_storable(phrase):
                profile.ban(phrase, ASKED, now, hours)


def own_phrases_in(typed: str, settings: "Settings") -> "list[OwnPhrase]":
    if not settings.own_phrases:
        return []
    said = flat(split_quoted(typed)[0])
    return [entry for entry in settings.own_phrases if entry[0] in said]
