"""Drafts: the undecided themes of a project, each with all that a person needs to judge it."""

from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import Struct

from frictionloop import themes
from frictionloop.checks import propose
from frictionloop.checks.backtest import Backtest, backtest
from frictionloop.errors import FrictionError
from frictionloop.kernel.command_patterns import problem
from frictionloop.llm.pack import target_documents
from frictionloop.llm.reply import Advice, stored_advice
from frictionloop.model import Check, Event, Mode, Rule, Theme, WordedBy
from frictionloop.projects import Place
from frictionloop.review.safeguards import weakening
from frictionloop.rules import placement, registry
from frictionloop.rules.wording import subject, visible
from frictionloop.store import Store, events
from frictionloop.team.standing import open_proposals, proposal_for
from frictionloop.themes.quote_wording import is_marked_personal, worded
from frictionloop.themes.subject import terms

# What a person confirmed, or asked to have remembered, needs no second occurrence.
_ONE_OFFS = ("verdict = 'yes'", "verdict IS NULL AND quote LIKE 'remember:%'")
_TYPES = {"denial": "denial", "mistake": "mistake", "clarification": "clarification"}


class CurrentRule(Struct):
    id: str  # empty for prose, which is not tracked as a rule
    text: str
    document: str


class Draft(Struct, kw_only=True):
    id: str
    project: str
    title: str
    text: str
    example: str
    type: str
    severity: str
    worded_by: WordedBy
    document: str
    new_document: bool
    personal: bool
    check: Check | None
    mode: Mode
    backtest: Backtest | None
    covered_by: CurrentRule | None  # says this already, so it is being ignored
    conflicts_with: CurrentRule | None
    weakens: str  # what it would allow, such as "force-pushes"
    held_back: str = ""  # why it is left out of bulk approval
    signature: str
    sessions: int
    people: int = 1
    proposed: str = ""  # a teammate's wording for the same thing; untrusted
    last: float
    evidence: list[Event]


def drafts(store: Store, project: str, *, limit: int | None = None, ids: Collection[str] | None = None) -> list[Draft]:
    """The best drafts, or those with the given ids, grouped by their document."""
    found = undecided(store, project, limit=limit, ids=ids)
    if not found:
        return []
    desk = _Desk(store, registry.place_for(project))
    made = [desk.draft(theme) for theme in found]
    order = list(dict.fromkeys(draft.document for draft in made))
    return sorted(made, key=lambda draft: (draft.personal, order.index(draft.document)))


def undecided(
    store: Store, project: str | None, *, limit: int | None = None, ids: Collection[str] | None = None
) -> list[Theme]:
    """Confirmed one-offs first, since the person asked for them; then what recurs, best first."""
    themes.refresh(store, project)
    open_here = "project = coalesce(?, project) AND source = 'person' AND decision ISNULL"
    confirmed = [event for where in _ONE_OFFS for event in events.select(store, f"{where} AND {open_here}", project)]
    loners = [event for event in confirmed if not event.theme_id and (ids is None or event.id in ids)]
    wanted = {event.theme_id for event in confirmed if event.theme_id}
    grouped = themes.top(store, project, limit=limit, undecided=True, even_once=wanted, ids=ids)
    return [*map(_alone, loners[:limit]), *grouped][:limit]


def varied(evidence: Sequence[Event]) -> list[Event]:
    """The most telling event of each conversation, best first, without repeating the same words."""
    ranked = sorted(evidence, key=lambda event: (event.score + event.durable, -len(event.quote), event.time))
    by_session = {event.session: event for event in ranked}
    chosen = {event.id for event in {event.quote: event for event in by_session.values()}.values()}
    return [event for event in reversed(ranked) if event.id in chosen]


def _alone(event: Event) -> Theme:
    title, rule = worded([event], terms(event.quote))
    return Theme(
        id=event.id,
        project=event.project,
        source=event.source,
        title=title,
        rule=rule,
        sessions=1,
        last=event.time,
        evidence=[event],
        worded_by="quote",
    )


def nearest_rules(store: Store, place: Place, draft: Draft, limit: int = 8) -> list[Rule]:
    """The current rules that the draft might be merged into."""
    about = subject(draft.text)
    return sorted(registry.in_force(store, place).rules, key=lambda rule: -len(about & subject(rule.text)))[:limit]


def personal_document(store: Store, place: Place) -> str:
    """The person's own instruction file. Some agents have none."""
    try:
        return placement.choose_document(store, place, personal=True)
    except FrictionError:
        return ""


class _Desk:
    """What all the drafts of a project are measured against."""

    def __init__(self, store: Store, place: Place) -> None:
        self._store, self._place = store, place
        self._advice = stored_advice(store, place.project)
        self._rules = registry.listed(store, place.project)
        self._proposals = open_proposals(store, place)
        self._documents = target_documents(Path(place.checkout))
        self._usual = placement.choose_document(store, place)
        self._personal = personal_document(store, place)

    def draft(self, theme: Theme) -> Draft:
        advice = self._advice.get(theme.id) or _offline_advice(theme)
        document = advice.document if advice.document in self._documents else self._usual
        meant_personally = advice.personal or any(map(is_marked_personal, theme.evidence))
        if personal := meant_personally and bool(self._personal):
            document = self._personal
        check = _usable(advice.check) or propose.for_theme(theme)
        tested = backtest(self._store, theme.project, check, theme.rule) if check else None
        draft = Draft(
            id=theme.id,
            project=theme.project,
            title=theme.title,
            text=visible(theme.rule),
            example=advice.example,
            type=advice.type,
            severity=advice.severity,
            worded_by=theme.worded_by,
            document=document,
            new_document=not Path(self._place.checkout, document).exists(),
            personal=personal,
            check=check,
            mode=tested.suggested if tested else "watch",
            backtest=tested,
            covered_by=self._current(advice.covered_by) or self._covering(theme),
            conflicts_with=self._current(advice.contradicts),
            weakens=weakening(theme.rule) or weakening(advice.example) or weakening(check.instead if check else ""),
            signature=theme.signature,
            sessions=theme.sessions,
            people=theme.people,
            proposed=proposal.text if (proposal := proposal_for(theme, self._proposals)) else "",
            last=theme.last,
            evidence=theme.evidence,
        )
        draft.held_back = _why_held_back(draft)
        return draft

    def _current(self, text: str) -> CurrentRule | None:
        if not text:
            return None
        return next((_brief(rule) for rule in self._rules if rule.text == text), CurrentRule("", text, ""))

    def _covering(self, theme: Theme) -> CurrentRule | None:
        for rule in self._rules:
            if rule.text == theme.rule or (theme.signature and rule.signature == theme.signature):
                return _brief(rule)
        return CurrentRule("", "", theme.already_written) if theme.already_written else None


def _brief(rule: Rule) -> CurrentRule:
    return CurrentRule(rule.id, rule.text, rule.document)


def _offline_advice(theme: Theme) -> Advice:
    types = [type_of(event) for event in theme.evidence]
    return Advice(type=max(types, key=types.count, default="correction"))


def type_of(event: Event) -> str:
    """Which of the four types of friction an event is."""
    return _TYPES.get(event.kind, "mistake" if event.source == "tool" else "correction")


def _usable(check: Check | None) -> Check | None:
    return check if check and not any(map(problem, (*check.commands, *check.unless))) else None


def _why_held_back(draft: Draft) -> str:
    reasons = {
        f"it weakens a safeguard: it {draft.weakens}": draft.weakens,
        "its wording is a guess from your words": draft.worded_by == "quote",
        "it contradicts a current rule": draft.conflicts_with,
        "a current rule says this already": draft.covered_by,
        "a teammate has proposed it already": draft.proposed,
        "it goes to your own file": draft.personal,
        "you marked it as personal": any(map(is_marked_personal, draft.evidence)),
    }
    return next((reason for reason, applies in reasons.items() if applies), "")
