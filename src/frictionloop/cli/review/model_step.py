"""The model step on the command line: the offer, the progress, and the pack for whoever wants to see it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import click

from frictionloop.cli.output import has_terminal, print_json, say
from frictionloop.cli.review.keys import press
from frictionloop.config import Llm, config_path, load_config
from frictionloop.errors import FrictionError
from frictionloop.llm import backends, calls, grouping
from frictionloop.llm.agent import PACK_BYTES, Agent
from frictionloop.llm.usage import kilobytes
from frictionloop.phrasing import counted, project_name
from frictionloop.rules.registry import place_for
from frictionloop.store import Store


def run_step(store: Store, projects: Sequence[str], agent: str | None, *, offer: bool) -> str:
    """Have a model group what is new, if the person has agreed to one. Returns what went wrong, which it has shown."""
    settings = load_config().llm
    backend = backends.named_agent(agent, settings) if agent else None
    try:
        backend_in_use = backend or backends.configured(settings)
        if not backend_in_use and offer and backends.never_asked(settings):
            backend_in_use = _offer(store, projects, settings)
        if not backend_in_use:
            return ""
        with calls.sole_caller(store):
            problem = _send(_outgoing(store, projects, backend_in_use.pack_bytes), backend_in_use, settings)
    except FrictionError as error:
        problem = str(error)
    if problem:
        say((problem, "warn"), err=True)
    return problem


def print_pack(store: Store, projects: Sequence[str], agent: str | None) -> None:
    settings = load_config().llm
    backend = backends.named_agent(agent, settings) if agent else backends.configured(settings)
    outgoing = _outgoing(store, projects, backend.pack_bytes if backend else PACK_BYTES)
    click.echo(_verbatim(outgoing), nl=False)
    say(f"{_amount(outgoing)}. Nothing was sent." if outgoing else "Nothing is new for a model.", err=True)


def hand_out(store: Store, project: str) -> None:
    question, left = grouping.hand_out(store, place_for(project))
    instructions, text = (question.instructions, question.text) if question else ("", "")
    print_json({"project": project, "instructions": instructions, "pack": text, "left": left})


def take_themes(store: Store, project: str, answer: str, as_json: bool) -> None:
    report = grouping.hand_in(store, place_for(project), answer)
    if as_json:
        print_json(report)
    else:
        say(_outcome(report), f" {counted(report.left, 'item')} left." if report.left else "")


def _offer(store: Store, projects: Sequence[str], settings: Llm) -> Agent | None:
    agents = backends.installed_agents(settings, store)
    outgoing = _outgoing(store, projects, agents[0].pack_bytes) if agents else []
    if not outgoing:
        return None
    say(("A model finds what you keep repeating far better than word matching does.", "bold"))
    say(f"It would get {_amount(outgoing)}: short quotes, with secrets and folders")
    say("taken out, and the project's current rules. Later reviews send only what is new.")
    others = {str(number): agent for number, agent in enumerate(agents[1:], 2)}
    sending = {"y": f"send it to {agents[0].destination}"} | {key: f"to {agent.name}" for key, agent in others.items()}
    say()
    while (key := press(sending, {"v": "view it first", "n": "not now", "x": "never ask"})) == "v":
        click.echo_via_pager(_verbatim(outgoing))
    chosen = (others | {"y": agents[0]}).get(key)
    if key != "n":
        backends.remember(chosen.name if chosen else backends.DECLINED)
        say((f"Remembered as [llm] provider in {config_path()}.", "dim"))
    return chosen


def _send(outgoing: list[grouping.Outgoing], backend: backends.Backend, settings: Llm) -> str:
    if outgoing:
        say(f"Sending {_amount(outgoing)} to {backend.destination}.", err=True)
    left = sum(each.items for each in outgoing)
    for each in outgoing:
        name = project_name(each.place.project)
        with _spinner(f"Grouping {counted(each.items, 'item')}; this can take a few minutes"):
            report = grouping.run(each, backend, settings.daily_calls)
        left -= report.judged
        if report.judged:
            say((f"{name}: ", "bold"), _outcome(report), err=True)
        if report.problem:
            return f"{report.problem} Nothing is lost: {counted(left, 'item waits', 'items wait')} for the next review."
    return ""


def _spinner(text: str) -> AbstractContextManager[object]:
    if not has_terminal():
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(text)


def _outgoing(store: Store, projects: Sequence[str], pack_bytes: int) -> list[grouping.Outgoing]:
    return [each for project in projects if (each := grouping.Outgoing(store, place_for(project), pack_bytes)).items]


def _amount(outgoing: Sequence[grouping.Outgoing]) -> str:
    items, asks = sum(each.items for each in outgoing), sum(len(each.batches) for each in outgoing)
    return f"{kilobytes(sum(each.size() for each in outgoing))} ({counted(items, 'item')}, {counted(asks, 'call')})"


def _verbatim(outgoing: Sequence[grouping.Outgoing]) -> str:
    return "".join(question.instructions + question.text for each in outgoing for question in each.questions())


def _outcome(report: grouping.Report) -> str:
    dropped = f" Dropped {counted(report.unusable, 'unusable entry', 'unusable entries')}." if report.unusable else ""
    return f"{counted(report.judged, 'item')} gave {counted(report.themes, 'subject')}, one-offs included.{dropped}"
