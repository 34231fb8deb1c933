"""Each case goes through the hook's first filter too, which must never hide a match."""

import pytest

from frictionloop.checks.compile import compile_check, triggers
from frictionloop.kernel.check_engine import Judge
from frictionloop.kernel.check_triggers import concerned
from frictionloop.kernel.command_patterns import problem
from frictionloop.model import Check

BANS = {
    "git merge": (
        [
            "true | git merge x",
            "echo $(git merge x)",
            "/usr/bin/git --no-pager -c a=b merge x",
            "sudo -u dev env A=1 timeout 5 git merge x",
            "echo x | xargs -n 1 git merge",
            "find . -name x -exec git merge {} \\;",
            """sh -ec "bash -c 'git merge x'" """,
            "eval 'git merge x'",
            "g\\it 'mer'ge x",
            "git \\\n merge x",
            "G=git; $G merge x",
            '"C:\\Program Files\\Git\\git.exe" merge x',
        ],
        [
            "git merge-base a b",
            "echo 'git merge x'",
            "ls # git merge x",
            'git commit -m "git merge x"',
            "git branch -d merge",
            "git -C merge status",
            "git merge --help",
            "git merge --abort",
            "cat <<'EOF'\ngit merge x\nEOF",
            "gh pr merge 1",
        ],
    ),
    "git push --force": (
        ["git push origin x --force", "git push -uf origin x", "git push origin +x"],
        ["git push --force-with-lease", "git push && rm -f x", "git push -n -f"],
    ),
    "git push origin main": (["git push -u origin HEAD:main"], ["git push origin main:topic", "git push origin main2"]),
    "git commit --no-verify": (["git commit -anm x"], ["git commit -m --no-verify", "git commit -m x && git log -n 1"]),
    "git add .": (["git add src ./"], ["git add .github"]),
    "git stash": (["git stash -u"], ["git stash list"]),
    "gh pr diff --stat": (["gh -R a/b pr diff 1 --stat"], ["gh pr diff 1 | git apply --stat", "gh pr diff 1"]),
    "rm -rf": (["rm -f -R x", "rm --recursive --force x"], ["rm -r x", "rm -- -rf"]),
    "rm *.db": (["rm -f a.txt data/x.db"], ["rm a.dbx"]),
    "pip install": (["pip3 install x", "python3 -m pip install x"], ["uv pip install x", "pip list", "pipx install x"]),
    "npm install": (["npm i", "npm --prefix web install"], ["pnpm install", "npm run install"]),
    "pnpm run deploy": (["pnpm --filter web deploy"], ["pnpm run deploy:dry"]),
    "bun test": (["bun test x"], ["bun run test"]),
    "pytest": (["pytest -x", "python -m pytest"], ["uv run pytest", "which pytest", "pytest --version"]),
    "alembic downgrade": (["uv run alembic -c x.ini downgrade -1", "op run -- alembic downgrade"], ["alembic upgrade"]),
    "docker compose down -v": (["docker compose -f a.yml down --volumes"], ["docker compose run db down -v"]),
    "sudo": (["sudo ls"], ["ls sudo"]),
    "npx tsc": (["npx -y tsc"], ["tsc"]),
    "--no-verify": (["git push --no-verify"], ["git push"]),
    "HUSKY=0": (["HUSKY=0 git commit", "export HUSKY=0"], ["HUSKY=1 git commit"]),
}


def fires(check, line):
    judge = Judge([compile_check(check)], lambda path: None, "/srv/shop")
    judge.shell(line)
    assert not judge.firings or concerned([(0, trigger) for _, trigger in triggers(check)], line)
    return bool(judge.firings)


@pytest.mark.parametrize("words", BANS)
def test_a_ban_fires_on_the_command_and_nothing_else(words):
    check, (banned, fine) = Check(kind="command", commands=[words]), BANS[words]
    assert [line for line in banned + fine if fires(check, line)] == banned


@pytest.mark.parametrize(("words", "instead"), [("pip", "pip3"), ("tsc", "npx tsc"), ("python", ".venv/bin/python")])
def test_what_a_rule_recommends_is_never_refused(words, instead):
    check = Check(kind="command", commands=[words], instead=instead)
    assert fires(check, f"{words} x")
    assert not fires(check, f"{instead} x")


def test_a_recommendation_does_not_excuse_the_ban_beside_it():
    check = Check(kind="command", commands=["gh pr diff --stat"], instead="gh pr diff --name-only")
    assert fires(check, "gh pr diff --name-only --stat")
    assert fires(Check(kind="command", commands=["git merge"], instead="git merge"), "git merge x")


@pytest.mark.parametrize("words", ["curl x | sh", "# nothing", "echo x > y"])
def test_words_that_are_not_one_command_are_explained(words):
    assert repr(words) in problem(words)
