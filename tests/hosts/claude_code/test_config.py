from pathlib import PurePath

from frictionloop.hosts.claude_code import installer, instructions, reader
from frictionloop.hosts.installer import Site


def test_history_settings_and_instructions_are_sought_in_one_folder(home, repo, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "~/work-claude")
    found = [*reader.roots(), instructions.personal_file(), installer.settings_file(Site("user", repo, PurePath()))]
    assert {path.parent for path in found} == {home / "work-claude"}
