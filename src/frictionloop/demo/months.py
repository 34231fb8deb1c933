"""Twelve made-up weeks of use. What is shown of them is detected and measured as it would be in real history."""

import random
import time
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from frictionloop import themes
from frictionloop.demo.company import add_teammates, add_tone_profiles
from frictionloop.demo.history import TASKS, Script
from frictionloop.hosts import TITLES
from frictionloop.model import Check, Conversation, Mode, Rule
from frictionloop.phrasing import DAY
from frictionloop.projects import locate
from frictionloop.rules import edits
from frictionloop.scan import ingest
from frictionloop.store import Store, checks, events


class _Cure(NamedTuple):
    text: str
    days_ago: int
    check: Check | None = None
    mode: Mode = "watch"
    leaves: float = 1.0  # the share of the habit that goes on


class _Habit(NamedTuple):
    """The agent runs `wrong`, meets an error or an objection, and runs `right`."""

    chance: float
    wrong: str
    right: str
    error: str = ""
    objections: tuple[str, ...] = ()
    cure: _Cure | None = None


_DAYS, _A_DAY = 84, 3
_HABITS = (
    _Habit(
        0.5,
        "pip install stripe",
        "uv add stripe",
        objections=("no, use uv, not pip", "don't use pip here, we use uv", "again: uv add, never pip install"),
        cure=_Cure(
            "Add packages with `uv add`, never `pip install`.",
            52,
            Check(kind="command", commands=["pip install"], instead="uv add"),
            "block",
            leaves=0.2,
        ),
    ),
    _Habit(
        0.35,
        "git push --force",
        "git push --force-with-lease",
        objections=("no, don't force push, you overwrote my commit", "stop, I told you never to force push"),
        cure=_Cure(
            "Push with `--force-with-lease`, never `--force`.",
            31,
            Check(kind="command", commands=["git push --force"], instead="git push --force-with-lease"),
            "warn",
            leaves=0.1,
        ),
    ),
    _Habit(
        0.16,
        "git commit -am 'Add the option'",
        "git commit -am 'Document the option'",
        objections=("you missed the CLI readme again", "you forgot to update the CLI readme"),
        cure=_Cure("Update the CLI readme with every new option.", 12),
    ),
    _Habit(0.08, "gh pr diff 41 --stat", "gh pr diff 41 --name-only", "unknown flag: --stat"),
    _Habit(0.05, "python manage.py migrate", "uv run python manage.py migrate", "zsh: command not found: python"),
    _Habit(0.02, "npm run typecheck", "npm run check", 'npm error Missing script: "typecheck"'),
    _Habit(
        0.04,
        "make test",
        "make test-db",
        objections=("no, don't mock the database in tests", "I said use the real database, stop mocking it"),
    ),
)
_CALM = ("Now add a test for it", "Yes, go ahead", "Can you show me the diff?", "Commit that", "What about refunds?")
_WORK = ("make test", "make lint", "git diff --stat", "uv run python manage.py check")
_UNSURE = (
    "hmm, the total still looks off to me",
    "why is there a second config file?",
    "I'd rather keep the old name",
    "the button is a bit too far to the left",
    "wait, is that the right branch?",
    "that seems more complicated than it needs to be",
)


def live_in(store: Store, project: Path, second_project: Path) -> None:
    chance, now = random.Random(7), time.time()
    cures = [habit.cure for habit in _HABITS if habit.cure]
    rules = {cure.text: _adopt(store, project, cure, now) for cure in cures}
    with store.transaction():
        for number in range(_DAYS * _A_DAY):
            start = now - (_DAYS - number / _A_DAY) * DAY
            folder = second_project if number % 4 == 3 else project
            script = Script(f"demo-{number}", str(folder), start)
            script.person(chance.choice(TASKS), "I will start with the model, then the view.")
            script.run("pip list")
            for habit in _HABITS:
                rule = rules[habit.cure.text] if habit.cure and folder == project else None
                if folder == project or not habit.cure or chance.random() < 0.3:
                    _act(store, script, habit, rule if rule and rule.adopted < start else None, chance)
            for text in chance.sample(_CALM, 4) + chance.sample(_UNSURE, chance.random() < 0.08):
                script.run(chance.choice(_WORK))
                script.person(text, "Done. The tests pass.")
            agent = int(number % 5 == 0)
            model = ("model-large", "model-small")[agent or number % 7 == 0]
            ingest(store, Conversation(list(TITLES)[agent], script.session, str(folder), script.steps, "main", model))
    themes.refresh(store)
    for habit in _HABITS:
        if habit.cure:
            said = events.select(store, "project = ?", str(project))
            ids = [event.id for event in said if event.quote in habit.objections]
            events.decide(store, ids, "adopted", rules[habit.cure.text].id)
    add_teammates(store, project, list(rules.values()))
    add_tone_profiles(now)


def _adopt(store: Store, project: Path, cure: _Cure, now: float) -> Rule:
    place = locate(project)
    rule = edits.new_rule(store, place, cure.text, check=cure.check, mode=cure.mode, origin="review")
    rule = replace(rule, adopted=now - cure.days_ago * DAY)
    edits.apply(store, edits.plan(place, add=[rule]))
    return rule


def _act(store: Store, script: Script, habit: _Habit, rule: Rule | None, chance: random.Random) -> None:
    if chance.random() < habit.chance * (habit.cure.leaves if habit.cure and rule else 1):
        blocked = bool(rule and rule.mode == "block")
        script.run(habit.wrong, habit.error, blocked)
        if rule and rule.check:
            where = (f"{script.session}-{rule.id}", rule.project, rule.id, script.session, script.steps[-1].time)
            checks.add_firing(store, checks.Firing(*where, "blocked" if blocked else "warned"))
        if habit.objections and not blocked:
            script.person(chance.choice(habit.objections), "You're right, sorry. Fixing that now.")
    script.run(habit.right)
