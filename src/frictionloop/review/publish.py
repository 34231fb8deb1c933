"""Approved rules as a pull request. Personal ones stay out of it, and go to the person's own file."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from frictionloop.errors import FrictionError
from frictionloop.phrasing import counted
from frictionloop.projects import Place
from frictionloop.review import decisions
from frictionloop.review.decisions import Outcome, Staged
from frictionloop.review.description import describe
from frictionloop.review.forge import PullRequest
from frictionloop.review.pull_request import Proposal, open_pull_request
from frictionloop.rules import edits, writing
from frictionloop.store import Store


def publish(
    store: Store,
    place: Place,
    outcome: Outcome,
    *,
    confirm: Callable[[list[Staged]], None],
    quotes: bool = False,
    unattended: bool = False,
) -> PullRequest:
    """`confirm` sees the changes before any is made, and raises to stop. Nothing is recorded until the push is done.

    A person's rules hold for them at once. Those of an unattended run wait for the merge, which is their approval.
    """
    staged: list[Staged] = []
    shared = outcome.part(personal=False)

    def edit(folder: Path) -> Proposal:
        staged.extend(_stage(place, folder, outcome))
        team = staged[0]
        if not team.plan.changes:
            raise FrictionError("These decisions change no file of the team's, so there is nothing to propose.")
        confirm(staged)
        writing.write(team.plan)
        # Counts and no wording: a forge acts on what a commit message says, such as "closes #12".
        reasons = [f"Rule {each.rule.id}: {counted(each.sessions, 'conversation')}" for each in shared.approved]
        return Proposal(
            [change.name for change in team.plan.changes],
            "docs: improve the agents' instructions from recorded friction",
            describe(shared, team.evals, quotes),
            "\n".join(reasons),
        )

    request = open_pull_request(Path(place.checkout), f"friction/update-context-docs-{date.today()}", edit)
    team, personal = staged
    if unattended:
        edits.record_proposed(store, team.plan)
    else:
        edits.record(store, team.plan, elsewhere=True)
    decisions.carry_out(store, outcome, personal)
    return request


def _stage(place: Place, folder: Path, outcome: Outcome) -> list[Staged]:
    return [
        decisions.stage(Place(place.project, str(folder)), outcome.part(personal=False), evals=True),
        decisions.stage(place, outcome.part(personal=True)),
    ]
