"""What the pages of one run share, and what each request is about."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from flask import Response, current_app, g, request

from frictionloop.errors import UsageError
from frictionloop.store import Store
from frictionloop.web.measured import Measured

ALL_PROJECTS = "all"


class Notice(NamedTuple):
    text: str
    tone: Literal["good", "warn", "bad"] = "good"
    link: str = ""  # where "View" leads
    undo: str = ""  # where "Undo" posts


@dataclass
class State:
    first_project: str | None
    demo: bool = False
    notices: list[Notice] = field(default_factory=list)  # for the next page
    measured: Measured = field(default_factory=Measured)


def state() -> State:
    shared: State = current_app.extensions["frictionloop"]
    return shared


def store() -> Store:
    if "store" not in g:
        g.store = Store()
    opened: Store = g.store
    return opened


def scope() -> str | None:
    """The project that the page covers; None for all."""
    asked = request.args.get("project", state().first_project)
    return None if asked == ALL_PROJECTS else asked


def number(name: str, default: int = 0) -> int:
    """A small whole number from the address."""
    given = request.args.get(name, str(default))
    if not (given.isascii() and given.isdigit() and len(given) <= 6):
        raise UsageError(f"`{name}` must be a whole number below a million.")
    return int(given)


def go_to(url: str, *notices: Notice) -> Response:
    """The answer to a change that was made: htmx loads that page, which shows the notices."""
    state().notices += notices
    return Response(status=204, headers={"HX-Redirect": url})
