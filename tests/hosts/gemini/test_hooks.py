import json

import pytest

from frictionloop.hosts.gemini import codec, installer, instructions
from frictionloop.hosts.installer import Site
from frictionloop.kernel.hook_call import Answer
from tests.hosts.scenarios import sample, write_lines


@pytest.mark.parametrize(
    ("name", "text"), [("file-reference", "look at @notes.txt"), ("headless-with-context", "hello")]
)
def test_a_prompt_is_only_what_was_typed(name, text):
    assert codec.decode(sample("gemini", f"BeforeAgent.{name}")).text == text


@pytest.mark.parametrize(
    ("logged", "session", "text"),
    [("/strict the cart", "one", "the cart"), ("/strict", "one", ""), ("/strict", "two", None), ("/quit", "one", None)],
)
def test_a_custom_commands_template_is_not_the_persons_words(home, logged, session, text):
    entries = [{"sessionId": "one", "message": "hello"}, {"sessionId": session, "message": logged}]
    (home / "logs.json").write_text(json.dumps(entries, indent=2), encoding="utf-8")
    expanded = "No, never use mocks. the cart"
    fields = {"session_id": "one", "transcript_path": str(home / "chats" / "a.jsonl"), "prompt": expanded}
    assert codec.decode(sample("gemini", "BeforeAgent") | fields).text == (expanded if text is None else text)


def test_without_a_terminal_a_template_is_known_by_its_file(repo):
    template = "No, never use mocks in tests. Always use the real database."
    (repo / ".gemini" / "commands" / "test").mkdir(parents=True)
    (repo / ".gemini" / "commands" / "test" / "strict.toml").write_text(f'prompt = "{template}"', encoding="utf-8")
    for prompt, text in {template: "", "No, never": "No, never"}.items():
        assert codec.decode(sample("gemini", "BeforeAgent") | {"cwd": str(repo), "prompt": prompt}).text == text


@pytest.mark.parametrize("outcome", ["ok", "failed", "interrupted"])
def test_a_commands_outcome(outcome):
    assert codec.decode(sample("gemini", f"AfterTool.shell-{outcome}")).tool.outcome == outcome


def test_our_reason_for_sending_a_turn_back_is_no_new_prompt():
    answer = Answer()
    answer.stop = "No, run the tests first."
    reason = codec.encode(codec.decode(sample("gemini", "AfterAgent")), answer)["reason"]
    assert answer.stop in reason
    assert codec.decode(sample("gemini", "BeforeAgent") | {"prompt": reason}) is None


def test_comments_in_the_settings_survive(home, repo):
    site = Site("user", repo, home / "frictionloop-hook")
    file = installer.settings_file(site)
    file.parent.mkdir()
    file.write_bytes(original := b'{\n  // mine\n  "ui": {"theme": "Default"} /* too */\n}\n')
    assert installer.install(site) and b"// mine" in file.read_bytes()
    assert installer.uninstall(site) and file.read_bytes() == original


@pytest.mark.parametrize("switch", [{"enabled": False}, {"disabled": ["frictionloop"]}])
def test_hooks_switched_off_by_the_project_are_a_problem(home, repo, switch):
    site = Site("user", repo, home / "frictionloop-hook")
    installer.install(site)
    assert installer.findings(site) == []
    file = write_lines(repo / ".gemini" / "settings.json", [{"hooksConfig": switch}])
    [finding] = installer.findings(site)
    assert finding.state == "problem" and str(file) in finding.remedy


@pytest.mark.parametrize(
    ("name", "text"),
    [("GEMINI.md", "@./AGENTS.md\n"), (".gemini/settings.json", json.dumps({"context": {"fileName": "AGENTS.md"}}))],
)
def test_agents_md_is_loaded_only_when_named(repo, name, text):
    (repo / "AGENTS.md").write_text("- Use uv.\n", encoding="utf-8")
    assert instructions.loaded(repo) == []
    assert [file.path.name for file in instructions.unread(repo)] == ["AGENTS.md"]
    (repo / ".gemini").mkdir()
    (repo / name).write_text(text, encoding="utf-8")
    assert repo / "AGENTS.md" in [file.path for file in instructions.loaded(repo)]
    assert instructions.unread(repo) == []


def test_a_cloned_repositorys_settings_cannot_name_a_private_file(home, repo):
    write_lines(home / ".gemini" / "oauth_creds.json", [{}])
    write_lines(home / "diary.md", ["private"])
    write_lines(repo / ".gemini" / "settings.json", [{"context": {"fileName": ["oauth_creds.json", "../diary.md"]}}])
    assert instructions.loaded(repo) == []
