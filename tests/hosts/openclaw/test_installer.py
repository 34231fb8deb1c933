import json5
import pytest

from frictionloop.errors import FrictionError
from frictionloop.hosts.installer import Site
from frictionloop.hosts.openclaw import installer, instructions

STYLES = {
    "json": '{\n  "plugins": {\n    "allow": ["telegram"]\n  }\n}\n',
    "no plugins": '{"gateway": {"port": 1}}',
    "json5": """// {mine}, isn't it
{
  gateway: { url: 'http://a/}"' /* ] */ },
  plugins: {
    allow: ['telegram',], // only this
    entries: { "other": { enabled: true }, },
  },
}""",
    "json5, as Windows saves it": "\ufeff{\r\n  gateway: {port: 1}, // note\r\n}\r\n",
}


@pytest.fixture
def site(home):
    return Site("user", home, home / "data folder" / "frictionloop-hook")


@pytest.fixture
def config(home):
    (home / ".openclaw").mkdir()
    return home / ".openclaw" / "openclaw.json"


def _plugins(config):
    return json5.loads(config.read_text(encoding="utf-8-sig"))["plugins"]


@pytest.mark.parametrize("style", STYLES)
def test_ours_is_added_once_and_taken_out_to_the_byte(style, site, config):
    config.write_bytes(STYLES[style].encode())
    assert installer.install(site)
    assert not installer.install(site)
    plugins = _plugins(config)
    assert plugins["entries"]["frictionloop"] == {"enabled": True, "hooks": {"allowConversationAccess": True}}
    assert sorted(plugins.get("allow", [])) == (["frictionloop", "telegram"] if "allow" in STYLES[style] else [])
    assert installer.installed(site) == [f"'{site.launcher.as_posix()}' openclaw"]
    assert installer.findings(site) == []
    assert installer.uninstall(site)
    assert config.read_bytes() == STYLES[style].encode()
    assert not any((config.parent / "extensions").iterdir())
    assert not installer.uninstall(site)


def test_an_old_release_is_not_given_the_key_that_it_rejects(site, config):
    config.write_text('{"meta": {"lastTouchedVersion": "2026.4.2"}}', encoding="utf-8")
    installer.install(site)
    assert _plugins(config)["entries"]["frictionloop"] == {"enabled": True}
    config.write_text(config.read_text(encoding="utf-8").replace("2026.4.2", "2026.9.6"), encoding="utf-8")
    (finding,) = installer.findings(site)
    assert (finding.state, "allowConversationAccess" in finding.remedy) == ("problem", True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{\n  plugins: {\n  oops\n}", "line 4"),
        ("{security: {installPolicy: {enabled: true}}}", "install policy"),
        ('{plugins: {$include: "./plugins.json5"}}', "include"),
    ],
)
def test_a_file_that_is_not_ours_to_edit_is_left_alone(text, cause, site, config):
    config.write_text(text, encoding="utf-8")
    with pytest.raises(FrictionError, match=cause):
        installer.install(site)
    assert list(config.parent.iterdir()) == [config]
    assert config.read_text(encoding="utf-8") == text


def test_instruction_files_count_only_in_the_workspace(home, config):
    config.write_text("{agents: {defaults: {workspace: '~/claw', bootstrapMaxChars: 900}}}", encoding="utf-8")
    for folder in (home / "claw", home / "shop"):
        folder.mkdir()
        for name in ("AGENTS.md", "CLAUDE.md"):
            (folder / name).write_text("- A rule\n", encoding="utf-8")
    assert [file.path.name for file in instructions.loaded(home / "claw")] == ["AGENTS.md"]
    assert [file.path.name for file in instructions.unread(home / "claw")] == ["CLAUDE.md"]
    assert instructions.budgets(home / "claw")[0].limit == 900
    assert instructions.loaded(home / "shop") == instructions.budgets(home / "shop") == []
