"""Hooks as installed, shell and launcher included, in a project with 200 rules and a store of 100,000 events.

python benchmarks/hooks.py [RUNS]
"""

import itertools
import json
import random
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import astuple
from timing import Job, compare, throwaway_home

from frictionloop.git import git
from frictionloop.hosts import TITLES
from frictionloop.hosts.installer import installers
from frictionloop.live import launcher, trouble, worker
from frictionloop.model import Check, Event, Rule
from frictionloop.onboard import hooks
from frictionloop.rules import rule_files
from frictionloop.store import Store, events

SAMPLES = Path(__file__).resolve().parents[1] / "tests" / "samples"
PROMPT = "Please add paging to the orders list, and keep the response shape as it is for the mobile client."
CONCERNING = "Can you change how invoice7 totals are rounded?"
CORRECTION = "no, use uv, not pip"


def make_project(folder: Path) -> None:
    (folder / rule_files.FOLDER).mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    lines = []
    for n in range(200):
        text, check = [
            (f"Never run `legacy{n} deploy`.", Check(kind="command", commands=[f"legacy{n} deploy"])),
            (f"Do not edit vendor{n}/.", Check(kind="path", paths=[f"vendor{n}/**"])),
            (f"Never call debug{n}().", Check(kind="content", texts=[f"debug{n}("], paths=["*.py"])),
            (f"Never run `git push --mirror{n}`.", Check(kind="command", commands=[f"git push --mirror{n}"])),
        ][n % 4]
        rule = Rule(id=f"{n:08x}", project=str(folder), text=text, document="AGENTS.md", check=check, mode="block")
        (folder / rule_files.file_name(rule.id)).write_bytes(rule_files.encode(rule))
        lines.append(f"- {text}\n")
    (folder / "AGENTS.md").write_text("# Rules\n\n" + "".join(lines), encoding="utf-8")


def fill_store(project: Path) -> None:
    chance = random.Random(1)
    made = [
        Event(
            **dict.fromkeys(("id", "turn_id"), f"{n:016x}"),
            session=f"s{n // 10}",
            project=str(project),
            host="claude-code",
            time=time.time() - chance.uniform(1, 365) * 86_400,
            kind="correction",
            source="person",
            confidence="high",
            quote=f"no, invoice{n} totals in billing/export{n}.py are in cents",
            verdict="yes" if n < 100 else None,
        )
        for n in range(100_000)
    ]
    with Store() as store:
        store.write_many(events.INSERT, map(astuple, made))


def fresh(payload: dict[str, object]) -> Callable[[], bytes]:
    """Each run is a new conversation's, so nothing is skipped for having been recalled already."""
    encoded, numbers = json.dumps(payload).encode(), itertools.count()
    return lambda: encoded.replace(b"self-test", f"{id(numbers)}-{next(numbers)}".encode(), 2)


def tool_jobs_of_other_hosts(project: Path, shells: dict[str, list[str]]) -> dict[str, Job]:
    """Their sample payloads, moved to this project."""
    samples = {
        "codex": ("PreToolUse.shell", "PreToolUse.patch", "PostToolUse.shell-ok"),
        "gemini": ("BeforeTool.shell", "BeforeTool.replace", "AfterTool.shell-ok"),
        "cursor": ("preToolUse.shell", "preToolUse.write", "postToolUse.shell"),
    }
    found = {}
    for host, names in samples.items():
        texts = [(SAMPLES / host / "hooks" / f"{name}.json").read_text(encoding="utf-8") for name in names]
        command, edit, after = (json.loads(text.replace("/home/dev/project", str(project))) for text in texts)
        refused = command | {"tool_input": {"command": "cd src && legacy8 deploy"}}
        found |= {
            f"command, {TITLES[host]}": Job(shells[host], fresh(command), 1.5),
            f"edit, {TITLES[host]}": Job(shells[host], fresh(edit), 1.5),
            f"after a command, {TITLES[host]}": Job(shells[host], fresh(after), 1.5),
            f"command that is refused, {TITLES[host]}": Job(shells[host], fresh(refused), 3.5),
        }
    return found


def let_the_worker_end() -> None:
    """Its start counts against the hook that woke it, but the rest of its run should not count against the next."""
    worker.settle()
    time.sleep(0.1)
    # Processes that start on a machine that has just been idle are slower, for some tens of milliseconds.
    for _ in range(10):
        subprocess.run([sys.executable, "-I", "-S", "-c", "pass"], check=True)


def jobs(project: Path) -> dict[str, Job]:
    site = hooks.site("user", project)
    hooks.install(list(installers()), site)
    shells = {host: ["sh", "-c", installer.installed(site)[-1]] for host, installer in installers().items()}
    shells["openclaw"] = shlex.split(shells["openclaw"][-1])  # its plugin starts the launcher without a shell
    found = {
        f"prompt, {TITLES[host]}": Job(shells[host], fresh(installer.sample_prompt(project, PROMPT)), 1.6)
        for host, installer in installers().items()
    }

    def prompt(text: str, target: float) -> Job:
        payload = installers()["claude-code"].sample_prompt(project, text)
        return Job(
            shells["claude-code"], fresh(payload), target, after=let_the_worker_end if text == CORRECTION else None
        )

    def tool(event: str, name: str, target: float, **given: str) -> Job:
        payload = {"hook_event_name": event, "session_id": "self-test", "cwd": str(project), "tool_response": {}}
        return Job(shells["claude-code"], fresh(payload | {"tool_name": name, "tool_input": given}), target)

    edit = {"file_path": str(project / "AGENTS.md"), "old_string": "a", "new_string": "total = sum(prices)"}
    found |= tool_jobs_of_other_hosts(project, shells)
    return found | {
        "prompt that recalls": prompt(CONCERNING, 1.6),
        "prompt that corrects": prompt(CORRECTION, 1.6),
        "prompt of 1 MB": prompt(PROMPT + "\n2027-01-02 10:00:00 INFO GET /orders 200 in 12 ms" * 20_000, 2),
        "command, no rule concerned": tool("PreToolUse", "Bash", 1.5, command="ls -la src && npm test"),
        "edit, no rule concerned": tool("PreToolUse", "Edit", 1.5, **edit),
        "after a command": tool("PostToolUse", "Bash", 1.5, command="npm test"),
        "after an edit": tool("PostToolUse", "Edit", 1.5, **edit),
        "command that is parsed and refused": tool("PreToolUse", "Bash", 3.5, command="cd src && legacy8 deploy"),
        "command held against 50 path rules": tool("PreToolUse", "Bash", 3.5, command="rm -f src/old.py"),
        "edit that is refused": tool("PreToolUse", "Edit", 3.5, **edit | {"file_path": f"{project}/vendor1/a.js"}),
    }


def check_answers(all_jobs: dict[str, Job]) -> None:
    """A hook that fails is quick too, so see that these do their work."""
    for name, expected in {
        "prompt that recalls": b"export7.py",
        "prompt that corrects": b"fl:y",
        "command that is parsed and refused": b'"deny"',
        "edit that is refused": b'"deny"',
        **{name: b'"deny"' for name in all_jobs if name.startswith("command that is refused, ")},
    }.items():
        job = all_jobs[name]
        assert expected in subprocess.run(job.command, input=job.stdin(), capture_output=True).stdout, name


if __name__ == "__main__":
    with throwaway_home() as home:
        make_project(home / "shop")
        fill_store(home / "shop")
        launcher.install()
        measured = jobs(home / "shop")
        check_answers(measured)
        compare(measured, int(sys.argv[1]) if sys.argv[1:] else 60)
        assert not trouble.last_error(), trouble.last_error()
