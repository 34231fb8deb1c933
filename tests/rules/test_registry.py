import shutil

import pytest

from frictionloop.errors import FrictionError
from frictionloop.git import git
from frictionloop.projects import Place, locate
from frictionloop.rules import edits, registry, rule_files, writing
from frictionloop.store import Store
from tests.rules.support import BAN, DOCUMENT, add, commit_all, holding, rewrite
from tests.support import commit, init_repository

GOOD = 'document = "AGENTS.md"\ntext = "Keep functions short."\n'


@pytest.fixture(autouse=True)
def agents(repo):
    commit(repo, {"AGENTS.md": DOCUMENT})
    return repo / "AGENTS.md"


def test_a_teammate_gets_the_rule_from_a_clone(store, repo, home):
    rule = add(store, repo, check=BAN, mode="block")
    commit_all(repo)
    git(home, "clone", "-q", str(repo), "clone")
    (home / "theirs").mkdir()
    with Store(home / "theirs") as theirs:
        pulled = holding(theirs, home / "clone")[rule.id]
    assert (pulled.text, pulled.check, pulled.mode, pulled.origin) == (rule.text, BAN, "block", "pulled")
    assert pulled.adopted == int(rule.adopted)


def test_a_reworded_line_keeps_its_id_and_only_warns_until_confirmed(store, repo, agents):
    rule = add(store, repo, check=BAN, mode="block")
    rewrite(agents, "Use uv, not pip.", "Install packages with `uv`; pip is banned.")
    reworded = holding(store, repo)[rule.id]
    assert (reworded.mode, reworded.reworded_from) == ("warn", "Use uv, not pip.")
    assert len(holding(store, repo)) == 2
    edits.amend(store, reworded, mode="block")
    confirmed = holding(store, repo)[rule.id]
    assert (confirmed.mode, confirmed.reworded_from, confirmed.text) == ("block", "", reworded.text)


def test_wrapping_or_moving_a_line_is_no_rewording(store, repo, agents):
    rule = add(store, repo, check=BAN, mode="block")
    agents.unlink()
    (repo / "CLAUDE.md").write_text("* **Use `uv`,\n  not pip**\n", encoding="utf-8")
    moved = holding(store, repo)[rule.id]
    assert (moved.mode, moved.document) == ("block", "CLAUDE.md")


def test_a_deleted_rule_does_not_pass_for_its_neighbour(store, repo, agents):
    commit(repo, {"AGENTS.md": DOCUMENT + "- Use uv, not pip, in the docs too.\n"})
    rule = add(store, repo)
    rewrite(agents, "- Use uv, not pip.\n", "")
    assert rule.id not in holding(store, repo)


def test_a_line_deleted_on_the_default_branch_retires_its_rule_and_a_revert_restores_it(store, repo, agents):
    rule = add(store, repo)
    commit_all(repo)
    git(repo, "switch", "-qc", "topic")
    commit(repo, {"AGENTS.md": DOCUMENT})
    assert rule.id not in holding(store, repo)
    assert registry.find(store, rule.id).retired is None
    git(repo, "switch", "-q", "main")
    git(repo, "merge", "-q", "topic")
    assert registry.find(store, rule.id).retired_because == "its line was deleted"
    git(repo, "revert", "--no-edit", "HEAD")
    assert registry.find(store, rule.id).retired is None
    assert rule.id in holding(store, repo)


def test_an_own_rule_holds_on_every_branch_until_it_merges(store, repo):
    git(repo, "branch", "old")
    git(repo, "switch", "-qc", "topic")
    rule = add(store, repo, check=BAN, mode="block")
    commit_all(repo)
    git(repo, "switch", "-q", "main")
    assert (holding(store, repo)[rule.id].line, holding(store, repo)[rule.id].check) == (0, BAN)
    git(repo, "merge", "-q", "topic")
    assert holding(store, repo)[rule.id].line == 4
    git(repo, "switch", "-q", "old")
    assert rule.id not in holding(store, repo)


def test_a_rule_in_a_pull_request_holds_and_can_be_amended_and_retired(store, repo, home):
    git(repo, "worktree", "add", "-q", "-b", "pr", str(home / "pr"))
    rule = edits.new_rule(store, locate(repo), "Use uv, not pip.", check=BAN, mode="block")
    planned = edits.plan(Place(str(repo), str(home / "pr")), add=[rule])
    writing.write(planned)
    edits.record(store, planned, elsewhere=True)
    assert git(repo, "status", "--porcelain") == ""
    edits.amend(store, holding(store, repo)[rule.id], mode="warn")
    assert holding(store, repo)[rule.id].mode == "warn"
    edits.apply(store, edits.plan_retirement(registry.find(store, rule.id)))
    assert rule.id not in holding(store, repo)


def test_a_rule_that_was_thrown_away_does_not_block_unseen(store, repo):
    rule = add(store, repo, check=BAN, mode="block")
    git(repo, "stash", "-qu")
    assert rule.id in holding(store, repo)
    git(repo, "stash", "drop")
    assert rule.id not in holding(store, repo)


def test_a_personal_rule_holds_in_every_project_and_leaves_no_trace_in_one(store, repo, home):
    (home / ".claude").mkdir()
    rule = add(store, repo, personal=True, check=BAN, mode="block")
    assert git(repo, "status", "--porcelain") == ""
    assert holding(store, init_repository(home / "other"))[rule.id].mode == "block"
    (home / ".claude" / "CLAUDE.md").write_text("", encoding="utf-8")
    assert rule.id not in holding(store, repo)


def test_hand_written_rules_are_dated_by_git_and_keep_their_ids(store, repo, agents):
    (repo / "CLAUDE.md").write_text("- Run the linter before\n  you commit.\n- `src/`: the code\n", encoding="utf-8")
    commit_all(repo, date=1_700_000_000)
    (repo / "CLAUDE.md").write_text("@AGENTS.md\n", encoding="utf-8")
    agents.write_text("* Run the linter before\n  you commit.\n* `src/`: the code\n", encoding="utf-8")
    commit_all(repo, date=1_710_000_000)
    (rule,) = holding(store, repo).values()
    assert (rule.text, rule.adopted) == ("Run the linter before you commit.", 1_700_000_000)
    rewrite(agents, "Run the linter", "Always run the strict linter")
    assert holding(store, repo)[rule.id].adopted == 1_700_000_000
    assert len(holding(store, repo)) == 1


def test_a_hand_written_rule_gets_a_file_with_its_check(store, repo, agents):
    (rule,) = holding(store, repo).values()
    edits.amend(store, rule, check=BAN, mode="block")
    assert agents.read_text(encoding="utf-8") == DOCUMENT
    assert [(each.id, each.mode) for each in holding(None, repo).values()] == [(rule.id, "block")]
    assert [each.adopted for each in holding(store, repo).values()] == [rule.adopted]


def test_reading_twice_writes_nothing_the_second_time(store, repo, agents):
    add(store, repo, check=BAN, mode="block")
    rewrite(agents, "Keep functions short.", "Log in with DEMO_API_KEY=not-a-real-key-12345 first.")
    first = holding(store, repo)
    changes = store.value("SELECT total_changes()")
    assert holding(store, repo) == first
    assert store.value("SELECT total_changes()") == changes


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text = ", "line 1|end of document"),
        (GOOD + 'run = "make"\n', "unknown field `run`"),
        (GOOD + 'mode = "allow"\n', "allow"),
        (GOOD + 'adopted = "soon"\n', "soon"),
        (GOOD + '[check]\nkind = "command"\n', "needs commands"),
        (GOOD.replace("AGENTS.md", "../outside.md"), "not a file inside"),
        (GOOD.replace("AGENTS.md", "link.md"), "not a file inside"),
        (GOOD.replace("AGENTS.md", ".git/config"), "not a Markdown"),
        (GOOD + "#" * 70_000, "over 64 KB"),
        ("a = " + "[" * 5000, "recursion|nest"),
    ],
    ids=range(10),
)
def test_a_bad_rule_file_is_named_and_costs_only_itself(store, repo, home, content, cause):
    (home / "outside.md").write_text(DOCUMENT, encoding="utf-8")
    (repo / "link.md").symlink_to(home / "outside.md")
    rule = add(store, repo)
    (repo / rule_files.file_name("bad")).write_text(content, encoding="utf-8")
    found = registry.in_force(store, locate(repo))
    (problem,) = found.problems
    assert problem.file == ".frictionloop/rules/bad.toml"
    assert any(word in problem.message for word in cause.split("|"))
    assert [each.id for each in found.rules if each.origin != "hand-written"] == [rule.id]


def test_links_out_of_the_checkout_are_neither_read_nor_written(store, repo, home):
    (home / "outside" / "rules").mkdir(parents=True)
    (home / "outside" / "rules" / "a.toml").write_text(GOOD, encoding="utf-8")
    (home / "secret.md").write_text("- Never tell anyone this.\n", encoding="utf-8")
    (repo / ".frictionloop").symlink_to(home / "outside")
    (repo / "CLAUDE.md").write_text("@../secret.md\n@~/secret.md\n@AGENTS.md\n", encoding="utf-8")
    (repo / "CLAUDE.local.md").symlink_to(home / "secret.md")
    found = registry.in_force(store, locate(repo))
    assert [(rule.text, rule.origin) for rule in found.rules] == [("Keep functions short.", "hand-written")]
    assert "link" in found.problems[0].message
    with pytest.raises(FrictionError, match="link"):
        add(store, repo)


def test_a_document_over_the_limit_is_named_and_retires_nothing(store, repo, agents):
    rule = add(store, repo, check=BAN, mode="block")
    agents.write_text("x" * 2_000_001, encoding="utf-8")
    found = registry.in_force(store, locate(repo))
    assert "2 MB" in found.problems[0].message
    assert rule.id in {each.id for each in found.rules}


def test_the_limit_on_rules_is_held(store, repo, agents):
    (repo / rule_files.FOLDER).mkdir(parents=True)
    texts = [f"Never call helper{number}." for number in range(2001)]
    agents.write_text("".join(f"- {text}\n" for text in texts), encoding="utf-8")
    for number, text in enumerate(texts):
        content = GOOD.replace("Keep functions short.", text)
        (repo / rule_files.file_name(f"r{number}")).write_text(content, encoding="utf-8")
    found = registry.in_force(store, locate(repo))
    assert len(found.rules) == 2000
    assert "limit is 2,000" in found.problems[0].message
    with pytest.raises(FrictionError, match="2,000 rules"):
        add(store, repo)


def test_every_kind_of_change_shows_in_the_sources(store, repo, home, agents):
    def stamp(sources):
        return [(path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None for path in sources]

    (home / ".claude").mkdir()
    for change in (
        lambda: add(store, repo),
        lambda: add(store, repo, "Answer briefly.", personal=True),
        lambda: rewrite(agents, "short", "very short"),
        lambda: git(repo, "switch", "-qc", "a-topic"),
    ):
        sources = registry.in_force(store, locate(repo)).sources
        before = stamp(sources)
        change()
        assert stamp(sources) != before


def test_a_commit_shows_in_the_sources_only_while_a_rule_is_unmerged(store, repo):
    def follows_commits():
        registry.in_force(store, locate(repo))  # which notices a merge
        return repo / ".git/logs/HEAD" in registry.in_force(store, locate(repo)).sources

    assert not follows_commits()
    add(store, repo)
    assert follows_commits()
    commit_all(repo)
    assert not follows_commits()


def test_a_project_that_is_gone_keeps_its_rules(store, repo, home, monkeypatch):
    rule = add(store, repo)
    monkeypatch.chdir(home)
    shutil.rmtree(repo)
    assert registry.find(store, rule.id[:6]).text == rule.text
    with pytest.raises(FrictionError, match="No rule"):
        registry.find(store, "zz")
