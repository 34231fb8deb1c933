"""How a draft, a list of drafts and a diff look."""

import textwrap
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from frictionloop.checks.describe import describe
from frictionloop.cli.output import fit, say, screen_width
from frictionloop.model import Event
from frictionloop.phrasing import counted, day, project_name
from frictionloop.review.decisions import Decision
from frictionloop.review.drafts import CurrentRule, Draft, varied

QUOTES_IN_VIEW = 3
EVIDENCE_IN_VIEW = 12
_MODES = {
    "watch": "watch: count each time, and say nothing",
    "warn": "warn: remind the agent, and let it go on",
    "block": "block: stop the agent, and tell it why",
    "none": "none: write the rule without this check",
}
_SOURCES = {"stumble": "failed commands", "model": "worded by a model", "quote": "your own words; worth rewording"}


def listing(project: str, drafts: Sequence[Draft]) -> None:
    say((project_name(project), "bold"), f": {counted(len(drafts), 'draft')}")
    for document, some in groupby(drafts, key=lambda draft: draft.document):
        say(("  " + document_name(document), "code"))
        for draft in some:
            mark = f"[{draft.weakens}] " if draft.weakens else "[a guess] " if draft.worded_by == "quote" else ""
            mark += "[a teammate proposed it] " if draft.proposed else ""
            text = fit(draft.text, max(screen_width() - 10 - len(mark), 30))
            say(f"  {draft.sessions:>4}x  ", (mark, "bad" if draft.weakens else "dim"), text)


def card(draft: Draft, choice: Decision, number: int, total: int) -> None:
    """The draft, with the changes that the person has made to it so far."""
    say()
    heading = f"── {number} of {total} ── {document_name(choice.document or draft.document)} "
    heading += "(a new file) " if draft.new_document and not choice.document else ""
    say((heading.ljust(min(screen_width(), 100), "─"), "dim"))
    say()
    _paragraph("", choice.text or draft.text, "bold")
    if draft.example:
        _paragraph("", f"Example: {draft.example}")
    say()
    facts = [counted(draft.sessions, "conversation"), f"last {day(draft.last)}", draft.type]
    if draft.people > 1:
        facts[0] = f"{draft.people:,} people, {facts[0]}"
    facts += [f"{draft.severity} severity"] if draft.worded_by == "model" else []
    _paragraph("", " · ".join([*facts, _SOURCES[draft.worded_by]]), "dim")
    for event in varied(draft.evidence)[:QUOTES_IN_VIEW]:
        say("    ", fit(_quoted(event), screen_width() - 5))
    if error := next((event.reply for event in draft.evidence if event.signature and event.reply), ""):
        say("    ", (fit(error, screen_width() - 5), "dim"))
    notes = _notes(draft, choice)
    if notes:
        say()
    for label, text, style in notes:
        _paragraph(label, text, style)
    say()


def all_evidence(draft: Draft) -> None:
    for event in draft.evidence[:EVIDENCE_IN_VIEW]:
        say()
        say("  ", (day(event.time), "dim"))
        if event.action and not event.signature:
            _paragraph("after", fit(event.action, 85), "dim")
        _paragraph("ran" if event.signature else "said", event.quote)
        if event.reply:
            _paragraph("error" if event.signature else "reply", fit(event.reply, 85), "dim")
        if event.fix:
            _paragraph("worked", event.fix, "good")
    say()
    if len(draft.evidence) > EVIDENCE_IN_VIEW:
        say((f"  and {len(draft.evidence) - EVIDENCE_IN_VIEW} earlier; `fl review --json` has them", "dim"))
    for instance in draft.backtest.instances[:5] if draft.backtest else ():
        say("  ", (f"would have fired {day(instance.time)} ({instance.outcome}): ", "dim"), fit(instance.what, 60))


def document_name(document: str) -> str:
    path = Path(document)
    if not path.is_absolute():
        return document
    shown = f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else document
    return f"{shown} (yours alone)"


def _notes(draft: Draft, choice: Decision) -> list[tuple[str, str, str]]:
    notes = []
    if draft.check:
        notes.append(("Check", describe(draft.check), ""))
        notes += [("So far", draft.backtest.summary, "")] if draft.backtest else []
        notes.append(("Mode", _MODES[choice.mode or draft.mode], ""))
    if draft.covered_by:
        notes.append(("Ignored", f"Already written {_where(draft.covered_by)}", "warn"))
    if draft.conflicts_with:
        notes.append(("Conflict", f"The opposite is written {_where(draft.conflicts_with)}", "warn"))
    if draft.proposed:
        notes.append(("Team", f'A teammate has proposed this already: "{draft.proposed}"', "warn"))
    if draft.weakens:
        notes.append(("Careful", f"This weakens a safeguard: it {draft.weakens}.", "bad"))
    return notes


def _where(rule: CurrentRule) -> str:
    place = f"in {document_name(rule.document)}" if rule.document else "in the instructions"
    return f'{place}: "{rule.text}"' if rule.text else f"{place}."


def _quoted(event: Event) -> str:
    return f"$ {event.quote}" if event.signature else f"“{event.quote}”"


def _paragraph(label: str, text: str, style: str = "") -> None:
    margin = 9 if label else 0
    for line in textwrap.wrap(text, max(min(screen_width(), 100) - margin - 3, 20), break_on_hyphens=False):
        say("  ", (label.ljust(margin), "dim"), (line, style))
        label = ""
