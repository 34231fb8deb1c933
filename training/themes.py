"""Fit what the grouping knows, from turns as a detector that had not seen them judged them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from sklearn.linear_model import LogisticRegression

from frictionloop.detect.findings import ACTION_CHARS, QUOTE_CHARS, REPLY_CHARS
from frictionloop.kernel.scoring import Judgement
from frictionloop.kernel.typed_text import typed_text
from frictionloop.model import Event
from frictionloop.phrasing import clipped
from frictionloop.themes.grouping import Grouping
from frictionloop.themes.knowledge import Knowledge
from frictionloop.themes.messages import Message
from frictionloop.themes.subject import terms, without_addresses
from training.examples import Example
from training.practices import compile_practices
from training.train import Trained

# Inverse penalties, chosen by cross-validation.
ABOUT_FREEDOM = 1.0
RECURS_FREEDOM = 100.0


class Judged(NamedTuple):
    turn: Example
    judgement: Judgement

    @property
    def is_event(self) -> bool:
        return self.judgement.friction or self.turn.via == "denial"

    @property
    def event(self) -> Event:
        turn, judgement = self
        return Event(
            id=turn.id,
            turn_id=turn.id,
            session=turn.session,
            project=turn.repo,
            host="",
            time=0.0,
            kind=judgement.kind,
            source="person",
            confidence="low",
            quote=clipped(typed_text(turn.text, keep_quoted=True) or turn.text, QUOTE_CHARS),
            action=clipped(turn.prev_tools[-1], ACTION_CHARS) if turn.prev_tools else "",
            reply=clipped(turn.next_assistant, REPLY_CHARS),
            score=judgement.score,
            durable=judgement.durable,
        )


def judged_unseen(trained: Trained) -> list[Judged]:
    return list(map(Judged, *trained.unseen(reply=True)))


def learn(judged: Sequence[Judged]) -> Knowledge:
    turns = [each.turn for each in judged]
    used = _owners_by_term(
        (turn.owner, f"{turn.prev_assistant}\n{_typed(turn)}\n{turn.next_assistant}") for turn in turns
    )
    ruled = _owners_by_term((turn.owner, turn.rule) for turn in turns)
    catalogue = compile_practices()

    def vocabulary(without: str) -> Knowledge:
        return Knowledge(catalogue, _spread(used, without), _spread(ruled, without), [], [], [])

    # Each owner's words are looked up as a stranger's will be: in a vocabulary made without them.
    strangers = {owner: vocabulary(owner) for owner in {turn.owner for turn in turns}}
    about = _fit_about(judged, strangers)
    recurs = _fit_recurs(judged, {owner: replace(known, **about) for owner, known in strangers.items()})
    return replace(vocabulary(""), **about, recurs=recurs)


def by_project(judged: Iterable[Judged]) -> list[list[Judged]]:
    projects = defaultdict(list)
    for each in judged:
        if each.is_event:
            projects[each.turn.repo].append(each)
    return list(projects.values())


def shared_theme(turns: Sequence[Example]) -> str:
    """The labelled theme that half of them or more share, across two conversations."""
    for theme, count in Counter(turn.theme for turn in turns if turn.theme).most_common():
        if 2 * count >= len(turns) and len({turn.session for turn in turns if turn.theme == theme}) > 1:
            return theme
    return ""


def _typed(turn: Example) -> str:
    return typed_text(turn.text, keep_quoted=True)


@cache
def _terms(text: str) -> set[str]:
    return terms(without_addresses(text))


def _owners_by_term(texts: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    owners = defaultdict(set)
    for owner, text in texts:
        for term in _terms(text):
            owners[term].add(owner)
    return {term: owners[term] for term in sorted(owners) if len(owners[term]) > 1}


def _spread(owners: dict[str, set[str]], without: str) -> dict[str, float]:
    """A term that one owner alone used is left out: it says nothing of others, and may be private."""
    counts = {term: len(users) - (without in users) for term, users in owners.items()}
    most = max(counts.values())
    scale = [round(math.log1p(count) / math.log1p(most), 2) for count in range(most + 1)]
    return {term: scale[count] for term, count in counts.items() if count > 1}


def _fit_about(judged: Sequence[Judged], known: dict[str, Knowledge]) -> dict[str, list[float]]:
    """A message is about a term that its rule holds. Rules are in English, so other scripts cannot teach that."""
    term_rows, practice_rows = [], []
    for each in judged:
        if each.is_event or each.judgement.likely:
            message, ruled = Message(each.event, known[each.turn.owner]), terms(each.turn.rule)
            for subject in sorted(message.subjects):
                if subject[0] == "#":
                    practice_rows.append((message.features(subject), each.turn.durable, 1.0))
                elif subject.isascii():
                    term_rows.append((message.features(subject), subject in ruled, 1.0))
    return {"about_term": _fit(term_rows, ABOUT_FREEDOM), "about_practice": _fit(practice_rows, ABOUT_FREEDOM)}


def _fit_recurs(judged: Sequence[Judged], known: dict[str, Knowledge]) -> list[float]:
    rows = []
    for project in by_project(judged):
        turns = {each.turn.id: each.turn for each in project}
        grouping = Grouping([each.event for each in project], known[project[0].turn.owner])
        proposals = list(grouping.proposals())
        themes = [shared_theme([turns[message.event.id] for message in grouping.core(each)]) for each in proposals]
        # One theme may be proposed by many of its words, and must not count for that many.
        rows += [
            (proposal.features, bool(theme), themes.count(theme) ** -0.7 if theme else 1.0)
            for proposal, theme in zip(proposals, themes, strict=True)
        ]
    return _fit(rows, RECURS_FREEDOM)


def _fit(rows: list[tuple[tuple[float, ...], bool, float]], freedom: float) -> list[float]:
    features, truth, weights = (np.array(column, float) for column in zip(*rows, strict=True))
    fitted = LogisticRegression(C=freedom, solver="newton-cholesky").fit(features, truth, weights)
    return [round(float(weight), 3) for weight in (*fitted.intercept_, *fitted.coef_[0])]
