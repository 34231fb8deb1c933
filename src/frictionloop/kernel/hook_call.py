"""What a host tells a hook, and what the hook says back, in no host's dialect.

These are plain classes with class-level defaults: `dataclasses` alone would triple a hook's time.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, Literal

    from frictionloop.model import ActionKind, Outcome

    # "message" is typed text that arrives where the host takes no reply, such as in the middle of a turn.
    # "finish" ends a turn, and "end" a conversation.
    Moment = Literal["start", "subagent", "prompt", "message", "before_tool", "after_tool", "finish", "end"]


class Change:
    """One file that a tool call touches. The path may be relative to the call's `cwd`."""

    def __init__(self, kind: "Literal['edit', 'write', 'delete']", path: str, new: str = "", old: str = "") -> None:
        self.kind = kind
        self.path = path
        self.new = new  # the text put in: for a write, the whole file
        self.old = old


class Tool:
    """A tool call: a shell command, or changes to files."""

    id = ""
    command = ""
    changes: "Sequence[Change]" = ()
    outcome: "Outcome" = "unknown"  # once it has run
    output = ""  # what a failed call printed

    def __init__(self, kind: "ActionKind", name: str) -> None:
        self.kind = kind
        self.name = name


class Call:
    """One event. A codec sets what its host reports, and leaves the rest as it is here."""

    turn = ""  # the host's id for the turn, where it has one
    cwd = ""  # where the agent is now, if that is not `folder`
    transcript = ""
    source: "Literal['new', 'resume', 'compact']" = "new"  # of a start
    subagent = ""  # its id, when the event comes from one

    text = ""  # of a prompt: only what the person typed, so "" for a turn that a machine wrote
    sender = ""  # who typed it, where several people share the agent. Raw: never store it
    owner = True  # whether that is the person whose store this is
    reply = ""  # the agent's last message: at a finish, and at a prompt if the host gives it
    acted = False  # the host says that a tool ran in the turn that `reply` ended
    draft = False  # at a finish: the reply has not been delivered, and the host reports it again once it has
    tool: "Tool | None" = None
    aborted = False  # the person stopped this turn, so it must not be sent back to work
    settings: "Mapping[str, Any] | None" = None  # ours, where the host keeps some for us
    note: "Mapping[str, Any] | None" = None  # what its transcript will lack, for the host's `journal.append`

    shows_notices = True  # the person will see `Answer.notice`
    keeps_context = True  # injected text stays in the conversation, so that once is enough
    warns_before_tool = True  # if not, a warning is held back and given after the tool has run
    chat = False  # a conversation between people and an assistant, rather than coding work

    def __init__(self, host: str, event: "Moment", session: str, folder: str) -> None:
        self.host = host
        self.event = event
        self.session = session
        self.folder = folder  # where the conversation started


class Answer:
    """What to say. A codec drops whatever its host cannot do at that event."""

    context = ""  # for the model. Before a tool, it is a warning that does not stop the call
    style = ""  # how to word replies. Where context is kept, it joins `context` before the codec sees it
    style_first = False  # the person wants it at the start of the system prompt, whatever that does to caching
    notice = ""  # for the person alone
    # A prompt is not sent and the person reads this; a tool is refused, or a finish sent back, and the model reads it.
    stop = ""
    posted: int | None = None  # the pipe in which work waits. Its worker is started once the host has the reply

    def tell_model(self, text: str) -> None:
        self.context = f"{self.context}\n\n{text}".strip()

    def tell_person(self, text: str) -> None:
        self.notice = f"{self.notice}\n{text}".strip()
