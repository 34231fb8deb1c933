"""What we say that the agents load, against what the real clients send to their model."""

import pytest

from frictionloop.rules.instructions import documents
from tests.clients.harness import claude_code, codex, gemini
from tests.support import commit

CLIENTS = {"claude-code": claude_code, "codex": codex, "gemini": gemini}


@pytest.mark.parametrize(
    ("host", "files"),
    [
        ("claude-code", {"AGENTS.md": "", ".claude/rules/a/b.md": "", ".claude/rules/c.md": "---\npaths: [c/**]\n---"}),
        ("claude-code", {"AGENTS.md": "", ".claude/CLAUDE.md": "See @../a.md `@../b.md`", "a.md": "", "b.md": ""}),
        ("claude-code", {"AGENTS.md": "", "CLAUDE.md": "@AGENTS.md"}),
        ("codex", {"AGENTS.md": "", "AGENTS.override.md": "", ".codex/.keep": ""}),
        ("gemini", {"AGENTS.md": "", "GEMINI.md": "@./a.md", "a.md": ""}),
    ],
)
def test_the_client_loads_the_files_that_we_name_and_the_new_rule_once(fl, repo, host, files):
    marks = {name: f"Marker{number}x" for number, name in enumerate(files)}
    commit(repo, {name: f"{start}\n\n{marks[name]}\n" for name, start in files.items()})
    fl("rule", "add", "Name tests after behaviour.")
    with CLIENTS[host](repo) as client:
        client.ask("hello")
        sent = str(client.requests()[-1])
    expected = {source.name for source in documents(repo) if host in source.hosts and source.always}
    assert {name for name, mark in marks.items() if mark in sent} == expected
    assert sent.count("Name tests after behaviour.") == 1
