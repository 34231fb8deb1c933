"""Checks through the installed hook."""

import pytest

from frictionloop.git import git
from tests.live.support import Session, settle
from tests.support import Transcript, commit, init_repository


@pytest.fixture
def add(fl, repo):
    commit(repo, {"AGENTS.md": "# Rules\n"})
    return lambda text, *options, mode="block": fl.json("rule", "add", text, *options, "--mode", mode)["id"]


@pytest.fixture
def outcomes(store):
    def recorded():
        settle()
        return store.column("SELECT outcome FROM firings ORDER BY time")

    return recorded


def refusal(reply):
    specific = reply.get("hookSpecificOutput", {})
    assert specific.get("permissionDecision") in (None, "deny")
    return specific.get("permissionDecisionReason", "")


def run(session, command):
    return refusal(session.tool("PreToolUse", "Bash", command=command))


def test_a_ban_holds_from_the_next_call_however_the_command_is_wrapped(repo, add, outcomes):
    session = Session(repo)
    assert not run(session, "git merge x")
    rule = add("Never merge; run `git rebase`.", "--deny-command", "git merge")
    for command in (
        "git switch main && git merge x",
        "true; git merge x",
        "git -C sub merge x",
        "A=1 git merge x",
        "bash -c 'git merge x'",
    ):
        assert f"rule {rule}: Never merge; run `git rebase`.\nInstead: git rebase" in run(session, command)
    assert session.tool("PreToolUse", "Bash", command="git merge-base a b") == {}
    assert outcomes() == ["blocked"] * 5


def test_modes_and_pauses(fl, repo, add, outcomes):
    session = Session(repo)
    rule = add("Never merge.", "--deny-command", "git merge", mode="watch")
    assert session.tool("PreToolUse", "Bash", command="git merge x") == {}
    fl("rule", "mode", rule, "warn")
    warned = session.tool("PreToolUse", "Bash", command="git merge x")
    assert "Never merge." in warned.context
    assert not refusal(warned)
    fl("rule", "mode", rule, "block")
    fl("rule", "pause", rule, "--for", "5m")
    assert not run(session, "git merge x")
    fl("rule", "pause", rule, "--resume")
    assert run(session, "git merge x")
    assert outcomes() == ["watched", "warned", "overridden", "blocked"]
    assert "blocked once; warned once; would have fired once; overridden once" in fl("rule", "show", rule).stdout


def test_a_check_arrives_and_leaves_with_a_pull_or_a_switch(repo, home, add):
    clone = home / "clone"
    git(home, "clone", "-q", str(repo), str(clone))
    git(clone, "branch", "old")
    session = Session(clone)
    edit = {"file_path": str(clone / "dist" / "a.js"), "content": "x"}
    assert not refusal(session.tool("PreToolUse", "Write", **edit))
    add("Leave dist alone.", "--deny-edit", "dist/")
    git(repo, "add", "-A")
    git(repo, "commit", "-qm", "Add a rule")
    git(clone, "pull", "-q")
    assert "Leave dist alone." in refusal(session.tool("PreToolUse", "Write", **edit))
    git(clone, "switch", "-q", "old")
    assert not refusal(session.tool("PreToolUse", "Write", **edit))


def test_a_success_counts_in_another_conversation_until_the_next_edit(repo, add):
    add("Lint first.", "--require", "make lint")
    first, second = Session(repo), Session(repo)
    first.tool("PostToolUseFailure", "Bash", command="make lint")
    first.tool("PostToolUse", "Bash", command="make lint", run_in_background=True)
    assert "`make lint` has not succeeded" in run(second, "git commit -am x")
    first.tool("PostToolUse", "Bash", command="make lint")
    assert not run(second, "git commit -am x")
    (repo / "README.md").write_text("changed", encoding="utf-8")
    assert run(second, "git commit -am x")


@pytest.mark.parametrize("turn", [{"prompt_id": "turn 1"}, {}])
def test_a_finish_that_cannot_be_met_gives_up_after_two_tries(repo, add, outcomes, turn):
    add("Test before finishing.", "--require", "make test", "--before", "finish")
    session = Session(repo)
    replies = [session.fire("Stop", stop_hook_active=False, **turn) for _ in range(10)]
    assert [reply.get("decision") for reply in replies] == ["block"] * 2 + [None] * 8
    assert "without meeting rule" in replies[2].notice
    assert outcomes() == ["blocked", "blocked", "unmet"]
    assert "decision" not in session.fire("Stop", prompt_id="only a question")
    (repo / "README.md").write_text("changed", encoding="utf-8")
    assert session.fire("Stop", prompt_id="more work")["decision"] == "block"
    session.tool("PostToolUse", "Bash", command="make test")
    assert "decision" not in session.fire("Stop", prompt_id="more work")


def test_a_conversation_that_changed_nothing_may_finish(repo, add):
    add("Test before finishing.", "--require", "make test", "--before", "finish")
    session = Session(repo)
    session.start()
    run(session, "ls")
    assert "decision" not in session.fire("Stop")
    (repo / "README.md").unlink()
    session.start("compact")
    assert session.fire("Stop")["decision"] == "block"


def test_committing_the_work_does_not_excuse_a_finish(repo, add):
    add("Test before finishing.", "--require", "make test", "--before", "finish")
    git(repo, "add", "-A")
    git(repo, "commit", "-qm", "Add a rule")
    session = Session(repo)
    assert "decision" not in session.fire("Stop")
    assert not run(session, "git commit -am x")
    commit(repo, {"app.py": "x"})
    assert session.fire("Stop")["decision"] == "block"


def test_a_broken_check_is_reported_once_and_costs_no_other(repo, add):
    broken = add("Never pipe to a shell.", "--deny-command", "curl")
    add("Never merge.", "--deny-command", "git merge")
    file = repo / ".frictionloop" / "rules" / f"{broken}.toml"
    file.write_text(file.read_text(encoding="utf-8").replace('"curl"', '"curl | sh"'), encoding="utf-8")
    session = Session(repo)
    first, second = (session.tool("PreToolUse", "Bash", command="git merge x") for _ in range(2))
    assert f"rule {broken} is not checked" in first.notice
    assert refusal(first)
    assert not second.notice


def test_no_command_text_is_kept(repo, home, add, outcomes):
    add("Never merge.", "--deny-command", "git merge")
    assert run(Session(repo), "git merge unusual-branch-name")
    assert outcomes() == ["blocked"]
    kept = [path for path in (home / ".frictionloop").rglob("*") if path.is_file()]
    assert not [path for path in kept if b"unusual-branch-name" in path.read_bytes()]


def test_the_project_is_guarded_while_the_agent_stands_in_another_repository(repo, add, outcomes, monkeypatch):
    add("Never edit dist.", "--deny-edit", "dist/")
    add("Never merge.", "--deny-command", "git merge")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo))
    session = Session(init_repository(repo / "vendor"))
    assert refusal(session.tool("PreToolUse", "Write", file_path=str(repo / "dist" / "app.js"), content="x"))
    assert run(session, "cd .. && git merge x")
    assert not run(session, "git merge x")
    assert not run(session, "echo x > dist/app.js")
    assert outcomes() == ["blocked"] * 2


def test_a_ban_ends_at_another_project_in_the_hook_and_the_backtest_alike(fl, home, repo, add):
    init_repository(home / "other")
    git(repo, "worktree", "add", "-q", str(home / "task"))
    rule = add("No pip.", "--deny-command", "pip install", "--deny-command", "git merge")
    free = ["cd ../other && pip install x", "git -C ../other merge x", "cd ~/other/src; pip install x"]
    banned = ["cd ../task && pip install x", "cd .. && pip install x", "cd $X; pip install x"]
    banned += ["(cd ../other); pip install x", "cd ../other && git -C ../shop merge x"]
    session, talk = Session(repo), Transcript(repo).person("go")
    assert [command for command in free + banned if run(session, command)] == banned
    for command in free + banned:
        talk.shell(command)
    fl("scan")
    assert fl.json("rule", "test", rule)["fired"] == len(banned)
    add("Never sudo.", "--deny-command", "sudo", "--personal", "--yes")
    assert run(session, "cd ../other && sudo make")


def test_without_git_a_subfolder_has_its_parents_rules(fl, home, store):
    site, other = home / "site", home / "other"
    (site / "src").mkdir(parents=True)
    other.mkdir()
    Transcript(site / "src").person("add it").agent("Done.").person("no, use uv, not pip")
    fl("scan")
    fl("rule", "add", "No pip.", "--deny-command", "pip install", "--mode", "block", cwd=site)
    fl("rule", "add", "Leave dist.", "--deny-edit", "dist/", "--mode", "block", cwd=site / "src")
    session = Session(site / "src")
    assert run(session, "pip install x") and run(session, "echo x > ../dist/app.js")
    assert not run(Session(other), "pip install x")
    assert len(fl.json("rule", "list", cwd=site)) == 2
    fl("scan")
    assert store.column("SELECT project FROM events") == [str(site)]
