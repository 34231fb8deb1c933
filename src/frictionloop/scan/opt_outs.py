"""The steps that a scan may read. A conversation that works in a disabled folder is left out, wherever it began."""

import os
from collections.abc import Iterator
from functools import cache

from frictionloop.folders import places_around
from frictionloop.kernel.git_commands import working_folder
from frictionloop.kernel.shell import parse, within
from frictionloop.model import Action, Conversation, Step, host_session
from frictionloop.store.exclusions import Exclusions, Span


def allowed(conversation: Conversation, project: str, excluded: Exclusions, visits: list[Span]) -> list[Step]:
    """Adds to `visits` each one that these steps make."""
    session = host_session(conversation.session)
    spans = excluded.of(project, conversation.session, conversation.cwd)
    spans += [visit for visit in visits if visit.session == session]
    disabled = [span for span in excluded.spans if span.follows_folder and span.project and not span.session]
    if not spans and not disabled:
        return conversation.steps
    steps, around = [], cache(places_around)
    for step in conversation.steps:
        if type(step) is Action and not any(span.holds_at(step.time) for span in spans):
            for span in disabled:
                if span.holds_at(step.time) and any(span.project in around(p) for p in _paths(step, conversation.cwd)):
                    visits.append(Span(span.project, session, step.time, span.until, follows_folder=True))
                    spans.append(visits[-1])
        if not any(span.holds_at(step.time) for span in spans):
            steps.append(step)
    return steps


def _paths(action: Action, start: str) -> Iterator[str]:
    """Where it runs, and whatever it names that could be a path."""
    named = [".", action.path]
    for command in parse(action.command) if action.kind == "shell" else ():
        words = [".", *command.argv, *(target for _, target in command.redirects)]
        named += [within(working_folder(command), word) for word in words if word.startswith(".") or "/" in word]
    paths = (os.path.expanduser(within(action.cwd or start, each)) for each in named if "\0" not in each)
    return filter(os.path.isabs, paths)
