"""The review at a terminal: one draft at a time, one key for each decision. Nothing is written here."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import click

from frictionloop.cli.output import say
from frictionloop.cli.review import cards
from frictionloop.cli.review.keys import edit_line, pick, press
from frictionloop.errors import FrictionError
from frictionloop.llm.pack import target_documents
from frictionloop.model import Mode
from frictionloop.phrasing import counted, project_name
from frictionloop.projects import Place
from frictionloop.review.decisions import Decision
from frictionloop.review.drafts import Draft, nearest_rules, personal_document, undecided
from frictionloop.rules.placement import choose_document
from frictionloop.rules.wording import clean
from frictionloop.store import Store

_NEXT_MODE: dict[str, Mode | Literal["none"]] = {"watch": "warn", "warn": "block", "block": "none", "none": "watch"}
_SAID = {"accept": "Accepted.", "merge": "Merged.", "skip": "Skipped for now.", "reject": "Rejected for good."}


def choose_project(store: Store, projects: Sequence[str]) -> str:
    counts = {project: len(undecided(store, project)) for project in projects}
    ranked = sorted(projects, key=lambda project: (not Path(project).is_dir(), -counts[project]))[:20]
    lines = [f"{project_name(each):<24} {counted(counts[each], 'draft'):<10} {each}" for each in ranked]
    if (chosen := pick("Which project?", lines)) is None:
        raise click.Abort
    return ranked[chosen]


def walk_through(store: Store, place: Place, drafts: Sequence[Draft], more: int) -> list[Decision]:
    say()
    cards.listing(place.project, drafts)
    if more > 0:
        say((f"  and {more} more, next time or with --limit", "dim"))
    return _Session(store, place, drafts).run()


class _Session:
    def __init__(self, store: Store, place: Place, drafts: Sequence[Draft]) -> None:
        self._store, self._place, self._drafts = store, place, drafts
        self._choices = [Decision(draft.id, "skip") for draft in drafts]

    def run(self) -> list[Decision]:
        at = 0
        while at < len(self._drafts):
            draft, choice = self._drafts[at], self._choices[at]
            cards.card(draft, choice, at + 1, len(self._drafts))
            key = press(*self._keys(at))
            if key == "q":
                break
            if key == "A":
                self._accept_the_rest(at)
                break
            if key == "b":
                at -= 1
            elif self._act(key, at):
                say(("  " + _SAID[choice.action], "good" if choice.action in ("accept", "merge") else "dim"))
                at += 1
        # Going back may have undone a draft that another was merged into.
        gone = {choice.id for choice in self._choices if choice.action != "accept"}
        return [Decision(c.id, "skip") if c.action == "merge" and c.into in gone else c for c in self._choices]

    def _keys(self, at: int) -> tuple[dict[str, str], dict[str, str]]:
        """The keys that decide this draft, and the others."""
        draft = self._drafts[at]
        deciding = {"a": "accept", "e": "edit", "m": "merge", "s": "skip", "r": "reject"}
        if draft.conflicts_with and draft.conflicts_with.id:
            deciding["m"] = "replace that rule"
        elif draft.covered_by and draft.covered_by.id:
            deciding |= {"a": "add anyway", "m": "strengthen that rule"}
        others = {"v": "evidence", "d": "document"}
        if draft.check:
            others["c"] = "mode"
        if (rest := sum(not each.held_back for each in self._drafts[at:])) > 1:
            others["A"] = f"accept {rest} at once"
        if at:
            others["b"] = "back"
        return deciding, others | {"q": "done"}

    def _act(self, key: str, at: int) -> bool:
        """Whether the key settled the draft."""
        draft, choice = self._drafts[at], self._choices[at]
        match key:
            case "a":
                choice.action, choice.text = "accept", _fit_for_a_rule(choice.text or draft.text)
                return True
            case "s" | "r":
                choice.action = "skip" if key == "s" else "reject"
                return True
            case "m":
                return self._merge(draft, choice)
            case "e":
                choice.text = reworded(choice.text or draft.text)
            case "v":
                cards.all_evidence(draft)
            case "d":
                self._move(choice)
            case "c":
                choice.mode = _NEXT_MODE[choice.mode or draft.mode]
        return False

    def _accept_the_rest(self, at: int) -> None:
        for draft, choice in zip(self._drafts[at:], self._choices[at:], strict=True):
            if choice.action != "skip":
                continue
            if draft.held_back:
                say((f"  Left out, because {draft.held_back}: ", "dim"), draft.text)
            else:
                choice.action = "accept"

    def _merge(self, draft: Draft, choice: Decision) -> bool:
        pairs = zip(self._drafts, self._choices, strict=True)
        targets = {c.id: c.text or d.text for d, c in pairs if c.action == "accept" and c is not choice}
        named = draft.conflicts_with or draft.covered_by
        if named and named.id:
            into, wording = named.id, (choice.text or draft.text) if draft.conflicts_with else named.text
        else:
            targets |= {rule.id: rule.text for rule in nearest_rules(self._store, self._place, draft)}
            if not targets:
                say(("  There is no rule or accepted draft to merge this into yet.", "warn"))
                return False
            if (chosen := pick("Merge into", list(targets.values()))) is None:
                return False
            into, wording = list(targets.items())[chosen]
        say(("  The wording that is to cover both (Enter keeps it):", "dim"))
        choice.action, choice.into, choice.text = "merge", into, reworded(wording)
        return True

    def _move(self, choice: Decision) -> None:
        team, own = choose_document(self._store, self._place), personal_document(self._store, self._place)
        names = list(filter(None, dict.fromkeys([team, *target_documents(Path(self._place.checkout)), own])))
        if (chosen := pick("Write it in", [cards.document_name(name) for name in names])) is not None:
            choice.document, choice.personal = names[chosen], names[chosen] == own


def reworded(text: str) -> str:
    return _fit_for_a_rule(edit_line(text))


def _fit_for_a_rule(text: str) -> str:
    """The wording as it will be written. The person edits it until it can be."""
    while True:
        try:
            return clean(text)
        except FrictionError as error:
            say((f"  {error}", "warn"))
            text = edit_line(text)
