"""The model step: send what is new in a project, and keep the themes that come back."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from frictionloop import themes
from frictionloop.errors import FrictionError
from frictionloop.hosts.headless import CallFailed, Question
from frictionloop.llm import calls, pack, prompts
from frictionloop.llm.agent import PACK_BYTES
from frictionloop.llm.backends import Backend
from frictionloop.llm.reply import Finding, Reply, findings
from frictionloop.projects import Place
from frictionloop.store import Store, events, llm


class Report(Struct):
    judged: int = 0  # items
    left: int = 0  # items that wait for a later run
    themes: int = 0  # found or continued, one-offs among them
    unusable: int = 0  # entries of the reply that failed our checks
    problem: str = ""  # why items are left


class Outgoing:
    """What is new in a project, in batches of one call each."""

    def __init__(self, store: Store, place: Place, pack_bytes: int = PACK_BYTES) -> None:
        self.store, self.place, self._pack_bytes = store, place, pack_bytes
        self.batches = pack.batches(llm.unjudged(store, place.project), pack_bytes)
        self.items = sum(map(len, self.batches))

    def pack(self, batch: list[pack.Item]) -> pack.Pack:
        project, checkout = self.place
        return pack.with_background(self.store, project, Path(checkout), batch, self._pack_bytes)

    def questions(self) -> list[Question]:
        """The calls as they stand now. Once made, each also lists the themes that those before it found."""
        return [prompts.grouping(self.pack(batch).text) for batch in self.batches]

    def size(self) -> int:
        return sum(map(calls.size, self.questions()))


def run(outgoing: Outgoing, backend: Backend, daily_calls: int) -> Report:
    """Ask batch by batch, within `calls.sole_caller`. A failure keeps what came before it; the rest waits."""
    store, place, report = outgoing.store, outgoing.place, Report(left=outgoing.items)
    for batch in outgoing.batches:
        sent = outgoing.pack(batch)
        try:
            found = calls.ask(store, backend, prompts.grouping(sent.text), partial(_read, place, sent), daily_calls)
        except (CallFailed, calls.CapReached) as error:
            report.problem = str(error)
            break
        _take(store, place, sent, *found, report)
    return report


def hand_out(store: Store, place: Place) -> tuple[Question | None, int]:
    """For an agent that does the grouping itself: the next pack, and how many items are left after it."""
    outgoing = Outgoing(store, place, PACK_BYTES // 4)  # agents cut a command's output at about 30,000 characters
    if not outgoing.batches:
        return None, 0
    sent = outgoing.pack(outgoing.batches[0])
    labels = {label: event.id for label, event in sent.events.items()}
    llm.hand_out(store, place.project, labels | sent.themes | sent.rules)
    return prompts.grouping(sent.text), outgoing.items - len(labels)


def hand_in(store: Store, place: Place, answer: str) -> Report:
    """Take that agent's answer. Its labels mean what they did then, whatever has been said since."""
    labels = llm.handed_out(store, place.project)
    if not labels:
        raise FrictionError("No pack is waiting for an answer. Get one with `fl review --pack --json`.")
    waiting = {event.id: event for event in llm.unjudged(store, place.project)}
    sent = pack.Pack(
        "",
        {label: waiting[id] for label, id in labels.items() if id in waiting},
        {label: id for label, id in labels.items() if label.startswith("T")},
        {label: text for label, text in labels.items() if label.startswith("R")},
    )
    report = Report(left=len(waiting))
    _take(store, place, sent, *_read(place, sent, answer), report)
    llm.hand_out(store, place.project, {})
    return report


def start_afresh(store: Store, projects: Iterable[str]) -> None:
    """Drop what models have made of these projects, but for what the person has decided."""
    for project in projects:
        llm.forget_judgements(store, project)


def _read(place: Place, sent: pack.Pack, answer: str) -> tuple[list[Finding], int]:
    found, unusable = findings(calls.parse(answer, Reply), sent, pack.target_documents(Path(place.checkout)))
    if unusable and not found:
        raise CallFailed("nothing in the answer is usable: it must cite the items' ids and give plain wording")
    return found, unusable


def _take(store: Store, place: Place, sent: pack.Pack, found: list[Finding], unusable: int, report: Report) -> None:
    with store.transaction():
        for finding in found:
            _keep(store, place.project, finding)
        llm.mark_judged(store, place.project, [event.id for event in sent.events.values()])
    report.judged += len(sent.events)
    report.left -= len(sent.events)
    report.themes += len(found)
    report.unusable += unusable


def _keep(store: Store, project: str, finding: Finding) -> None:
    known = {theme.id: theme for theme in llm.known_themes(store, project)} if finding.theme_id else {}
    earlier = known.get(finding.theme_id or "")
    title, rule = (earlier.title, earlier.rule) if earlier and not finding.rule else (finding.title, finding.rule)
    if not rule:
        return
    events.add(store, [event for event in finding.events if event.origin == "model"])
    ids = [event.id for event in finding.events]
    theme_id = themes.pin(store, project, title, rule, ids, earlier.id if earlier else None)
    if finding.rule:
        llm.save_advice(store, project, theme_id, msgspec.json.encode(finding.advice).decode())
