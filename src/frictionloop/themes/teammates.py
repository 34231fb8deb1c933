"""Adding what teammates have met to the stumbles that this person has met too. Only counts cross over."""

from frictionloop.store import Store, team
from frictionloop.store import themes as stored
from frictionloop.store.themes import Tally


def with_teammates(store: Store, tallies: list[Tally], since: float) -> list[Tally]:
    by_id = {tally.theme_id: tally for tally in tallies}
    for project in team.projects(store):
        from frictionloop.detect.shareable import shareable

        met = {(each.cause, each.signature): each for each in team.stumbles(store, project, since)}
        for row in stored.rows(store, "project = ? AND signature != ''", project):
            if (tally := by_id.get(row.id)) and (theirs := met.get((row.cause, shareable(row.cause, row.signature)))):
                tally.people += theirs.people
                tally.sessions += theirs.conversations
    return tallies
