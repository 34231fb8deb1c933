"""What detection gives back, and the frame that every finding of one conversation shares."""

from typing import Any

from msgspec import Struct

from frictionloop.model import Action, Event, stable_id
from frictionloop.phrasing import clipped

QUOTE_CHARS = 500
ACTION_CHARS = 200
REPLY_CHARS = 160


class SeenTurn(Struct, gc=False):
    """A typed turn, for counting. Its words are kept only when it is worth a second look."""

    id: str
    turn_id: str
    session: str
    project: str
    host: str
    time: float
    score: float
    durable: float
    level: int
    quote: str = ""
    action: str = ""
    reply: str = ""


class Findings(Struct):
    """By id, because a later step can revise a finding: a reply changes a score, a result completes an action."""

    host: str
    session: str
    project: str
    events: dict[str, Event] = {}
    turns: dict[str, SeenTurn] = {}
    outline: dict[str, tuple[Any, ...]] = {}

    def event(self, step_id: str, time: float, **fields: Any) -> Event:
        """A new event about a step. Its id depends on that step alone, so a fork's copy gives the same one."""
        return Event(
            id=stable_id(self.host, step_id),
            turn_id=step_id.partition("#")[0],
            session=self.session,
            project=self.project,
            host=self.host,
            time=time,
            **fields,
        )

    def add(self, event: Event) -> None:
        self.events[event.id] = event


def described(action: Action) -> str:
    """An action in one line, such as "Bash: git push" or "Edit: /shop/cart.py"."""
    detail = action.command or action.path
    return f"{action.tool}: {clipped(detail, ACTION_CHARS)}" if detail else action.tool
