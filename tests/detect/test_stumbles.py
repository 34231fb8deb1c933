import pytest

from frictionloop.detect.outline import compact


@pytest.mark.parametrize(
    ("command", "error", "retry", "expected"),
    [
        (
            "gh pr view 7 && gh pr diff 7 --stat",
            "title: x\n" * 200 + "unknown flag: --stat\n\nUsage:  gh pr diff",
            "gh pr diff 7 --name-only",
            ("unknown flag", "gh pr diff --stat", "gh pr diff --name-only"),
        ),
        ("cat -vA notes", "cat: illegal option -- A", "cat -e notes", ("unknown flag", "cat -A", "cat -e")),
        (
            "ruff check --fixx",
            "error: unexpected argument '--fixx' found",
            "ls",
            ("unknown flag", "ruff check --fixx", ""),
        ),
        ("python a.py", "zsh:1: command not found: python", "python3 a.py", ("missing program", "python", "python3")),
        ("pytest -q", "sh: 1: pytest: not found", "uv run pytest -q", ("missing program", "pytest", "uv run pytest")),
        (
            "npm run tests",
            'npm error Missing script: "tests"',
            "npm run test",
            ("unknown command", "npm run tests", "npm run test"),
        ),
        ("python3 -c 'import yaml'", "No module named 'yaml'", "ls", ("missing module", "python3 yaml", "")),
        (
            "pip install x",
            "error: externally-managed-environment",
            "uv add x",
            ("system Python", "pip install", "uv add"),
        ),
        ("sqlite3 db 'select a from b'", "no such column: a", "ls", ("unknown column", "sqlite3", "")),
    ],
)
def test_a_misuse_is_kept_with_what_worked_next(talk, found, command, error, retry, expected):
    talk.shell(command, error).shell("git status").shell(retry)
    assert [(event.cause, event.signature, event.fix) for event in found()] == [expected]


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("mise run lint", "[lint] ERROR task failed\nmain.go:3: undefined: x"),
        ("go test ./...", "--- FAIL: TestFlags\n  unknown flag: --verbose"),
        ("make test", "/bin/sh: 1: jq: not found"),
        ("python app.py", "ModuleNotFoundError: No module named 'cart'"),
        ("python -m pytest", "ModuleNotFoundError: No module named 'cart'"),
        ("gh api repos/x", "gh: Not Found (HTTP 404)"),
        ("which psql", "psql not found"),
        ("ls docs", "ls: docs: No such file or directory"),
    ],
)
def test_ordinary_failures_are_not_stumbles(talk, found, command, error):
    talk.shell(command, error)
    assert found() == []


def test_a_pipe_does_not_hide_a_misuse(talk, found):
    talk.tool("Bash", {"command": "gh pr diff 7 --stat 2>&1 | head"}, "unknown flag: --stat")
    assert [event.signature for event in found()] == ["gh pr diff --stat"]


def test_a_path_that_fails_after_an_earlier_cd(talk, found):
    talk.cwd += "/web"
    talk.shell("cd web && npm test", "(eval):cd:1: no such file or directory: web")
    assert [(event.cause, event.project) for event in found()] == [("wrong folder", "/srv/shop")]


def test_the_outline_drops_a_files_text_but_keeps_a_script():
    assert compact("cat > a <<'EOF'\nprivate\nEOF\ngit push") == "cat > a <<'EOF'\nEOF\ngit push"
    assert "git push" in compact("bash <<EOF\ngit push\nEOF")
