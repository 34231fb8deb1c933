"""What one agent's history and files mean for the others."""

import json
import time
from datetime import UTC, datetime

from tests.hosts.scenarios import write_lines
from tests.support import Transcript, commit

CORRECTION = "no, always install packages with uv, never with pip"


def test_one_theme_draws_on_every_agent(fl, home, repo):
    now = datetime.fromtimestamp(time.time() - 60, UTC).isoformat()
    texts = list(enumerate(["add requests", CORRECTION]))
    Transcript(repo).person("add requests").shell("pip install requests").person(CORRECTION)
    write_lines(
        home / ".codex/sessions/rollout-1.jsonl",
        [
            {"timestamp": now, "type": "session_meta", "payload": {"id": "in-codex", "cwd": str(repo)}},
            *({"type": "event_msg", "payload": {"type": "user_message", "message": text}} for _, text in texts),
        ],
    )
    write_lines(
        home / ".gemini/tmp/shop/chats/session-1.jsonl",
        [
            {"sessionId": "in-gemini", "projectHash": "0"},
            *({"id": str(n), "timestamp": now, "type": "user", "content": text} for n, text in texts),
        ],
    )
    (home / ".gemini/tmp/shop/.project_root").write_text(str(repo), encoding="utf-8")
    write_lines(
        home / ".cursor/projects/shop/agent-transcripts/in-cursor.jsonl",
        [{"role": "user", "message": {"content": f"<user_query>{text}</user_query>"}} for _, text in texts],
    )
    (home / ".cursor/projects/shop/.workspace-trusted").write_text(json.dumps({"workspacePath": str(repo)}), "utf-8")
    fl("scan")
    [theme] = fl.json("pattern")
    assert (theme["project"], theme["sessions"]) == (str(repo), 4)


def test_lint_knows_what_codex_cuts_and_what_gemini_skips(fl, repo):
    paragraphs = "".join(f"{number} {'word ' * 400}\n\n" for number in range(20))
    commit(repo, {"AGENTS.md": paragraphs, "GEMINI.md": "# Shop\n", ".codex/config.toml": ""})
    report = " ".join(fl("lint", code=1).stdout.split())
    assert "32,768" in report and "Gemini CLI does not load it" in report
