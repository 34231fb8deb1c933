"""A made-up store of two years' heavy use. For each event it has three turns and three actions."""

import random
import time
from collections import defaultdict
from pathlib import Path

from msgspec.structs import astuple, replace

from frictionloop import themes
from frictionloop.git import git
from frictionloop.hosts import TITLES
from frictionloop.model import Check, Event, stable_id
from frictionloop.phrasing import DAY
from frictionloop.projects import locate
from frictionloop.rules import edits
from frictionloop.store import Store, events
from frictionloop.store.gate import Cleared

_SHARES = (40, 20, 10, 8, 6, 5, 4, 3, 2, 2)  # of the conversations, by project
_EVENTS_A_CONVERSATION = 10
_DAYS = 730
_RULES = 10  # in each project, half of them with a check
_OPENINGS = ("no, don't use", "you forgot the", "please stop changing", "that broke the", "always check the")
# With their weights. Agents seldom type a line twice, so most of these take words of their own.
_COMMANDS = {
    "git status": 4,
    "make test": 4,
    "git push": 1,
    "git push -u origin fix/{0}-{1}": 2,
    "git push origin {0} 2>&1 | tail -{n}": 1,
    "git add src/{0}.py && git commit -m \"$(cat <<'EOF'\nFix {1}\n\n{2} was off.\nEOF\n)\" && git push": 1,
    "git push -u origin {0} && gh pr create --title 'Fix {1}' --body-file /tmp/{2}.md": 0.5,
    "git stash push -m {0} && git pull --ff-only && git stash pop": 0.3,
    "git push --force-with-lease origin {0}": 0.15,
    "git push -f origin {0}": 0.05,
    "git add src/{0}.py tests/test_{1}.py && git commit -m 'Handle {2} in {0}'": 6,
    "git diff main -- src/{0}/{1}.py | head -{n}": 7,
    "git log --oneline -{n} -- src/{0}": 4,
    "gh pr view {n} --json title,body,{0}": 4,
    "cd packages/{0} && npm run build 2>&1 | tail -{n}": 9,
    "uv run pytest -q tests/{0}/test_{1}.py -k {2}": 12,
    'grep -rn "{0}_{1}" src/{2} --include="*.py" | head -{n}': 16,
    "sed -n '1,{n}p' src/{0}/{1}.py": 8,
    "ls -la src/{0} docs/{1}": 9,
    "find . -name '{0}*.ts' -not -path '*/node_modules/*' | xargs wc -l": 4,
    "rm -f /tmp/{0}.log; curl -s localhost:8000/api/{1}/{n} | jq '.{2}'": 3,
    "python3 - <<'EOF'\nimport json\n\nwith open('data/{0}.json') as file:\n    rows = json.load(file)['{1}']\n"
    "for row in rows[:{n}]:\n    print(row['id'], row.get('{2}', 'nothing'), len(row['history']))\nEOF": 4,
}


def build(home: Path, count: int = 100_000) -> list[Path]:
    """Fills this process's store, which must be a throwaway one. Returns the projects, the largest first."""
    chance, now = random.Random(1), time.time()
    words = ["".join(chance.choices("aeioubdklmnprst", k=7)) for _ in range(3000)]
    subjects = [" ".join(chance.sample(words, 3)) for _ in range(2000)]
    projects = [repository(home / f"project{number}") for number in range(len(_SHARES))]
    rows = defaultdict(list)
    conversations = count // _EVENTS_A_CONVERSATION
    for number in range(conversations):
        project, host = str(chance.choices(projects, _SHARES)[0]), chance.choice(list(TITLES)[:3])
        session, start = stable_id("session", str(number)), now - _DAYS * DAY * (1 - number / conversations)
        rows["conversations"].append((host, session, project, project, f"model-{number % 4}", start, start + 1800))
        for step in range(3 * _EVENTS_A_CONVERSATION):
            id, at, quote, command = stable_id(session, str(step)), start + 60 * step, "", _command(chance, words)
            if step % 3 == 0:
                where = {"id": id, "turn_id": id, "session": session, "project": project, "host": host, "time": at}
                event = _event(where, chance, subjects, words)
                rows["events"].append(astuple(event))
                quote, command = ("", event.quote) if event.signature else (event.quote, command)
            rows["turns"].append((id, id, session, project, host, at, 0.9 * bool(quote), 0.5, 0, quote, "", ""))
            rows["actions"].append(
                (id, session, project, at, "shell", "Bash", command, "", project, "work", 0, "ok", 0)
            )
    with Store() as store:
        for table, values in rows.items():
            statement = f"INSERT INTO {table} VALUES ({', '.join('?' * len(values[0]))})"
            store.write_many(events.INSERT if table == "events" else statement, Cleared(values))
        events.mark_stale(store, map(str, projects))
        themes.refresh(store)
        for project in projects:
            _add_rules(store, project, subjects, now)
    return projects


def _command(chance: random.Random, words: list[str]) -> str:
    (line,) = chance.choices(list(_COMMANDS), list(_COMMANDS.values()))
    return line.format(*chance.choices(words, k=3), n=chance.randrange(5, 200))


def _event(where: dict, chance: random.Random, subjects: list[str], words: list[str]) -> Event:
    if chance.random() < 0.25:
        signature = f"gh pr diff --{words[int(200 * chance.random() ** 2)]}"
        stumble = {"signature": signature, "cause": "unknown flag", "reply": "unknown flag", "quote": f"{signature} 12"}
        return Event(**where, **stumble, kind="mistake", source="tool", confidence="high")
    subject = subjects[int(len(subjects) * chance.random() ** 2)]
    return Event(
        **where,
        kind=chance.choice(("correction", "failure", "preference")),
        source="person",
        confidence=chance.choice(("high", "medium", "low")),
        quote=f"{chance.choice(_OPENINGS)} {subject}, it is in {' '.join(chance.sample(words, 2))} and that matters",
        action=f"Bash: {_command(chance, words)}",
        reply="You are right, and I will put that back as it was before going on.",
        score=0.8,
        durable=chance.random(),
        verdict=chance.choices((None, "yes", "no"), (98, 1, 1))[0],
    )


def repository(folder: Path) -> Path:
    folder.mkdir()
    (folder / "AGENTS.md").write_text("# Instructions\n", encoding="utf-8")
    git(folder, "init", "--quiet", "--initial-branch", "main")
    git(folder, "add", "AGENTS.md")
    git(folder, "-c", "user.name=Dev", "-c", "user.email=dev@example.invalid", "commit", "--quiet", "-m", "Start")
    return folder


def _add_rules(store: Store, project: Path, subjects: list[str], now: float) -> None:
    place, rules = locate(project), []
    for number in range(_RULES):
        check = Check(kind="command", commands=[f"git push --{subjects[number].split()[0]}"]) if number % 2 else None
        rule = edits.new_rule(store, place, f"Leave {subjects[number]} as it is.", check=check)
        rules.append(replace(rule, adopted=now - 30 * (number + 1) * DAY))
    edits.apply(store, edits.plan(place, add=rules))
    git(project, "add", "--all")
    git(project, "-c", "user.name=Dev", "-c", "user.email=dev@example.invalid", "commit", "--quiet", "-m", "Rules")
