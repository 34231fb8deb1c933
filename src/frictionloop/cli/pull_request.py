"""Showing how a pull request went."""

from frictionloop.cli.output import say
from frictionloop.review.forge import PullRequest


def show_pull_request(request: PullRequest) -> None:
    if request.opened:
        say(("Opened ", "good"), (request.url or f"a pull request from {request.branch}", "bold"))
        return
    say(("Pushed " if request.pushed else "Committed to ", "good"), (request.branch, "bold"), f" for {request.base}.")
    say(f"The pull request was not opened: {request.problem.rstrip('.')}.")
    if request.url:
        say("Open it here: ", (request.url, "code"))
    else:
        say("Open one from" if request.pushed else "Merge or push", " that branch yourself. This describes it:")
    say()
    say((request.title, "bold"))
    say()
    say(request.body)
