"""What the last pull means for this person."""

from msgspec import Struct

from frictionloop import themes
from frictionloop.detect.shareable import shareable
from frictionloop.model import Theme
from frictionloop.projects import Place
from frictionloop.rules import registry
from frictionloop.rules.wording import key, likeness
from frictionloop.store import Store, team
from frictionloop.store.team import Met, Proposal, Pull
from frictionloop.team.exchange import published_on

_SAME_RULE = 0.6


class Standing(Struct):
    pulled: Pull | None
    published_on: list[str]
    shared: list[Theme]  # stumbles that this person has met too, with everyone's counts
    elsewhere: list[Met]  # those that recur among teammates alone
    proposals: list[Proposal]  # teammates' rules that are not in force here


def standing(store: Store, place: Place) -> Standing:
    pulled = team.last_pull(store, place.project)
    if not pulled or not pulled.members:
        return Standing(pulled, published_on(store, place), [], [], [])
    query = "SELECT cause, signature FROM themes WHERE project = ? AND signature != ''"
    shared = themes.met_by_teammates(store, place.project)
    own = {(cause, shareable(cause, signature)) for cause, signature in store.rows(query, place.project)}
    theirs = team.stumbles(store, place.project)
    elsewhere = [met for met in theirs if met.conversations > 1 and (met.cause, met.signature) not in own]
    return Standing(pulled, published_on(store, place), shared, elsewhere, open_proposals(store, place))


def open_proposals(store: Store, place: Place) -> list[Proposal]:
    """Leaves out those that this checkout has, or had and retired."""
    if not (proposals := team.proposals(store, place.project)):
        return []
    rules = registry.listed(store, place.project, retired=True)
    known = {rule.id for rule in rules} | {key(rule.text) for rule in rules}
    return [each for each in proposals if each.id not in known and key(each.text) not in known]


def proposal_for(theme: Theme, proposals: list[Proposal]) -> Proposal | None:
    """The teammate's rule that answers the same stumble, or says much the same as the theme's draft."""
    stumble = (theme.cause, shareable(theme.cause, theme.signature))
    for proposal in proposals:
        if theme.signature and proposal.signature:
            if (proposal.cause, proposal.signature) == stumble:
                return proposal
        elif likeness(proposal.text, theme.rule) >= _SAME_RULE:
            return proposal
    return None
