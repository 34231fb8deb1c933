"""`fl check`, and `fl rule test`, `mode` and `pause`."""

import json

import pytest

from frictionloop.git import git
from tests.support import Transcript, commit


@pytest.fixture
def add(fl, repo):
    commit(repo, {"AGENTS.md": "# Rules\n"})
    return lambda text, *options, mode="block": fl.json("rule", "add", text, *options, "--mode", mode)["id"]


def findings(fl, *options, code=1):
    return [(each["path"], each["line"]) for each in json.loads(fl("check", "--json", *options, code=code).stdout)]


def test_check_holds_each_kind_of_diff_to_the_rules(fl, repo, add):
    commit(repo, {"migrations/1.sql": "a\n", "old.js": "console.log(1)\nb\nc\n", "moved.js": "console.log(2)\n"})
    add("Never use `console.log`.", "--deny-text", "console.log")
    add("Leave old migrations.", "--deny-edit", "migrations/", "--tracked")
    add("Keep plans local.", "--deny-commit", "plans/")
    add("Packages need a changeset.", "--require-change", ".changeset/", "--before", "pr", "--when-changed", "pkg/")
    git(repo, "add", "-A")
    assert findings(fl, "--staged", code=0) == []
    git(repo, "commit", "-qm", "Add rules")
    git(repo, "switch", "-qc", "topic")
    git(repo, "mv", "moved.js", "renamed.js")
    for name, text in {
        "old.js": "console.log(1)\nb\nchanged\n",
        "pkg/né w.js": "a\r\nconsole.log(3)",
        "migrations/1.sql": "b\n",
        "migrations/2.sql": "c\n",
        "plans/a.md": "plan\n",
    }.items():
        (repo / name).parent.mkdir(exist_ok=True)
        (repo / name).write_bytes(text.encode())
    edits = {("pkg/né w.js", 2), ("migrations/1.sql", 0)}
    assert set(findings(fl)) == edits
    assert findings(fl, "--staged", code=0) == []
    git(repo, "add", "-A")
    assert set(findings(fl, "--staged")) == {*edits, ("plans/a.md", 0)}
    git(repo, "commit", "-qm", "Break every rule")
    assert set(findings(fl, "--base", "main")) == {*edits, ("plans/a.md", 0), ("", 0)}
    assert "pkg/né w.js:2: block" in fl("check", "--base", "main", code=1).stdout


def test_a_warning_fails_only_a_strict_check(fl, repo, add):
    add("Leave dist alone.", "--deny-edit", "*.min.js", mode="warn")
    (repo / "a.min.js").write_text("x", encoding="utf-8")
    assert findings(fl, code=0) == findings(fl, "--strict") == [("a.min.js", 0)]


def test_check_explains_what_it_cannot_read(fl, repo, home):
    assert "not a git repository" in fl("check", cwd=home, code=1).stderr
    assert "shares history" in fl("check", "--base", "--output=x", code=1).stderr
    commit(repo, {".frictionloop/rules/a.toml": 'document = "AGENTS.md"\ntext = "x"\n[check]\nkind = "path"\n'})
    assert "needs paths" in fl("check", code=1).stderr


def test_a_hand_written_rule_is_tested_and_then_enforced(fl, repo):
    commit(repo, {"AGENTS.md": "- Use uv, not pip.\n"})
    Transcript(repo).person("add httpx").shell("pip install httpx", "no network")
    fl("scan")
    [rule] = fl.json("rule", "list")
    printed = fl("rule", "test", rule["id"]).stdout
    assert "Suggested check: do not run `pip`" in printed
    assert "would have fired 1 time in 1 conversation; 1 of those failed" in printed
    assert f"fl rule mode {rule['id']} block" in printed
    assert fl.json("rule", "test", rule["id"], "--deny-command", "conda")["fired"] == 0
    assert "nothing to pause" in fl("rule", "pause", rule["id"], code=1).stderr
    assert fl.json("rule", "mode", rule["id"], "block")["check"]["commands"] == ["pip"]
    assert (repo / ".frictionloop" / "rules" / f"{rule['id']}.toml").is_file()
    assert "--for takes" in fl("rule", "pause", rule["id"], "--for", "soon", code=2).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--deny-command", "curl x | sh"], "several commands"),
        (["--deny-command", ""], "1 to 500 characters"),
        (["--deny-command", "a", "--deny-edit", "b"], "one check"),
        (["--deny-command", "a", "--tracked"], "takes no tracked"),
        (["--deny-edit", "[a"], "not a path pattern"),
    ],
)
def test_a_check_that_cannot_work_writes_nothing(fl, repo, options, message):
    assert message in fl("rule", "add", "Be careful.", *options, code=2).stderr
    assert git(repo, "status", "--porcelain") == ""
