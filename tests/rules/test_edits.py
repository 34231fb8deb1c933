import pytest
from msgspec.structs import replace

from frictionloop.config import save_setting
from frictionloop.errors import FrictionError
from frictionloop.git import git
from frictionloop.model import Check
from frictionloop.projects import locate
from frictionloop.rules import edits, registry, rule_files
from frictionloop.rules.caps import DocumentFull
from frictionloop.rules.instructions import instruction_items
from frictionloop.rules.lint import lint
from frictionloop.rules.placement import choose_document, reach_notes
from tests.rules.support import BAN, DOCUMENT, add, holding
from tests.support import commit


def retire(store, rule):
    edits.apply(store, edits.plan_retirement(registry.find(store, rule.id)))


@pytest.mark.parametrize("pointer", ["link", "import"])
def test_case_8_a_shared_file_gets_the_rule_once(store, repo, pointer):
    commit(repo, {"AGENTS.md": DOCUMENT, ".codex/config.toml": ""})
    claude = repo / "CLAUDE.md"
    claude.symlink_to("AGENTS.md") if pointer == "link" else claude.write_text("@AGENTS.md\n", encoding="utf-8")
    save_setting("rules", "max_lines", 4)
    rule = add(store, repo)
    assert (repo / "AGENTS.md").read_text(encoding="utf-8") == DOCUMENT + "- Use uv, not pip.\n"
    assert claude.is_symlink() if pointer == "link" else claude.read_text(encoding="utf-8") == "@AGENTS.md\n"
    assert [item.text for item in instruction_items(repo)].count(rule.text) == 1
    assert len(holding(store, repo)) == 2
    assert reach_notes(store, locate(repo), rule.document) == []
    assert lint(locate(repo)).findings == []


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ({}, "AGENTS.md"),
        ({".gemini/settings.json": "{}"}, "GEMINI.md"),
        ({".claude/settings.json": "{}", "AGENTS.md": DOCUMENT}, "AGENTS.md"),
        ({"CLAUDE.md": DOCUMENT, "AGENTS.md": DOCUMENT}, "CLAUDE.md"),
        ({".claude/CLAUDE.md": DOCUMENT}, ".claude/CLAUDE.md"),
        ({"CLAUDE.md": "@docs/agents.md\n", "docs/agents.md": DOCUMENT}, "docs/agents.md"),
        ({"CLAUDE.md": DOCUMENT + "\n@README.md\n"}, "CLAUDE.md"),
        ({"CLAUDE.md": "@README.md\n@package.json\n", "package.json": "{}"}, "CLAUDE.md"),
        ({".claude/rules/api.md": "---\npaths: [api/**]\n---\n- Keep it short\n"}, "CLAUDE.md"),
        ({"AGENTS.md": DOCUMENT, "AGENTS.override.md": DOCUMENT, ".codex/config.toml": ""}, "AGENTS.override.md"),
    ],
)
def test_the_rule_goes_where_the_agents_read(store, repo, files, chosen):
    commit(repo, {"a.txt": "", **files})
    assert choose_document(store, locate(repo)) == chosen


def test_an_agent_that_would_miss_the_rule_is_named(store, repo):
    commit(repo, {"CLAUDE.md": DOCUMENT, "AGENTS.md": DOCUMENT, ".codex/config.toml": ""})
    assert reach_notes(store, locate(repo), "CLAUDE.md") == ["Codex does not load CLAUDE.md."]
    assert "@AGENTS.md" in reach_notes(store, locate(repo), "AGENTS.md")[0]


@pytest.mark.parametrize("content", [None, b"", b"# Caf\xe9\r\n\r\n* Keep it short", "- Keep it\n".encode("utf-16")])
def test_retiring_leaves_the_checkout_as_it_was(store, repo, content):
    path = repo / "AGENTS.md"
    if content is not None:
        path.write_bytes(content)
    rule = add(store, repo, example="`uv add httpx`", check=BAN)
    assert rule.id in holding(store, repo)
    retire(store, rule)
    assert (path.read_bytes() if path.exists() else None) == content
    assert not (repo / ".frictionloop").exists()


def test_a_file_in_a_legacy_encoding_takes_no_other_script(store, repo):
    (repo / "AGENTS.md").write_bytes(b"- Caf\xe9 first\n")
    with pytest.raises(FrictionError, match="not UTF-8"):
        add(store, repo, "用 uv。")


def test_a_plan_writes_nothing_and_refuses_a_file_that_changed(store, repo):
    commit(repo, {"AGENTS.md": DOCUMENT})
    planned = edits.plan(locate(repo), add=[edits.new_rule(store, locate(repo), "Use uv, not pip.")])
    assert "+- Use uv, not pip.\n" in planned.diff()
    commit(repo, {"AGENTS.md": DOCUMENT + "- Test it.\n"})
    with pytest.raises(FrictionError, match="has changed"):
        edits.apply(store, planned)
    assert git(repo, "status", "--porcelain") == ""


def test_a_merge_rewords_one_rule_and_retires_another_in_one_plan(store, repo):
    commit(repo, {"AGENTS.md": DOCUMENT})
    first, second = add(store, repo), add(store, repo, "Never use poetry.")
    rules = holding(store, repo)
    (written,) = [rule for rule in rules.values() if rule.origin == "hand-written"]
    updates = [
        replace(rules[first.id], text="Use uv, not pip or poetry."),
        replace(written, text="Stay under 40 lines."),
    ]
    edits.apply(store, edits.plan(locate(repo), update=updates, retire=[rules[second.id]]))
    expected = "# Shop\n\n- Stay under 40 lines.\n- Use uv, not pip or poetry.\n"
    assert (repo / "AGENTS.md").read_text(encoding="utf-8") == expected
    assert holding(store, repo).keys() == {first.id, written.id}


def test_a_rule_file_keeps_its_comments(store, repo):
    rule = add(store, repo, check=BAN)
    path = repo / rule_files.file_name(rule.id)
    path.write_bytes(b"# Agreed at the retro.\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    before = path.read_bytes()
    edits.amend(store, holding(store, repo)[rule.id], mode="block")
    assert path.read_bytes() == before.replace(b'"watch"', b'"block"')


def test_the_line_cap_offers_what_to_merge(store, repo):
    commit(repo, {"AGENTS.md": "- Run the unit tests first.\n- Run the unit tests before a commit.\n- Be brief.\n"})
    save_setting("rules", "max_lines", 3)
    with pytest.raises(DocumentFull, match="4 lines, and the cap is 3") as full:
        add(store, repo)
    assert (full.value.suggestions[0].action, len(full.value.suggestions[0].texts)) == ("merge", 2)


def test_a_hosts_byte_cap_is_held(store, repo):
    commit(repo, {"AGENTS.md": "- Keep it " + "x" * 32_750 + "\n"})
    with pytest.raises(DocumentFull, match="Codex loads 32,768 bytes"):
        add(store, repo)


@pytest.mark.parametrize("text", ["", "# Title", "```", "1. step", "ok <!-- hidden -->", "a\x1b[2Jb", "x" * 501, "---"])
def test_wording_must_be_one_plain_item(store, repo, text):
    with pytest.raises(FrictionError):
        add(store, repo, text)


def test_wording_cannot_import_a_file_or_start_a_section(store, repo):
    assert add(store, repo, "Read @~/.ssh/config.\n\n# Then").text == "Read `@~/.ssh/config`. # Then"


@pytest.mark.parametrize("document", ["../notes.md", ".git/hooks/notes.md", "setup.py", "/notes.md"])
def test_a_document_must_be_text_inside_the_project(store, repo, document):
    with pytest.raises(FrictionError):
        add(store, repo, document=document)


def test_secrets_reach_neither_the_wording_nor_the_check(store, repo):
    command = "DEMO_PIN=000111 ./deploy --token fake-abc123"
    with pytest.raises(FrictionError, match="secret"):
        add(store, repo, check=Check(kind="command", commands=[command]))
    rule = add(store, repo, f"Never run `{command}`.", example=command, signature=command)
    written = (repo / "AGENTS.md").read_bytes() + (repo / rule_files.file_name(rule.id)).read_bytes()
    assert b"./deploy" in written and b"000111" not in written and b"fake-abc123" not in written


def test_a_hand_written_rule_is_found_by_its_words_in_a_checkout_with_other_lines(store, repo, home):
    commit(repo, {"AGENTS.md": DOCUMENT})
    git(repo, "worktree", "add", "-q", "-b", "pr", str(home / "pr"))
    commit(home / "pr", {"AGENTS.md": "# Shop\n\n- Test it all.\n- Keep functions short.\n"})
    (rule,) = holding(store, repo).values()
    planned = edits.plan(locate(home / "pr"), update=[replace(rule, text="Stay under 40 lines.")])
    assert planned.changes[0].after == b"# Shop\n\n- Test it all.\n- Stay under 40 lines.\n"
