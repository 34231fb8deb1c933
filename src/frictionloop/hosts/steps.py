"""What readers do alike when they turn records into steps."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from frictionloop.hosts.folders import absolute, with_parents
from frictionloop.hosts.payloads import text_at
from frictionloop.hosts.protocol import STEPS_PER_BATCH
from frictionloop.model import Action, ActionKind, Conversation, Step


class Tool(NamedTuple):
    """One of a host's tools, and the names of the arguments that hold each field of an Action."""

    kind: ActionKind
    command: str = ""
    path: str = ""
    old: str = ""
    new: str = ""
    cwd: str = ""


def tool_action(tools: Mapping[str, Tool], id: str, time: float, name: str, arguments: Any) -> Action:
    """A call as an Action. A model wrote the arguments, so any of them may be missing or of the wrong type."""
    tool = tools.get(name, Tool("other"))
    command, path, old, new, cwd = (text_at(arguments, key) for key in tool[1:])
    return Action(id, time, tool.kind, name, command, path, old, new, cwd)


def file_actions(id: str, time: float, tool: str, changes: Iterable[tuple[ActionKind, str, str, str]]) -> list[Action]:
    """One Action for each (kind, path, old, new) of a call that touches several files."""
    return [
        Action(f"{id}#{number}" if number else id, time, kind, tool, path=path, old=old, new=new)
        for number, (kind, path, old, new) in enumerate(changes)
    ]


def place(action: Action, folder: str) -> Action:
    """Make an Action's folder and path absolute."""
    action.cwd = absolute(folder, action.cwd)
    action.path = action.path and absolute(action.cwd, action.path)
    return action


def folders_named(steps: Iterable[Step]) -> list[str]:
    """Every folder that holds a path of the steps, for hosts that do not record where a conversation took place."""
    actions = [step for step in steps if isinstance(step, Action)]
    named = [folder for action in actions for folder in (*with_parents(action.cwd), *with_parents(action.path)[1:])]
    return list(dict.fromkeys(named))


def in_batches(conversation: Conversation) -> Iterator[Conversation]:
    """A conversation that was read whole, with its actions placed in its folder."""
    for step in conversation.steps:
        if isinstance(step, Action):
            place(step, conversation.cwd)
    for start in range(0, len(conversation.steps), STEPS_PER_BATCH):
        yield replace(conversation, steps=conversation.steps[start : start + STEPS_PER_BATCH])
