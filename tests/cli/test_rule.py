import subprocess
import sys

import pytest

from frictionloop.git import git
from tests.live.support import Session
from tests.rules.support import DOCUMENT
from tests.support import Transcript, commit


def test_a_rule_from_adding_to_retiring(fl, repo):
    commit(repo, {"AGENTS.md": DOCUMENT})
    added = fl.json("rule", "add", "Use uv, not pip.", "--deny-command", "pip install", "--mode", "block")
    assert (added["document"], added["line"], added["check"]["commands"]) == ("AGENTS.md", 4, ["pip install"])
    assert [rule["origin"] for rule in fl.json("rule", "list")] == ["added", "hand-written"]
    shown = fl("rule", "show", added["id"][:5]).stdout
    assert "AGENTS.md:4" in shown and "pip install" in shown and "too early to tell" in shown.lower()
    fl("rule", "pause", added["id"])
    assert "paused" in fl("rule", "list").stdout
    assert "-- Use uv, not pip." in fl("rule", "retire", added["id"]).stdout
    assert git(repo, "status", "--porcelain") == ""
    assert fl.json("rule", "show", added["id"])["retired_because"] == "you retired it"
    assert "retired already" in fl("rule", "retire", added["id"], code=1).stderr


def test_a_file_is_created_only_with_consent(fl, repo):
    assert "--yes" in fl("rule", "add", "Use uv.").stderr
    assert "+- Use uv." in fl("rule", "add", "Use uv.", "--dry-run").stdout
    assert git(repo, "status", "--porcelain") == ""
    first = fl.json("rule", "add", "Use uv.", "--yes")
    assert fl.json("rule", "add", "use `uv`")["id"] == first["id"]
    assert (repo / "AGENTS.md").read_text(encoding="utf-8") == "# Learned rules\n\n- Use uv.\n"


def test_with_no_file_and_nobody_to_ask_a_rule_holds_for_the_person_alone(fl, repo):
    fl("init", "-y")
    add = ("rule", "add", "Rebase instead.", "--deny-command", "git merge", "--mode", "block")
    kept = fl.json(*add)
    assert not kept["written"] and git(repo, "status", "--porcelain") == ""
    refusal = Session(repo).fire("PreToolUse", tool_name="Bash", tool_input={"command": "bash -c 'git merge x'"})
    assert f"`bash -c git merge x` breaks frictionloop rule {kept['id']}" in str(refusal)
    assert fl.json("rule", "mode", kept["id"], "warn")["mode"] == "warn"
    written = fl.json(*add, "--yes")
    assert written["id"] == kept["id"] and "Rebase instead." in (repo / written["document"]).read_text("utf-8")
    assert f"Commit .frictionloop/rules/{kept['id']}.toml" in fl("rule", "mode", kept["id"], "warn").stdout


def test_a_personal_file_is_created_only_with_consent(fl, home, repo):
    (home / ".claude").mkdir()
    assert "--yes" in fl("rule", "add", "Be brief.", "--personal", code=1).stderr
    assert not (home / ".claude" / "CLAUDE.md").exists() and fl.json("rule", "list") == []


def test_a_rule_that_was_never_written_can_be_retired(fl, repo):
    fl("rule", "retire", fl.json("rule", "add", "Use uv.")["id"])
    assert fl.json("rule", "list") == [] and git(repo, "status", "--porcelain") == ""


def test_a_full_file_offers_a_merge_that_works(fl, repo):
    commit(repo, {"AGENTS.md": "- Run the unit tests first.\n- Run the unit tests before a commit.\n" + "\n" * 198})
    offer = fl("rule", "add", "Use uv.", code=1).stderr
    replacing = offer.partition('"BOTH IN ONE"')[2].split()[:4]
    fl("rule", "add", "Run the unit tests first, and before a commit.", *replacing)
    fl("rule", "add", "Use uv.")
    assert len(fl.json("rule", "list")) == 2


def test_a_personal_rule_added_from_the_home_folder_holds_in_projects(fl, repo, home):
    (home / ".claude").mkdir()
    added = fl.json("rule", "add", "Answer briefly.", "--personal", "--yes", cwd=home)
    assert [(rule["id"], rule["personal"]) for rule in fl.json("rule", "list")] == [(added["id"], True)]


def test_rules_added_at_the_same_moment_are_all_kept(fl, repo):
    commit(repo, {"AGENTS.md": DOCUMENT})
    command = [sys.executable, "-m", "frictionloop", "rule", "add", "--json"]
    running = [subprocess.Popen([*command, f"Never call helper{n}."], stdout=subprocess.DEVNULL) for n in range(4)]
    assert [process.wait() for process in running] == [0] * 4
    assert (repo / "AGENTS.md").read_text(encoding="utf-8").count("helper") == 4


@pytest.mark.parametrize("arguments", [[" "], ["Be kind.", "--mode", "block"]])
def test_bad_usage_writes_nothing(fl, repo, arguments):
    fl("rule", "add", *arguments, "--yes", code=2)
    assert git(repo, "status", "--porcelain") == ""


def test_case_10_secrets_in_a_refused_command_reach_no_file(fl, repo, home):
    commit(repo, {"AGENTS.md": DOCUMENT})
    for _ in range(3):
        Transcript(repo).person("ship it").refused("DEMO_PIN=000111 ./deploy --token fake-abc123")
    fl("scan")
    (draft,) = fl.json("review")
    fl("review", "--decide", "-", stdin=f'[{{"id": "{draft["id"]}", "action": "accept"}}]')
    assert "deploy" in (repo / "AGENTS.md").read_text(encoding="utf-8")
    (rule_file,) = (repo / ".frictionloop" / "rules").iterdir()
    assert len(fl.json("rule", "show", rule_file.stem)["evidence"]) == 3
    written = [path for path in home.rglob("*") if path.is_file() and path.suffix != ".jsonl"]
    assert [path for path in written if b"000111" in path.read_bytes() or b"fake-abc123" in path.read_bytes()] == []


def test_lint_exits_1_on_findings_and_needs_no_data_folder(fl, repo, home):
    commit(repo, {"AGENTS.md": "- Start at `src/app.py`.\n", "src/app.py": "main()\n"})
    assert "Nothing wrong in 1 file" in fl("lint").stdout
    git(repo, "mv", "src/app.py", "src/main.py")
    assert "AGENTS.md:1: missing-path: `src/app.py` is now `src/main.py`." in fl("lint", code=1).stdout
    assert fl.json("lint", cwd=repo / "src", code=1)[0]["replacement"] == "src/main.py"
    fl("lint", "--skip", "missing-path")
    assert not (home / ".frictionloop").exists()
