"""Explicit requests about style, told apart from tasks that happen to use the same words.

"Stop with the bullet points" is one. "The bullet points don't render" and "no bullet points in the README" are not:
a clause counts only when we understand nearly all of it, and a message about a piece of work only when it says that
it means the replies.
"""

from frictionloop.kernel.tone_topics import BANNING, TOPICS, UNBANNING, phrases
from frictionloop.kernel.typed_text import split_quoted
from frictionloop.tone.clauses import are_plain, clauses, segments, spelled, word_count
from frictionloop.tone.constraints import Request
from frictionloop.tone.grammar import CONTRASTS, JOINERS, PLACES, WORDS

_SPARE_WORDS = 3
_BAN_WORDS = 6
_QUOTE_MARKS = (('"', '"'), ("“", "”"), ("「", "」"), ("‘", "’"), (" '", "' "))
_NOT_PHRASES = frozenset(("that", "this", "it", "so", "anything", "things", "you", "dat", "了", "话", "話"))

_TOPICS = {
    phrase.lstrip("~"): (constraint, kind, phrase[0] == "~")
    for (constraint, kind), listed in TOPICS.items()
    for phrase in phrases(listed)
}
_ROLES: dict[str, str] = {}
for _role, _listed in (*reversed(WORDS.items()), ("joiner", JOINERS), ("contrast", CONTRASTS)):
    _ROLES.update(dict.fromkeys(phrases(_listed), _role))
_ROLES.update(dict.fromkeys(_TOPICS, "topic"))
_PLACES = frozenset(phrases(PLACES))
_BAN_VERBS = dict.fromkeys(phrases(BANNING), True) | dict.fromkeys(phrases(UNBANNING), False)


class _Clause:
    def __init__(self, *roles: str) -> None:
        self.roles = set(roles)
        self.topics: list[str] = []
        self.shown: list[str] = []
        self.unknown = 0.0  # words that are on none of our lists
        self.ends_in_topic = False  # none of those follows the topic

    def add(self, phrase: str, words: list[str]) -> None:
        role = _ROLES.get(phrase, "unknown")
        self.roles.add(role)
        if role == "topic":
            self.topics.append(phrase)
            self.ends_in_topic = True
            self.roles.update(_ROLES[word] for word in words if _ROLES.get(word) == "replies")
        if phrase:
            self.shown += words
            return
        if self.topics and "".join(self.shown[-2:]) in _PLACES:
            self.roles.add("work")  # "no emoji in the banner"
        self.unknown += word_count(words)
        self.ends_in_topic = False
        if self.shown[-1:] != ["…"]:
            self.shown.append("…")

    def wants(self, kind: str) -> bool | None:
        """Whether a topic of that kind asks for its constraint here; None when it is only mentioned."""
        negated = "against" in self.roles or "fed up" in self.roles
        if kind == "complaint":
            return True
        if kind == "habit":
            return True if negated else False if "for" in self.roles else None
        return (kind == "remedy") != negated


def requests_in(typed: str) -> list[Request]:
    """What the person asks for or takes back, in the order of the message."""
    parsed = _parse(split_quoted(typed)[0])
    found: dict[str, Request] = {}
    for clause in parsed:
        for topic in clause.topics:
            constraint, kind, doubtful = _TOPICS[topic]
            wanted = clause.wants(kind)
            is_new = constraint not in found or found[constraint].wanted != wanted
            if wanted is not None and is_new and _means_replies(clause, parsed, doubtful, wanted):
                found[constraint] = Request(constraint, wanted, spelled(clause.shown))
    return list(found.values())


def _means_replies(clause: _Clause, message: list[_Clause], doubtful: bool, wanted: bool) -> bool:
    if "work" in clause.roles:
        return False
    if "replies" in clause.roles:
        return clause.unknown <= (1 if doubtful else _SPARE_WORDS)
    fed_up = "fed up" in clause.roles
    if doubtful:
        about_work = any("work" in each.roles for each in message)
        return not about_work and not any(each.unknown for each in ([clause] if fed_up else message))
    if not fed_up and any("work" in each.roles for each in message[: message.index(clause)]):
        return False  # It says how to do the task that came before it.
    # Lifting a constraint by mistake costs less than answering against the person's wish.
    lenient = fed_up or not wanted or ("against" in clause.roles and clause.ends_in_topic)
    return clause.unknown <= (_SPARE_WORDS if lenient else 0)


def _parse(typed: str) -> list[_Clause]:
    parsed = []
    for tokens in clauses(typed):
        parsed.append(_Clause())
        for phrase, words in segments(tokens, _ROLES):
            role, current = _ROLES.get(phrase), parsed[-1]
            if role == "contrast" or (phrase == "not" and current.topics and tokens[-1] != phrase):
                parsed.append(_Clause("against"))
            elif role == "joiner":
                # In "no lists and emoji", the "no" holds for both.
                carried = current.roles & {"against", "fed up"} if tokens[-1] in _TOPICS else ()
                parsed.append(_Clause(*carried))
                continue
            elif role == "topic" and current.topics and _TOPICS[phrase][1] != _TOPICS[current.topics[-1]][1]:
                parsed.append(_Clause())  # Another kind of topic begins another thought: "no lists just prose".
            parsed[-1].add(phrase, words)
    return parsed


def phrase_requests_in(typed: str) -> list[tuple[str, bool]]:
    """The wordings that the person bans (True) or allows again, as in: stop saying "great question"."""
    found = []
    for clause in clauses(typed):
        parts = list(segments(clause, _BAN_VERBS))
        verb = next((index for index, (phrase, _) in enumerate(parts) if phrase), None)
        if verb is None:
            continue
        before, after = ([word for _, words in side for word in words] for side in (parts[:verb], parts[verb + 1 :]))
        if parts[verb][0].startswith(("と", "って")):  # Japanese puts the verb last.
            before, after = after, before
        words = next((each for each in _quotations(typed) if after[: len(each)] == each), None)
        if words:
            before += after[len(words) :]
        else:
            words = _without_trailing_filler(after)
            if not words or word_count(words) > _SPARE_WORDS or words[0] in _NOT_PHRASES:
                continue
        understood = all(phrase and _ROLES[phrase] != "work" for phrase, _ in segments(before, _ROLES))
        if understood and word_count(words) <= _BAN_WORDS and are_plain(words):
            found.append((spelled(words), _BAN_VERBS[parts[verb][0]]))
    return found


def _quotations(typed: str) -> list[list[str]]:
    """The first clause of the first quotation in each kind of marks."""
    insides = [typed.partition(opening)[2].partition(closing)[0] for opening, closing in _QUOTE_MARKS]
    return [clause for inside in insides for clause in clauses(inside)[:1]]


def _without_trailing_filler(words: list[str]) -> list[str]:
    text = " " + " ".join(words)
    for filler in ("please", "again", "anymore", "all the time", "every time", "to me", "zeggen", "了"):
        text = text.removesuffix(" " + filler)
    return text.split()
