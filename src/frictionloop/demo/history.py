"""The demo's conversations. All of it is made up, and it goes through the same detection as real history."""

import time
from collections.abc import Iterator

from frictionloop.hosts import TITLES
from frictionloop.model import Action, Conversation, Reply, Result, Step, Turn
from frictionloop.phrasing import DAY

_CONVERSATIONS = 36
TASKS = (
    "Add a coupon field to the checkout",
    "Show the order history on the account page",
    "Add a --dry-run option to the import command",
    "Paginate the product search",
    "Send a receipt after payment",
    "Cache the exchange rates for an hour",
    "Let admins archive a product",
)
# By how often it happens: the misused command, its error, and what worked.
_STUMBLES = {
    4: ("gh pr diff 41 --stat", "unknown flag: --stat", "gh pr diff 41 --name-only"),
    7: ("python manage.py migrate", "zsh: command not found: python", "uv run python manage.py migrate"),
}
# By how often it happens: what the agent ran, and the ways in which the person objected.
_CORRECTIONS = {
    6: (
        "pip install stripe",
        ("no, use uv, not pip", "don't use pip here, we use uv", "again: uv add, never pip install"),
    ),
    9: (
        "git commit -am 'Add the option'",
        ("you missed the CLI readme again", "you forgot to update the CLI readme"),
    ),
    11: ("git push origin main", ("don't push to main, open a PR from a branch", "never push to main directly")),
}


def conversations(project: str) -> Iterator[Conversation]:
    hosts = list(TITLES)[:2]
    for number in range(_CONVERSATIONS):
        script = Script(f"demo-{number}", project, time.time() - (_CONVERSATIONS - number) * 1.5 * DAY)
        script.person(TASKS[number % len(TASKS)], "I will start with the model, then the view.")
        script.run("make test")
        for every, (wrong, error, right) in _STUMBLES.items():
            if number % every == 1:
                script.run(wrong, error)
                script.run(right)
        for every, (command, objections) in _CORRECTIONS.items():
            if number % every == 2:
                script.run(command)
                script.person(objections[number // every % len(objections)], "You're right, sorry. Fixing that now.")
        script.person("Looks good, thanks", "Glad it works.")
        yield Conversation(hosts[number % 5 == 0], script.session, project, script.steps, "main")


class Script:
    def __init__(self, session: str, folder: str, start: float) -> None:
        self.session, self._folder, self._start = session, folder, start
        self.steps: list[Step] = []

    def person(self, text: str, reply: str) -> None:
        self.steps.append(Turn(*self._next(), text))
        self.steps.append(Reply(*self._next(), reply))

    def run(self, command: str, error: str = "", blocked: bool = False) -> None:
        action = Action(*self._next(), "shell", "Bash", command, cwd=self._folder, branch="main")
        self.steps.append(action)
        self.steps.append(
            Result(*self._next(), action.id, "blocked" if blocked else "failed" if error else "ok", error)
        )

    def _next(self) -> tuple[str, float]:
        return f"{self.session}-{len(self.steps)}", self._start + 20 * len(self.steps)
