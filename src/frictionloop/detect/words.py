"""Typed turns, refusals and answered questions, each judged with what came before it and the reply after it."""

from msgspec import Struct
from msgspec.structs import replace

from frictionloop.detect.clarifications import could_be_written_down, question_answered
from frictionloop.detect.findings import ACTION_CHARS, QUOTE_CHARS, REPLY_CHARS, Findings, SeenTurn, described
from frictionloop.detect.undone import asks_for_undo
from frictionloop.hosts import OWN_TEXT_MARK
from frictionloop.kernel.cues import CONTEXT
from frictionloop.kernel.scoring import judge
from frictionloop.kernel.typed_text import typed_text
from frictionloop.kernel.verdicts import split_verdict
from frictionloop.model import Action, Event, Reply, Result, Turn
from frictionloop.phrasing import clipped, ending

_SAID_CHARS = 300
_CONTEXT_TOOLS = 6  # The model was trained on this many.
_TURN_CHARS = 4000


class OpenTurn(Struct):
    """A turn whose reply may still grow."""

    turn: Turn
    number: int
    said: str
    tools: list[str]
    action: str
    interrupted: bool
    reply: str = ""


class Exchange(Struct):
    """The person's last turn, and what the agent has said and done since."""

    count: int = 0
    open: OpenTurn | None = None
    said: str = ""
    actions: list[Action] = []
    last_change: Action | None = None
    refused_action: str = ""
    interrupted: bool = False
    # The last turn as an event, in case work is undone at its request.
    request: Event | None = None
    corrected: bool = False
    complained: bool = False

    def acted(self, action: Action) -> None:
        if action.by_person:
            return
        self.actions.append(action)
        if len(self.actions) > _CONTEXT_TOOLS:
            del self.actions[0]
        if action.kind != "read" and action.kind != "other":
            self.last_change = action

    def replied(self, reply: Reply, findings: Findings) -> None:
        self.said = reply.text
        if self.open:
            self.open.reply = f"{self.open.reply}\n{reply.text[: 2 * CONTEXT]}".strip()
            if len(self.open.reply) >= CONTEXT:
                self.judge_open_turn(findings)
                self.open = None

    def refused(self, action: str, kind: str, result: Result, findings: Findings) -> None:
        """A bare no. Words typed with it arrive as a turn of the same id, and replace this."""
        self.refused_action = action
        # A refused command is a policy more often than a refused edit, plan or question is.
        confidence = "medium" if kind == "shell" else "low"
        fields = {"kind": "denial", "source": "person", "confidence": confidence, "quote": action, "action": action}
        findings.add(findings.event(result.id, result.time, **fields))

    def typed(self, turn: Turn, findings: Findings) -> None:
        turn.text = split_verdict(turn.text)[1]
        if not turn.text or turn.text.startswith(OWN_TEXT_MARK):
            return
        if turn.via == "answer":
            if could_be_written_down(turn.question, turn.text):
                findings.add(_clarification(turn, turn.question, findings))
            return
        self.judge_open_turn(findings)
        if len(turn.text) > _TURN_CHARS:
            turn.text = f"{clipped(turn.text, _TURN_CHARS // 2)}\n{ending(turn.text, _TURN_CHARS // 2)}"
        answered = self.last_change or (self.actions[-1] if self.actions else None)
        action = self.refused_action if turn.via == "denial" else described(answered) if answered else ""
        tools = [described(each) for each in self.actions]
        self.open = OpenTurn(turn, self.count, ending(self.said, _SAID_CHARS), tools, action, self.interrupted)
        self.count += 1
        self.said, self.actions, self.last_change, self.interrupted = "", [], None, False
        self.request, self.corrected, self.complained = None, False, False

    def pause(self, findings: Findings) -> None:
        self.judge_open_turn(findings)
        self.said = ending(self.said, _SAID_CHARS)
        if self.request and not (self.corrected or asks_for_undo(self.request.quote)):
            self.request = None
        self.actions = [replace(each, command=clipped(each.command, ACTION_CHARS)) for each in self.actions]

    def judge_open_turn(self, findings: Findings) -> None:
        """Judge the last turn by as much of the reply as there is."""
        if not self.open:
            return
        context, turn = self.open, self.open.turn
        judged = judge(
            turn.text,
            prev_assistant=context.said,
            prev_tools=context.tools,
            after_interrupt=context.interrupted,
            via=turn.via,
            n=context.number,
            next_assistant=context.reply,
        )
        event = findings.event(
            turn.id,
            turn.time,
            kind="denial" if turn.via == "denial" else judged.kind,
            source="person",
            confidence=judged.confidence,
            quote=_quote(turn.text),
            action=context.action,
            reply=clipped(context.reply, REPLY_CHARS),
            score=judged.score,
            durable=judged.durable,
            level=judged.level,
        )
        findings.turns[event.id] = _seen(event, judged.likely or judged.friction)
        self.complained = judged.friction
        if self.request and self.request.kind == "undo":
            event.kind, event.confidence, event.action = "undo", self.request.confidence, self.request.action
        self.request, self.corrected = event, judged.kind == "correction"
        if event.kind != "none":
            findings.add(event)
        elif question := question_answered(context.said, turn.text):
            findings.add(_clarification(turn, question, findings))
        else:
            findings.events.pop(event.id, None)


def _quote(text: str) -> str:
    """A short message whole; of a long one, the typed words rather than what was pasted."""
    return clipped(text if len(text) <= QUOTE_CHARS else typed_text(text, keep_quoted=True) or text, QUOTE_CHARS)


def _seen(event: Event, keep_words: bool) -> SeenTurn:
    where = (event.id, event.turn_id, event.session, event.project, event.host, event.time)
    words = (event.quote, event.action, event.reply) if keep_words else ()
    return SeenTurn(*where, event.score, event.durable, event.level, *words)


def _clarification(turn: Turn, question: str, findings: Findings) -> Event:
    return findings.event(
        turn.id,
        turn.time,
        kind="clarification",
        source="person",
        confidence="low",
        quote=_quote(turn.text),
        action=clipped(question, _SAID_CHARS),
    )
