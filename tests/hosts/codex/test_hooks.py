import json
from pathlib import PureWindowsPath

import pytest

from frictionloop.hosts.codex import codec, installer, instructions
from frictionloop.hosts.installer import Site
from frictionloop.kernel.hook_call import Answer
from tests.hosts.scenarios import sample
from tests.support import SAMPLES

ROLLOUT = str(SAMPLES / "codex" / "rollout-failed-fixed-correction.jsonl")


@pytest.mark.parametrize(
    ("name", "transcript", "outcome"),
    [("shell-failed", ROLLOUT, "failed"), ("shell-ok", ROLLOUT, "ok"), ("shell-ok", None, "unknown")],
)
def test_the_exit_code_comes_from_the_transcript(name, transcript, outcome):
    assert (
        codec.decode(sample("codex", f"PostToolUse.{name}") | {"transcript_path": transcript}).tool.outcome == outcome
    )


def test_a_patch_names_its_files():
    [change] = codec.decode(sample("codex", "PreToolUse.patch")).tool.changes
    assert (change.kind, change.path, change.old, change.new) == ("edit", "notes.txt", "colour", "color")


def test_an_interrupted_turn_is_never_sent_back():
    answer = Answer()
    answer.stop = "run the tests"
    assert codec.encode(codec.decode(sample("codex", "Stop")), answer) == {"decision": "block", "reason": answer.stop}
    assert codec.encode(codec.decode(sample("codex", "Interrupt")), answer) is None


def test_installing_again_leaves_an_entry_that_the_person_adjusted(home, repo):
    site = Site("user", repo, home / "frictionloop-hook")
    installer.install(site)
    file = installer.settings_file(site)
    hooks = json.loads(file.read_bytes())
    hooks["hooks"]["Stop"][0]["hooks"][0]["timeout"] = 30
    hooks["hooks"]["Stop"].append({"hooks": [{"type": "command", "command": "other"}]})
    file.write_text(json.dumps(hooks), encoding="utf-8")
    assert not installer.install(site)
    assert json.loads(file.read_bytes()) == hooks


def test_on_windows_the_batch_file_is_run(home, repo):
    site = Site("user", repo, PureWindowsPath(r"C:\Demo Tools\frictionloop-hook"))
    installer.install(site)
    assert installer.installed(site) == [r'cmd /d /c "C:\Demo Tools\frictionloop-hook.cmd" codex']


def test_hooks_that_were_never_approved_are_said_to_be(fl, home, repo):
    """Installed, no trust record, and a newer conversation in which no hook fired."""
    (home / ".codex").mkdir()
    assert "trust our hooks" in " ".join(fl("init", "--host", "codex", "--scope", "user", "--yes").stdout.split())
    (home / ".codex" / "sessions").mkdir()
    (home / ".codex" / "sessions" / "rollout-1.jsonl").write_bytes((SAMPLES / ROLLOUT).read_bytes())
    assert not (home / ".codex" / "config.toml").exists()
    report = " ".join(fl("doctor", code=1).stdout.split())
    assert "you have not trusted our hooks yet" in report and "never" in report


def test_a_config_that_cannot_be_parsed_is_named_as_the_cause(home, repo):
    site = Site("user", repo, home / "frictionloop-hook")
    installer.install(site)
    (home / ".codex" / "config.toml").write_text('model = "x"\n[hooks\n', encoding="utf-8")
    [finding] = installer.findings(site)
    assert "config.toml" in finding.detail and "line 2" in finding.detail


def test_the_override_file_takes_the_place_of_the_usual_one(repo):
    for name in ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md"):
        (repo / name).write_text("- @CLAUDE.md\n", encoding="utf-8")
    assert [file.path.name for file in instructions.loaded(repo)] == ["AGENTS.override.md"]
    assert [file.path.name for file in instructions.unread(repo)] == ["AGENTS.md"]


def test_only_a_trusted_project_can_change_the_size_cap(home, repo):
    (repo / ".codex").mkdir()
    (repo / ".codex" / "config.toml").write_text("project_doc_max_bytes = 100\n", encoding="utf-8")
    assert instructions.budgets(repo)[0].limit == 32768
    (home / ".codex").mkdir()
    trust = f'\ufeff[projects.{json.dumps(str(repo))}]\r\ntrust_level = "trusted"'
    (home / ".codex" / "config.toml").write_bytes(trust.encode())
    assert instructions.budgets(repo)[0].limit == 100
