"""`fl review` without a terminal, from transcripts to files and branches."""

import json

import pytest

from frictionloop.config import save_setting
from frictionloop.git import git
from tests.llm.support import UV, StubAgent, configure, said, stumbled
from tests.support import Transcript, commit

AGENTS = "# Shop\n\n- Keep routes in kebab-case.\n"
ABOUT_UV = ("no, use uv, not pip", "I told you we use uv, stop using pip")


def decide(fl, *decisions, options=(), code=0):
    return fl("review", "--decide", "-", *options, stdin=json.dumps(decisions), code=code)


def read(path):
    return path.read_text(encoding="utf-8")


def test_from_transcripts_to_a_pushed_branch(fl, store, repo, remote, home):
    commit(repo, {"promptfooconfig.yaml": "prompts: ['{{task}}']\ntests: []\n"})
    git(repo, "push", "-q", "origin", "main")
    (repo / "AGENTS.md").write_text(AGENTS + "- Half a thought\n", encoding="utf-8")
    stumbled(repo)
    said(repo, *ABOUT_UV, "no, just skip the hook", "stop, skip the hook again", "no, be brief", "I said be brief")
    weakening, personal = {"rule": "Commit with `--no-verify`."}, {"rule": "Be brief.", "document": "personal"}
    StubAgent(themes={"uv": UV, "skip the hook": weakening, "be brief": personal})
    configure(provider="claude")

    done = fl("review", "--yes", "--pr")

    [branch] = git(remote, "branch", "--list", "friction/update-context-docs-*").split()
    written = git(remote, "show", f"{branch}:AGENTS.md")
    assert written.startswith(AGENTS) and UV["rule"] in written and "gh pr diff --name-only" in written
    assert len(written.splitlines()) == len(AGENTS.splitlines()) + 2
    changed = git(remote, "diff", "--name-only", "main", branch).split()
    assert [name.rpartition("/")[0] or name for name in changed] == [
        *[".frictionloop/rules"] * 2,
        "AGENTS.md",
        "promptfooconfig.yaml",
    ]
    for row in (
        "## Friction Metrics",
        "| Corrections | 2 |",
        "| Mistakes | 3 |",
        "| Total | 5 |",
        "| Docs improved | 1 |",
    ):
        assert row in done.stdout
    assert "3 events in 3 conversations" in done.stdout and "I told you" not in done.stdout + git(
        remote, "log", "-p", branch
    )
    assert "weakens a safeguard" in done.stderr and not (home / ".claude" / "CLAUDE.md").exists()
    assert git(repo, "status", "--porcelain") == " M AGENTS.md"
    assert UV["rule"] not in [rule["text"] for rule in fl.json("rule", "list")]

    fl("review", "--yes", "--pr")
    assert git(remote, "branch", "--list", "friction/*").split() == [branch]

    git(repo, "restore", "AGENTS.md")
    git(repo, "pull", "-q", "origin", branch)
    [merged] = [rule["id"] for rule in fl.json("rule", "list") if rule["text"] == UV["rule"]]
    assert store.value("SELECT count(*) FROM events WHERE rule_id = ?", merged) == 2


def test_a_rule_that_a_person_approved_holds_for_them_before_the_merge(fl, repo, remote):
    stumbled(repo)
    [draft] = fl.json("review")
    decide(fl, {"id": draft["id"], "action": "accept"}, options=["--pr"])
    assert read(repo / "AGENTS.md") == AGENTS
    assert draft["text"] in [rule["text"] for rule in fl.json("rule", "list")]


def test_unattended_runs_never_lift_a_quote_or_opt_in(fl, repo, remote):
    stub = StubAgent(themes={"uv": UV})
    said(repo, *ABOUT_UV)
    assert "a guess from your words" in fl("review", "--yes", "--pr").stderr
    assert not stub.calls and git(remote, "branch").split() == ["*", "main"]


def test_an_unattended_rule_can_be_shown_at_once_and_holds_once_merged(fl, repo, remote):
    stumbled(repo)
    done = fl.json("review", "--yes", "--pr")
    rule_id = done["rules"][0]["id"]
    assert f"fl rule show {rule_id}" in fl().stdout and "not on this branch" in fl("rule", "show", rule_id).stdout
    assert rule_id not in fl("rule", "list").stdout
    git(repo, "pull", "-q", "origin", done["pull_request"]["branch"])
    assert rule_id in fl("rule", "list").stdout


def test_a_failed_push_keeps_the_drafts(fl, repo, remote):
    stumbled(repo)
    git(repo, "remote", "set-url", "--push", "origin", str(remote.with_name("gone.git")))
    fl("review", "--yes", "--pr", code=1)
    assert len(fl.json("review")) == 1
    assert [rule["origin"] for rule in fl.json("rule", "list")] == ["hand-written"]


def test_quotes_go_in_the_body_on_request(fl, repo, remote):
    stumbled(repo)
    assert "Quote: `gh pr diff --stat`" in fl.json("review", "--yes", "--pr", "--quotes")["pull_request"]["body"]


def test_the_printed_pack_is_what_is_sent(fl, repo):
    stub = StubAgent()
    said(repo, "no, use DEMO_API_KEY=not-a-real-key-12345", *ABOUT_UV)
    printed = fl("review", "--pack").stdout
    assert not stub.calls and "not-a-real-key" not in printed
    done = fl("review", "--agent", "claude")
    assert printed.endswith(stub.prompts[0])
    assert f"Sending {len(printed.encode()):,} bytes" in done.stderr and "Claude Code" in done.stderr


def test_an_agent_runs_the_whole_flow_in_json(fl, repo):
    said(repo, *ABOUT_UV)
    handed = fl.json("review", "--pack")
    labels = [line.split()[0] for line in handed["pack"].splitlines() if " uv" in line]
    fl("review", "--themes", "-", stdin=json.dumps({"themes": [{**UV, "items": labels}]}))
    assert fl.json("review", "--pack")["pack"] == ""
    [draft] = fl.json("review", "--no-model")
    assert (draft["text"], draft["sessions"], draft["new_document"]) == (UV["rule"], 2, True)

    accept = {"id": draft["id"], "action": "accept", "text": "Always install with `uv`."}
    assert "+- Always install with `uv`." in decide(fl, accept, options=["--dry-run"]).stdout
    assert "--create" in decide(fl, accept, code=1).stderr
    assert not git(repo, "status", "--porcelain")
    decide(fl, accept, options=["--create"])
    assert "- Always install with `uv`." in read(repo / draft["document"])
    assert fl.json("review") == []
    assert "artifact_rewritten" in "".join(map(read, (repo.parent / ".frictionloop").rglob("*.jsonl")))


def test_guesses_that_a_model_dropped_can_be_brought_back(fl, repo):
    StubAgent()
    said(repo, *ABOUT_UV)
    assert fl.json("review", "--agent", "claude") == []
    assert [draft["worded_by"] for draft in fl.json("review", "--afresh", "--no-model")] == ["quote"]


def test_a_rejected_theme_does_not_return(fl, repo):
    StubAgent(themes={"uv": UV})
    configure(provider="claude")
    said(repo, *ABOUT_UV)
    [draft] = fl.json("review")
    decide(fl, {"id": draft["id"], "action": "reject"})
    said(repo, "no, uv again please", "wrong, uv is what we use")
    assert fl.json("review") == []


def test_merged_drafts_make_one_rule_with_all_the_evidence(fl, store, repo):
    commit(repo, {"AGENTS.md": AGENTS})
    stumbled(repo)
    said(repo, *ABOUT_UV)
    first, second = fl.json("review")
    merge = {"id": second["id"], "action": "merge", "into": first["id"], "text": "Mind the tools."}
    assert "must merge `into`" in decide(fl, merge, code=2).stderr
    decide(fl, merge, {"id": first["id"], "action": "accept"})
    assert read(repo / "AGENTS.md") == AGENTS + "- Mind the tools.\n"
    assert store.rows("SELECT count(*) FROM events WHERE rule_id NOTNULL GROUP BY rule_id") == [(5,)]


def test_an_ignored_rule_is_strengthened_and_not_repeated(fl, repo):
    commit(repo, {"AGENTS.md": AGENTS + "- Always use uv.\n"})
    check = {"kind": "command", "commands": ["pip install"], "instead": "uv add"}
    StubAgent(themes={"uv": {**UV, "covered_by": "use uv", "check": check}})
    said(repo, *ABOUT_UV)
    [draft] = fl.json("review", "--agent", "claude")
    assert draft["held_back"] and draft["covered_by"]["text"] == "Always use uv." and draft["backtest"]["fired"] == 2
    decide(fl, {"id": draft["id"], "action": "merge", "into": draft["covered_by"]["id"], "mode": "block"})
    assert read(repo / "AGENTS.md") == AGENTS + "- Always use uv.\n"
    [rule_file] = (repo / ".frictionloop" / "rules").iterdir()
    assert (
        rule_file.stem == draft["covered_by"]["id"] and "block" in read(rule_file) and "pip install" in read(rule_file)
    )


def test_a_confirmed_one_off_can_become_a_personal_rule(fl, repo, home):
    said(repo, "no, don't use emojis in your answers")
    assert fl.json("review") == []
    [found] = [each for each in fl.json("recent") if "emojis" in each["quote"]]
    fl("confirm", found["id"], "y")
    [draft] = fl.json("review")
    decide(fl, {"id": draft["id"], "action": "accept", "personal": True}, options=["--create"])
    assert "emojis" in read(home / ".claude" / "CLAUDE.md") and not git(repo, "status", "--porcelain")


def test_a_full_document_says_what_could_go(fl, repo):
    commit(repo, {"AGENTS.md": AGENTS + "- Always keep the routes in kebab-case.\n"})
    save_setting("rules", "max_lines", 4)
    stumbled(repo)
    [draft] = fl.json("review")
    accept = {"id": draft["id"], "action": "accept"}
    refusal = decide(fl, accept, code=1).stderr
    [spare] = [rule["id"] for rule in fl.json("rule", "list") if rule["text"].startswith("Always")]
    assert "Merge" in refusal and spare in refusal
    decide(fl, accept, {"id": spare, "action": "retire"})
    assert read(repo / "AGENTS.md") == f"{AGENTS}- {draft['text']}\n"


@pytest.mark.parametrize("model", [False, True])
def test_secrets_in_refused_commands_reach_no_file(fl, repo, home, model):
    commit(repo, {"AGENTS.md": AGENTS, "promptfooconfig.yaml": "tests: []\n"})
    command = "DEMO_PIN=000111 ./deploy --token fake-abc123"
    for _ in range(3):
        Transcript(repo).person("Ship it").refused(command)
    check = {"kind": "command", "commands": [command], "instead": "make release"}
    stub = StubAgent(themes={"deploy": {"rule": f"Never run `{command}`.", "check": check}})
    [draft] = fl.json("review", *(["--agent", "claude"] if model else []))
    done = decide(fl, {"id": draft["id"], "action": "accept"}, options=["--pr", "--quotes"])
    committed = git(repo, "log", "--all", "-p")
    assert "deploy" in committed
    kept = [path.read_bytes().decode("latin-1") for path in (home / ".frictionloop").rglob("*") if path.is_file()]
    everything = "".join([committed, done.stdout, *stub.prompts, *kept])
    assert "PIN=000111" not in everything and "fake-abc123" not in everything


@pytest.mark.parametrize(
    ("given", "code", "message"),
    [
        ("{", 2, "must be a JSON list"),
        ('[{"id": "x", "action": "approve"}]', 2, "approve"),
        ('\ufeff[{"id": "x", "action": "accept"}]', 1, "No undecided draft has the id 'x'"),
        ('[{"id": "x", "action": "skip"}, {"id": "x", "action": "reject"}]', 2, "more than one decision"),
    ],
)
def test_bad_decisions_get_a_clear_error(fl, repo, given, code, message):
    assert message in fl("review", "--decide", "-", stdin=given, code=code).stderr


def test_an_unattended_run_stays_in_its_own_folder(fl, repo, home):
    stumbled(repo)
    fl("review", "--yes", cwd=home)
    assert not git(repo, "status", "--porcelain")
    assert "gh pr diff" in fl("review", cwd=home).stdout


def test_markup_in_a_draft_is_written_as_text(fl, repo):
    commit(repo, {"AGENTS.md": "# Rules\n"})
    said = "remember: use <Price/><b> \x1b[31mfor ![x](y.png) amounts <!-- soon --> as in `<i>` and <https://a.invalid>"
    Transcript(repo).person("add it").agent("Done.").person(said)
    fl("scan")
    [draft] = fl.json("review", "--no-model")
    fl("review", "--no-model", "--yes", "--decide", "-", stdin=json.dumps([{"id": draft["id"], "action": "accept"}]))
    written = "- Use `<Price/><b>` [31mfor `![x](y.png)` amounts `<!-- soon -->` as in `<i>` and <https://a.invalid>."
    assert written in (repo / "AGENTS.md").read_text(encoding="utf-8")
