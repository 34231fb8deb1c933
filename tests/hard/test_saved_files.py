"""Every file that people edit means the same however their editor saved it, in a folder with spaces in its name."""

import json

import pytest

from frictionloop.config import home as data_home
from frictionloop.config import load_config, save_setting
from frictionloop.errors import FrictionError
from frictionloop.tone.configuration import compiled
from tests.hard.targets import run
from tests.live.support import Session, settle
from tests.support import init_repository

RULE = "Never merge the café branch (不要合并)."
FILES = {
    "AGENTS.md": f"# Shop\n\n- Keep routes in kebab-case.\n- {RULE}\n",
    ".frictionloop/rules/abc.toml": (
        f'# Agreed in May\ndocument = "AGENTS.md"\ntext = "{RULE}"\nmode = "block"\n\n'
        '[check]\nkind = "command"\ncommands = ["git merge"]\n'
    ),
    ".claude/settings.local.json": '{\n  "model": "café"\n}\n',
    "config.toml": '# 設定\n[llm]\nprovider = "none"\ndraft_model = "café"\n',
    "friction-evidence.json": '{"entries": [\n{"id": "DE", "level": 2, "patterns": {"de": ["hör auf"]}}]}\n',
}
WAYS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "no final newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
}


@pytest.fixture
def save(home, monkeypatch):
    monkeypatch.setenv("FRICTIONLOOP_HOME", str(home / "my data é"))
    monkeypatch.chdir(repo := init_repository(home / "my shop 店"))

    def write(name, way):
        path = (data_home() if name in ("config.toml", "friction-evidence.json") else repo) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(way(FILES[name]))
        return path

    return write


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_they_are_read_alike_and_come_back_from_our_edits_as_they_were(save, way):
    document, rule_file, settings, *_ = [save(name, way) for name in FILES]
    assert load_config().llm.draft_model == "café"
    assert [phrase.strip() for phrase, *_ in compiled()["phrases"]] == ["hör auf"]
    listed = {rule["text"]: rule["mode"] for rule in json.loads(run("rule", "list", "--json"))}
    assert listed == {RULE: "block", "Keep routes in kebab-case.": "watch"}

    run("init", "--host", "claude-code", "--yes")
    assert json.loads(settings.read_bytes()).keys() >= {"model", "hooks"}
    refusal = Session(document.parent).tool("PreToolUse", "Bash", command="git merge x")["hookSpecificOutput"]
    assert RULE in refusal["permissionDecisionReason"]
    settle()
    run("uninstall")
    added = json.loads(run("rule", "add", "Use uv.", "--doc", "AGENTS.md", "--json"))
    run("rule", "retire", added["id"], "--yes")
    for path, name in ((document, "AGENTS.md"), (settings, ".claude/settings.local.json")):
        assert path.read_bytes() == way(FILES[name])

    run("rule", "mode", "abc", "warn")
    assert b"# Agreed in May" in rule_file.read_bytes() and b'"warn"' in rule_file.read_bytes()
    save_setting("llm", "daily_calls", 3)
    assert (load_config().llm.draft_model, load_config().llm.daily_calls) == ("café", 3)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(save, fl, encoding):
    def way(text):
        return text.encode(encoding, "ignore")

    save("AGENTS.md", str.encode)
    save(".frictionloop/rules/abc.toml", way)
    assert "UTF-8" in fl("rule", "list").stderr
    settings = save(".claude/settings.local.json", way)
    assert "UTF-8" in fl("init", "--host", "claude-code", "--yes", code=2).stderr
    assert settings.read_bytes() == way(FILES[".claude/settings.local.json"])
    for name in ("friction-evidence.json", "config.toml"):
        save(name, way)
        with pytest.raises(FrictionError, match=f"{name} is not UTF-8"):
            compiled()
