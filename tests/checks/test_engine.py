"""The engine on real worktrees."""

from collections import defaultdict

import pytest

from frictionloop.checks.compile import compile_check, triggers
from frictionloop.checks.worktree import Disk
from frictionloop.git import git
from frictionloop.kernel.check_engine import Judge
from frictionloop.kernel.check_triggers import concerned
from frictionloop.kernel.hook_call import Change
from frictionloop.model import Check
from tests.support import commit, init_repository


class Guarded:
    def __init__(self, repo, **fields):
        self.repo, self.check, self.notes = repo, Check(**fields), defaultdict(dict)

    def judge(self, call):
        disk = Disk(str(self.repo), self.notes.__getitem__)
        judge = Judge([compile_check(self.check, document="AGENTS.md")], disk.locate, str(self.repo))
        is_shell = isinstance(call, str)
        judge.shell(call) if is_shell else judge.changes([call])
        filters = [(0, each) for moment, each in triggers(self.check) if moment == ("shell" if is_shell else "edit")]
        assert not judge.firings or concerned(filters, call if is_shell else f"{call.path} {call.new}"), call
        return judge

    def fires(self, call):
        return bool(self.judge(call).firings)

    def holds(self, stopped, allowed):
        assert [call for call in stopped + allowed if self.fires(call)] == stopped

    def succeeded(self, line):
        for guard, work in self.judge(line).proofs():
            work.prove(guard)


def write(repo, name, text="text\n"):
    (repo / name).parent.mkdir(parents=True, exist_ok=True)
    (repo / name).write_text(text, encoding="utf-8")


def test_never_commit_on_main(repo, home):
    rule = Guarded(repo, kind="command", commands=["git commit"], branches=["main"])
    git(repo, "worktree", "add", "-q", "-b", "topic", str(home / "a tree"))
    init_repository(home / "other")
    rule.holds(
        ["git commit -m x", "git checkout README.md && git commit -m x", "(cd '../a tree'); git commit -C HEAD"],
        [
            "git switch -c fix && git commit -m x",
            "git -C . checkout -qb fix; git commit -m x",
            "cd '../a tree' && git commit -m x",
            "git -C ../other commit -m x",
            "git log",
            "mkdir demo && cd demo && git init -b main && git commit",
            "git worktree add -b x .worktrees/x && cd .worktrees/x && git commit",
        ],
    )
    git(repo, "switch", "-qc", "fix")
    rule.holds(["git switch - && git commit"], ["git switch main; git switch -; git commit"])
    rule.holds(["git checkout main && git commit -m x", "git -C . switch main; git commit"], ["git commit -m x"])


def test_plans_may_be_edited_but_not_committed(repo):
    rule = Guarded(repo, kind="path", paths=["plans/"], on="commit")
    write(repo, "docs/plans/a plan.md")
    write(repo, "app.py")
    rule.holds(
        ["git add -A && git commit -m x", "cd docs && git add . && git commit", "git add '*.md'; git commit"],
        [
            Change("edit", "docs/plans/a plan.md"),
            "git add app.py && git commit -m 'docs/plans'",
            "git commit -am x",
            "git add . ':!docs/plans' && git commit",
            "git add -A && git reset docs/plans && git commit",
        ],
    )
    git(repo, "add", "-A")
    rule.holds(["git commit -m x"], ["git restore --staged docs && git commit", "git commit app.py -m x"])
    git(repo, "commit", "-qm", "Add a plan by mistake")
    assert not rule.fires("git rm -r --cached docs/plans && git commit -m x")
    assert rule.fires("echo more >> 'docs/plans/a plan.md' && git commit -am x")


def test_an_ignored_file_is_committed_only_by_force(repo):
    commit(repo, {".gitignore": "plans/\n"})
    write(repo, "plans/a.md")
    Guarded(repo, kind="path", paths=["plans/"], on="commit").holds(
        ["git add -f plans && git commit", "git add -f plans/a.md && git commit"],
        ["git add -A && git commit", "echo x > plans/b.md && git add -A && git commit"],
    )


def test_existing_migrations_are_fixed_and_new_ones_are_fine(repo):
    commit(repo, {"db/migrations/001 é.sql": "a\n", "db/seed.sql": "b\n"})
    write(repo, "db/migrations/002.sql")
    git(repo, "add", "-A")
    old = "'db/migrations/001 é.sql'"
    Guarded(repo, kind="path", paths=["db/migrations/*.sql"], tracked=True).holds(
        [
            Change("edit", f"{repo}/db/../db/migrations/001 é.sql"),
            Change("delete", "db/migrations/001 é.sql"),
            f"echo x >> {old}",
            f"sed -i s/a/b/ {old}",
            "sed -i s/a/b/ db/*/*.sql",
            f"mv {old} /tmp/x",
            "cp '/tmp/001 é.sql' db/migrations",
            "cd db && rm -r migrations",
            "rm -rf db",
        ],
        [
            Change("write", "db/migrations/003.sql"),
            Change("edit", "db/migrations/002.sql"),
            Change("edit", "/elsewhere/db/migrations/001 é.sql"),
            f"cp {old} db/migrations/003.sql",
            f"cat {old} > /tmp/x",
            f"git restore {old}",
            "rm db/seed.sql",
        ],
    )


def test_a_pull_request_that_changes_a_package_needs_a_changeset(repo):
    rule = Guarded(repo, kind="before", paths=[".changeset/*.md"], on="pr", when_changed=["packages/"])
    commit(repo, {".changeset/earlier.md": "x"})
    git(repo, "switch", "-qc", "topic")
    commit(repo, {"docs/a.md": "x"})
    rule.holds(["touch packages/a.js && git add . && git commit -m x && gh pr create"], ["gh pr create --fill"])
    commit(repo, {"packages/a/index.js": "x"})
    write(repo, ".changeset/new.md")
    rule.holds(["git push && gh pr create"], ["git add . && git commit -m x && gh pr create", "gh pr view"])
    commit(repo, {".changeset/new.md": "x"})
    assert not rule.fires("gh pr create")


def test_a_command_must_have_succeeded_since_the_last_edit(repo):
    rule = Guarded(repo, kind="before", commands=["ruff check"], when_changed=["*.py"])
    write(repo, "app.py")
    git(repo, "add", "-A")
    rule.holds(
        [
            "git commit -m x",
            "ruff check; git commit",
            "ruff check | tail && git commit",
            "ruff check && sed -i s/a/b/ app.py && git commit -a",
        ],
        ["uv run ruff check . && git add -A && git commit", "git commit README.md"],
    )
    for line in ("ruff check || true", "ruff check 2>&1 | tail -3", "ruff check --help", "echo ruff check"):
        rule.succeeded(line)
        assert rule.fires("git commit"), line
    rule.succeeded("ruff check")
    write(repo, "README.md", "Prose is not linted.\n")
    assert not rule.fires("git commit -a")
    write(repo, "app.py", "edited by the person\n")
    assert rule.fires("git commit -a")
    write(repo, "app.py")
    assert not rule.fires("git commit -a")


def test_a_success_outlasts_the_commit_and_works_before_the_first(home):
    repo = home / "new"
    git(home, "init", "-q", str(repo))
    rule = Guarded(repo, kind="before", commands=["make test"], on="pr")
    write(repo, "app.py")
    rule.succeeded("make test")
    commit(repo, {"app.py": "text\n"})
    assert not rule.fires("gh pr create")
    commit(repo, {"app.py": "more\n"})
    assert rule.fires("gh pr create")


def test_content_is_judged_on_what_an_edit_adds(repo):
    commit(repo, {"src/old.py": "print(1)\n"})
    Guarded(repo, kind="content", texts=["print("], paths=["src/", "!*_test.py"]).holds(
        [
            Change("edit", "src/a.py", "print(x)"),
            Change("write", "src/old.py", "print(1)\nprint(2)\n"),
            "cat > src/a.py <<'EOF'\nprint(x)\nEOF",
            "echo 'print(x)' | tee src/a.py",
            "sed -i 's/log(/print(/' src/old.py",
        ],
        [
            Change("edit", "src/a.py", "pprint(x)"),
            Change("edit", "src/a.py", "print(y)", "print(x)"),
            Change("write", "src/old.py", "print(1)\nx = 2\n"),
            Change("edit", "src/a_test.py", "print(x)"),
            "sed -i 's/print(/log(/' src/old.py",
            "grep 'print(' src/old.py > src/found",
        ],
    )


def test_a_rules_own_document_may_name_the_text(repo):
    Guarded(repo, kind="content", texts=["—"]).holds(
        [Change("edit", "a.md", "a—b")], [Change("edit", "AGENTS.md", "—")]
    )


def test_a_glob_from_a_repository_cannot_backtrack(repo):
    assert not Guarded(repo, kind="path", paths=["*a" * 30 + "b"]).fires(Change("edit", "a" * 200))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"kind": "command"}, "needs commands"),
        ({"kind": "path", "paths": ["a"], "texts": ["b"]}, "takes no texts"),
        ({"kind": "path", "paths": ["a"], "on": "finish"}, "cannot apply on finish"),
        ({"kind": "content", "texts": [" "]}, "1 to 500 characters"),
    ],
)
def test_a_check_that_could_not_work_is_refused(fields, message):
    with pytest.raises(ValueError, match=message):
        Check(**fields)
