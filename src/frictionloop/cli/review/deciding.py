"""Getting decisions on drafts: from the person, in bulk or from a file. A mere listing loads none of this."""

import os
from typing import BinaryIO

import msgspec

from frictionloop.cli.output import has_terminal, say
from frictionloop.cli.review import cards
from frictionloop.cli.review.finish import Finish
from frictionloop.cli.review.options import Options, read_input
from frictionloop.cli.review.session import walk_through
from frictionloop.errors import UsageError
from frictionloop.review.decisions import Decision
from frictionloop.review.drafts import Draft, undecided
from frictionloop.rules.registry import place_for
from frictionloop.store import Store


def from_file(store: Store, project: str, file: BinaryIO, options: Options) -> None:
    finish = _finish(options)
    finish.yes = True  # the decisions are the approval
    finish.run(store, place_for(project), _read_decisions(file))


def on_drafts(store: Store, found: dict[str, list[Draft]], options: Options) -> None:
    finish = _finish(options)
    if not found:
        finish.nothing("Nothing to review: no new friction has come up in two conversations, or been confirmed.")
    for project, some in found.items():
        if not os.path.isdir(project) or not (options.yes or has_terminal()):
            _only_list(project, some, options)
        elif options.yes:
            finish.unattended = True
            finish.run(store, place_for(project), _in_bulk(some))
        else:
            more = len(undecided(store, project)) - len(some)
            finish.run(store, place_for(project), walk_through(store, place_for(project), some, more))


def _only_list(project: str, some: list[Draft], options: Options) -> None:
    if not options.as_json:
        cards.listing(project, some)
    if not os.path.isdir(project):
        say((f"{project} is not on this machine, so no rule can be written there.", "warn"), err=True)
    else:
        say("Nothing was written. Run `fl review` in a terminal, or pass --yes or --decide.", err=True)


def _in_bulk(some: list[Draft]) -> list[Decision]:
    for draft in some:
        if draft.held_back:
            say((f"Left for you to review, because {draft.held_back}: ", "dim"), draft.text, err=True)
    return [Decision(draft.id, "skip" if draft.held_back else "accept") for draft in some]


def _finish(options: Options) -> Finish:
    create = options.create or options.yes
    return Finish(options.pr, options.quotes, options.yes, create, options.dry_run, options.as_json)


def _read_decisions(file: BinaryIO) -> list[Decision]:
    try:
        return msgspec.json.decode(read_input(file), type=list[Decision])
    except msgspec.DecodeError as error:
        raise UsageError(
            f'{file.name} must be a JSON list such as [{{"id": "...", "action": "accept"}}]: {error}'
        ) from error
