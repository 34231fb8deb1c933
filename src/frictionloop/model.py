"""The nouns of the loop. Times are Unix seconds; a project is the path of its repository's main checkout."""

from _blake2 import blake2b  # hashlib would load OpenSSL as well
from typing import Literal

from msgspec import Struct

Confidence = Literal["high", "medium", "low"]
Source = Literal["person", "tool"]
Verdict = Literal["yes", "no", "ignore"]
WordedBy = Literal["stumble", "quote", "model"]
Mode = Literal["watch", "warn", "block"]
ActionKind = Literal["shell", "edit", "write", "delete", "read", "other"]
# "refused" is a person's no; "blocked" is a hook's, a permission rule's or a headless run's.
Outcome = Literal["ok", "failed", "refused", "blocked", "interrupted", "unknown"]

HISTORY_KINDS = ("correction", "failure", "preference", "denial", "undo", "mistake", "clarification")
LOGGED_KINDS = (
    "complement_rejected",
    "default_overridden",
    "sequence_revised",
    "artifact_rewritten",
    "repeat_question",
    "rephrase_requested",
    "command_abandoned",
)
_EMPTY_DIGEST = blake2b(digest_size=8)  # quicker to copy than to make
LATEST_TIME = 2**33  # in the year 2242. No listing could show a time far beyond it


def stable_id(*parts: str) -> str:
    """The same parts always give the same id, which makes every import repeatable."""
    digest = _EMPTY_DIGEST.copy()
    digest.update("\0".join(parts).encode("utf-8", "replace"))
    return digest.hexdigest()


def host_session(session: str) -> str:
    """The id by which hooks know a conversation. Where a host reuses one, its reader adds "~" and a name."""
    return session.partition("~")[0]


class Turn(Struct, tag="turn", gc=False):
    """Words that a person typed. `id` is the host's own, and the same in every copy of the record."""

    id: str
    time: float
    text: str
    via: Literal["prompt", "queued", "denial", "answer"] = "prompt"
    question: str = ""  # what an "answer" answers


class Reply(Struct, tag="reply", gc=False):
    """Words that the agent wrote to the person."""

    id: str
    time: float
    text: str


# An Action with one of these tools invokes a skill or a slash command, whichever agent it comes from.
INVOKING_TOOLS = ("Skill", "SlashCommand")


class Action(Struct, tag="action", gc=False):
    """A tool call. One that touches several files is one Action a file, the later ones with the id `<id>#<n>`."""

    id: str
    time: float
    kind: ActionKind
    tool: str
    command: str = ""  # for a skill or a slash command, its name
    path: str = ""
    old: str = ""  # edited text is for detection and content checks; it is never stored
    new: str = ""
    cwd: str = ""
    branch: str = ""
    by_person: bool = False  # typed at the agent's own shell prompt


class Result(Struct, tag="result", gc=False):
    """How an Action ended. Words typed with a refusal follow as a Turn via "denial" that has the same `id`."""

    id: str
    time: float
    action_id: str
    outcome: Outcome
    output: str = ""  # at most OUTPUT_CHARS of it
    created: bool = False  # the written file did not exist before


class Interrupt(Struct, tag="interrupt", gc=False):
    """The person stopped the agent."""

    time: float


Step = Turn | Reply | Action | Result | Interrupt
OUTPUT_CHARS = 600


class Conversation(Struct):
    """Consecutive steps of one conversation. A long one arrives as several of these."""

    host: str
    session: str  # a subagent has its parent's
    cwd: str  # where it started
    steps: list[Step]
    branch: str = ""
    model: str = ""
    subagent: bool = False


class Event(Struct, gc=False):
    """One piece of friction."""

    id: str
    turn_id: str
    session: str
    project: str
    host: str
    time: float
    kind: str
    source: Source
    confidence: Confidence
    quote: str  # the person's words, else the action
    action: str = ""  # what it answered
    reply: str = ""  # the start of what the agent said next; for a stumble, the error
    score: float = 0.0
    durable: float = 0.0
    level: int = 0
    signature: str = ""  # a stumble's key: program, subcommand and flag
    cause: str = ""  # a stumble's kind of misuse
    fix: str = ""  # the variant that worked next
    origin: str = "transcript"  # or "hook", "log", "model", "import:<tool>"
    verdict: Verdict | None = None
    decision: Literal["adopted", "rejected"] | None = None  # made in review; it outlives any grouping
    rule_id: str | None = None
    theme_id: str | None = None


class Theme(Struct, kw_only=True):
    """Events of one project that share a subject."""

    id: str
    project: str
    source: Source
    title: str
    rule: str  # the draft
    sessions: int  # distinct conversations
    last: float
    evidence: list[Event]  # newest first
    worded_by: WordedBy
    signature: str = ""
    cause: str = ""
    fix: str = ""
    adopted: bool = False  # review made a rule of it
    already_written: str = ""  # the instruction file that says it already
    other_projects: list[str] = []
    people: int = 1


class Check(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The testable part of a rule. It is data: it can run nothing and allow nothing."""

    kind: Literal["command", "path", "content", "before"]
    commands: list[str] = []  # command: the banned words. before: one of these must have succeeded
    unless: list[str] = []  # command: forms of it that are fine
    instead: str = ""
    paths: list[str] = []  # path, content: the files. before: one of these must have changed
    texts: list[str] = []  # content: the banned text
    on: Literal["edit", "commit", "pr", "finish"] | None = None  # path: edit or commit. before: the moment
    branches: list[str] = []  # only on these branches
    tracked: bool | None = None  # only for files that are already committed, or only for those that are not
    when_changed: list[str] = []  # only when one of these paths has changed

    def __post_init__(self) -> None:
        """Refuse a check that could never fire, or that holds a setting which its kind would ignore."""
        needs, takes, moments = _CHECK_FIELDS[self.kind]
        lists = {name: value for name in self.__struct_fields__ if isinstance(value := getattr(self, name), list)}
        if not any(lists[name] for name in needs):
            raise ValueError(f"a {self.kind} check needs {' or '.join(needs)}")
        for name in ("commands", "unless", "paths", "texts", "tracked"):
            if getattr(self, name) not in ([], None) and name not in (*needs, *takes):
                raise ValueError(f"a {self.kind} check takes no {name}")
        if self.on and self.on not in moments:
            raise ValueError(f"a {self.kind} check cannot apply on {self.on}")
        for name, values in lists.items():
            if len(values) > 50 or not all(value.strip() and len(value) <= 500 for value in values):
                raise ValueError(f"{name} holds at most 50 entries, each of 1 to 500 characters")


# By kind: the fields of which it needs one, the others that it takes, and its moments.
_CHECK_FIELDS = {
    "command": (("commands",), ("unless",), ()),
    "path": (("paths",), ("tracked",), ("edit", "commit")),
    "content": (("texts",), ("paths", "tracked"), ("edit",)),
    "before": (("commands", "paths"), (), ("commit", "pr", "finish")),
}


QUIET_DAYS = 30  # without a firing or a breach, after which a rule is put up for review


class Rule(Struct, kw_only=True):
    """An approved instruction. It keeps its id from its evidence to its retirement."""

    id: str
    project: str  # empty for a personal rule that holds everywhere
    text: str
    document: str  # relative to the checkout; absolute for a personal file
    check: Check | None = None
    mode: Mode = "watch"
    personal: bool = False
    origin: Literal["review", "added", "hand-written", "pulled"] = "added"
    adopted: float = 0.0
    retired: float | None = None
    signature: str = ""  # the stumble that it answers
    example: str = ""  # written under the rule
    line: int = 0  # where the checkout at hand has it; 0 when it is not written there
    reworded_from: str = ""  # the approved wording, while a hand edit of it has not been confirmed
    retired_because: str = ""
