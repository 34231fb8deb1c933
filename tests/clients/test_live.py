"""The loop in the real Claude Code."""

from scripts.build_plugin import PLUGIN, generated
from tests.clients.harness import claude_code
from tests.live.support import settle

SCRIPT = [
    {"when": "install it", "steps": [{"tool": "Bash", "input": {"command": "echo pip install x"}}, {"text": "Done."}]},
    {"when": "not pip", "steps": [{"text": "You're right, sorry. I will use uv."}]},
    {"when": "delegate", "steps": [{"tool": "Agent", "input": {"description": "Look", "prompt": "Have a look."}}]},
]


def test_correct_confirm_recall_remind_and_uninstall(repo, home, fl):
    settings = home / ".claude" / "settings.json"
    settings.parent.mkdir()
    settings.write_bytes(before := b'{\r\n\t"env": {"A": "1"}\r\n}')
    fl("init", "--scope", "user", "--yes")
    with claude_code(repo, SCRIPT) as claude:
        claude.ask("install it")
        assert "fl:y" in claude.ask("no, use uv, not pip", "--continue").stdout
        assert [(each["quote"], each["host"]) for each in fl.json("recent")] == [("no, use uv, not pip", "claude-code")]

        assert "saved for this project" in claude.ask("fl:y", "--continue").stdout
        assert claude.requests() == []

        claude.ask("hello")
        assert "no, use uv, not pip" in claude.sent() and "echo pip install x" in claude.sent()
        claude.ask("delegate")
        assert any("Have a look." in str(each["messages"][0]) and "use uv" in str(each) for each in claude.requests())

        for words in ("no, never use yarn, use pnpm", "no, always use ruff, not black"):
            assert "fl review" not in claude.ask(words).stdout
        settle()
        assert "3 conversations here have friction" in claude.ask("hello").stdout
    assert len(fl.json("recent")) == 3
    assert "No problems found" in fl("doctor").stdout and not (home / ".frictionloop" / "logs").exists()
    fl("uninstall")
    assert settings.read_bytes() == before


def test_the_plugin_is_valid_and_doubles_nothing(repo, fl):
    with claude_code(repo) as claude:
        for folder in (PLUGIN, PLUGIN.parent):
            claude.run("plugin", "validate", "--strict", folder)
        claude.run("plugin", "marketplace", "add", PLUGIN.parent)
        claude.run("plugin", "install", "frictionloop@frictionloop")
        assert "as a plugin" in fl("doctor").stdout
        claude.ask("remember: always answer in British English")
        fl("init", "--yes")
        claude.ask("hello")
        assert claude.sent().count("British English") == len(claude.requests()) > 0
    assert len(fl.json("recent")) == 1


def test_the_plugin_is_in_step_with_the_package():
    stale = [name for name, text in generated().items() if (PLUGIN / name).read_text(encoding="utf-8") != text]
    assert not stale, "run `python scripts/build_plugin.py`"
