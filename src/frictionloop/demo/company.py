"""The demo's other people: two teammates on a remote in the throwaway home, and someone who chats with an agent."""

from datetime import date
from pathlib import Path

from frictionloop.git import git
from frictionloop.model import Rule
from frictionloop.projects import locate
from frictionloop.store import Store
from frictionloop.store.team import Outcome, Proposal
from frictionloop.team import exchange, remote
from frictionloop.team.record import Record, Stumble, encode
from frictionloop.tone import engine, profiles
from frictionloop.tone.configuration import compiled
from frictionloop.tone.settings import Settings

_CHATS = {
    "": (("Keep your answers short, please.", "Done."), ("Stop apologising.", "The migration is in.")),
    "chat:demo:1": (
        ("Where is my order?", "I'm so sorry for the trouble. I understand how frustrating this must be."),
        ("Just tell me where it is!!", "I sincerely apologise. I completely understand how you feel."),
        ("Stop saying sorry. And no bullet points.", "It ships on Friday."),
    ),
}


def add_teammates(store: Store, project: Path, rules: list[Rule]) -> None:
    git(project.parent, "init", "--quiet", "--bare", "remote.git")
    git(project, "remote", "add", "origin", str(project.parent / "remote.git"))
    uv = Proposal("5f0c2a91", "Run Python as `uv run python`.", "missing program", "python")
    with remote.connect(str(project), "origin") as connection:
        for member in (1, 2):
            stumbles = [
                Stumble("unknown flag", "gh pr diff --stat", 1 + member, date.today()),
                Stumble("missing program", "python", member, date.today()),
                Stumble("missing program", "docker-compose", 2 * member, date.today()),
            ]
            outcomes = [Outcome(rules[0].id, 3 * member, 0, 0, 0, 9, 24, 3, 0, 31)]
            connection.publish(f"{member:016x}", encode(Record(1, stumbles, [uv] if member == 1 else [], outcomes)))
    exchange.pull(store, locate(project))


def add_tone_profiles(now: float) -> None:
    settings = Settings(compiled())
    for sender, chat in _CHATS.items():
        for number, (message, reply) in enumerate(chat):
            moment = now - 600 + 60 * number
            with profiles.Editing(sender, moment) as profile:
                engine.hear(profile, message, settings, moment)
                engine.see_reply(profile, reply, settings, moment + 5, acted=False)
