"""`fl rule list`, `fl lint` and `fl rule add` with 200 rules, and at the limit of 2,000.

python benchmarks/rules.py
"""

import sys
from contextlib import chdir
from pathlib import Path
from tempfile import mkdtemp

from timing import Job, compare, throwaway_home

from frictionloop.git import git
from frictionloop.model import Check, Rule
from frictionloop.rules import rule_files

FL = [sys.executable, "-m", "frictionloop"]


def make_project(folder: Path, count: int) -> None:
    (folder / rule_files.FOLDER).mkdir(parents=True)
    texts = [f"Never run `tool{number} reset` in this project." for number in range(count)]
    (folder / "AGENTS.md").write_text("".join(f"- {text}\n" for text in texts), encoding="utf-8")
    for number, text in enumerate(texts):
        check = Check(kind="command", commands=[f"tool{number} reset"])
        rule = Rule(id=f"r{number}", project=str(folder), text=text, document="AGENTS.md", check=check, adopted=1e9)
        rule_files.file_path(folder, rule.id).write_bytes(rule_files.encode(rule))
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", ".")
    git(folder, "-c", "user.name=Dev", "-c", "user.email=dev@example.invalid", "commit", "-qm", "Add rules")


def main() -> None:
    for count in (200, 1999):
        with throwaway_home() as home, chdir(mkdtemp(dir=home)):
            make_project(Path.cwd(), count)
            jobs = {
                f"rule list, {count} rules": Job([*FL, "rule", "list", "--json"], target=20 if count == 200 else None),
                f"lint, {count} rules": Job([*FL, "lint", "--skip", "over-cap"]),
                f"rule add, {count} rules": Job([*FL, "rule", "add", "Use uv.", "--over-cap", "--dry-run"]),
            }
            compare(jobs, runs=10)


if __name__ == "__main__":
    main()
