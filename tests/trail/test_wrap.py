import json
import os
import re
import subprocess
import sys
import time

import pytest

from frictionloop.config import save_setting
from frictionloop.errors import FrictionError
from frictionloop.git import git
from frictionloop.projects import locate
from frictionloop.scan import scan
from frictionloop.trail import decisions, follow_ups, friction, journal, saved
from frictionloop.trail.logs import Logs, vibe_wrap_folder
from frictionloop.trail.plant import plant
from frictionloop.trail.reminder import wrap_reminder
from frictionloop.trail.wrap import other_folders, trail_of, uncommitted, wrap_of
from frictionloop.trail.wrap_page import page, status_lines
from tests.support import Transcript, commit, init_repository
from tests.trail.support import ago, entry, lines, write_lines

SECTIONS = [
    "What shipped",
    "Decisions logged",
    "Friction signals captured",
    "Still uncommitted",
    "Still unpushed",
    "Session bounds",
]
SECRET = "DEMO_API_KEY=not-a-real-key-12345\n"


@pytest.fixture
def place(repo):
    return locate(repo)


@pytest.fixture
def remote(repo, tmp_path):
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    git(repo, "remote", "add", "origin", str(tmp_path / "remote.git"))
    git(repo, "push", "-q", "-u", "origin", "main")
    return tmp_path / "remote.git"


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def wrapped(store, place, session=""):
    return page(wrap_of(store, place, trail_of(store, place, session), other_folders(place, [], [])))


def last_commit(folder):
    return git(folder, "show", "--name-only", "--no-renames", "--format=").splitlines()


def crumb(source, hours, session=None):
    return {"ts": ago(hours), "sessionUUID": session, "source": source, "command": "go", "phase": "fire"}


def test_a_session_from_end_to_end(fl, repo, remote, store):
    commit(repo, {"docs/cart.md": "a\nb\n"}, "Add the *cart*")
    put(repo, {"conf/.env": "A=1\n", "todo.txt": "x\n"})
    talk = Transcript(repo).person("add a cart").tool("Skill", {"skill": "planner:scope"})
    talk.person("remember: prices are whole cents")
    plant("doc-scan", "scan", "end", session_id=talk.session, outcome="failed", payload={"gaps": 3})
    friction.log(store, entry(), "doc-scan")
    fl("wrap", "decide", "Store cents", "--body", "Floats lost a cent.")

    shown, _, gates = fl("wrap", "--session-id", talk.session).stdout.partition("\n```VIBE-WRAP-GATE-STATE")
    assert re.findall("^## (.*)", shown, re.MULTILINE) == SECTIONS
    for expected in (
        r"Add the \*cart\*",
        "planner (1): scope",
        "doc-scan (1): scan (**failed**, gaps=3)",
        "**Store cents**: Floats lost a cent.",
        "prices are whole cents",
        "default_overridden (high) in doc-scan report: chose CSV over JSON",
        "WARNING `conf/.env`",
        "1 commit ahead of `origin/main`",
    ):
        assert shown.count(expected) == 1, expected
    state = json.loads(gates.strip("`\n"))
    assert state["commit"]["likely_secrets"] == ["conf/.env"]
    (saved_page,) = repo.glob("docs/session-wraps/*.md")
    assert saved_page.read_text(encoding="utf-8") == shown
    assert last_commit(repo) == ["docs/cart.md"]
    assert git(remote, "rev-list", "--count", "main") == "1"

    put(repo, {"later.txt": "not listed\n"})
    fl("wrap", "commit", "-m", "Wrap up")
    assert last_commit(repo) == ["docs/decisions.md", "todo.txt"]
    fl("wrap", "push")
    assert git(remote, "rev-parse", "main") == git(repo, "rev-parse", "HEAD")
    assert re.search(
        "## Gate outcomes\n\n- Committed 2 .*conf/.env.*\n- Pushed", saved_page.read_text(encoding="utf-8")
    )


def test_outside_a_repository_and_with_no_id_every_section_is_there(fl, home):
    shown = fl("wrap", "--session-id", "--inline-only").stdout
    assert re.findall("^## (.*)", shown, re.MULTILINE) == SECTIONS
    assert list(home.rglob("*.md")) == []
    assert [line["symptom"] for line in lines("friction.jsonl")] == ["used --inline-only"]


def test_orphans_join_by_time_and_vibe_wraps_folder_is_read(store, place):
    journal.append("breadcrumbs/s.jsonl", crumb("ours", 5, "s"))
    write_lines(vibe_wrap_folder() / "breadcrumbs/s.jsonl", crumb("theirs", 4, "s"))
    for source, hours in (("too early", 7.5), ("before", 6.5), ("after", 2.5), ("too late", 1)):
        journal.append("breadcrumbs/_orphan.jsonl", crumb(source, hours))
    with (vibe_wrap_folder() / "breadcrumbs/s.jsonl").open("a") as file:
        file.write('{"ts": "cut off')
    trail = trail_of(store, place, "s")
    assert [each.source for each in trail.crumbs] == ["before", "ours", "theirs", "after"]
    assert "1 broken line" in trail.warnings[0]
    assert [each.source for each in trail_of(store, place, "silent").crumbs] == ["after", "too late"]


def test_crumbs_of_another_project_stay_out_and_a_skill_counts_once(store, place, home):
    here = Transcript(place.project, start=time.time() - 10).person("go").tool("Skill", {"skill": "planner:scope"})
    elsewhere = Transcript(init_repository(home / "notes")).person("go")
    scan(store)
    plant("planner", "scope", "start", session_id=here.session)
    plant("other", "thing", "fire", session_id=elsewhere.session)
    assert [(each.source, each.phase) for each in trail_of(store, place).crumbs] == [("planner", "start")]


def test_other_plugins_and_neighbours_show_up(store, place, home):
    plugin = vibe_wrap_folder().with_name("tester")
    record = {"timestamp": ago(1), "project_dir": "shop", "command": "run"}
    write_lines(plugin / "sessions/day.jsonl", {**record, "sessionUUID": "r", "outcome": "partial"})
    write_lines(
        plugin / "wins.jsonl", {**record, "summary": "all green"}, {**record, "project_dir": "x", "summary": "no"}
    )
    commit(init_repository(home / "notes"), {"a.txt": "a\n"}, "Write a note")
    shown = wrapped(store, place)
    assert "tester run: partial" in shown
    assert re.findall("Win in .*", shown) == ["Win in tester run: all green"]
    assert "**notes**: 2 commits on `main`" in shown
    with pytest.raises(FrictionError, match="nowhere is not a git repository"):
        other_folders(place, ["nowhere"], [])


def test_status_is_short_and_writes_nothing(fl, store, place, repo):
    for number in range(30):
        plant(f"tool{number}", "go", "fire")
        friction.log(store, entry(symptom=str(number)), f"tool{number}")
        decisions.record(place, f"Decision {number}")
    assert len(status_lines(trail_of(store, place))) == 20
    assert "Breadcrumbs: 30" in fl("wrap", "--status").stdout
    assert git(repo, "status", "--porcelain", "--ignored") == ""
    assert lines("wraps.jsonl") == []


def test_likely_secrets_by_name_or_by_what_is_new(repo):
    commit(repo, {"old.sh": SECRET, "naïve name.sh": "a\n"})
    put(repo, {"old.sh": SECRET + "echo\n", "naïve name.sh": SECRET, "new/notes.txt": SECRET, "new/.env": "A=1\n"})
    put(repo, {".env.example": "A=\n", ".env.sample": SECRET, "id_rsa.pub": "ssh-rsa\n", "secrets.py": "pass\n"})
    put(repo, {"login.py": "def login(password: str):\n    return Auth(password=form.password)\n"})
    put(repo, {"settings.py": 'PASSWORD = "hunter2hunter2"\n', "db.ts": "// postgres://demo:fakepw@db.invalid/x\n"})
    flagged = {change.path for change in uncommitted(repo) if change.secret}
    assert flagged == {"naïve name.sh", "new/notes.txt", "new/.env", ".env.sample", "settings.py", "db.ts"}


def test_a_staged_secret_needs_the_second_yes(place, repo):
    commit(repo, {"old.txt": "a\n"})
    git(repo, "mv", "old.txt", "new.txt")
    put(repo, {".env": SECRET, "[.]env": "a name that is also a pattern\n"})
    git(repo, "add", ".env")
    follow_ups.commit(place, uncommitted(repo), "First")
    assert last_commit(repo) == ["[.]env", "new.txt", "old.txt"]
    with pytest.raises(FrictionError, match="Left out as likely secrets"):
        follow_ups.commit(place, uncommitted(repo), "Second")
    follow_ups.commit(place, uncommitted(repo), "Second", allowed=[".env"])
    assert last_commit(repo) == [".env"]


def test_an_untracked_secret_is_not_tracked_again(place, repo):
    commit(repo, {".env": "A=1\n"})
    git(repo, "rm", "--cached", ".env")
    put(repo, {".env": SECRET})
    follow_ups.commit(place, uncommitted(repo), "Untrack")
    assert git(repo, "ls-files") == "README.md"


def test_yes_is_only_the_first_yes(fl, repo, remote):
    put(repo, {".env": SECRET, "a.txt": "a\n"})
    fl("wrap", "--yes")
    assert git(remote, "ls-tree", "--name-only", "main").splitlines() == ["README.md", "a.txt"]


def test_a_secret_in_an_earlier_commit_stops_the_push(place, repo, remote):
    commit(repo, {"deploy.sh": SECRET})
    commit(repo, {"deploy.sh": "echo\n"})
    with pytest.raises(FrictionError, match=r"likely secret in deploy\.sh"):
        follow_ups.push(place)
    assert git(remote, "rev-list", "--count", "main") == "1"
    follow_ups.push(place, ["deploy.sh"])
    assert git(remote, "rev-list", "--count", "main") == "3"


def test_a_push_is_never_forced_or_sent_to_another_branch(place, repo, remote):
    git(repo, "commit", "-q", "--amend", "-m", "Rewritten")
    with pytest.raises(FrictionError, match="rejected"):
        follow_ups.push(place)
    git(repo, "switch", "-q", "-c", "feature", "--track", "origin/main")
    with pytest.raises(FrictionError, match="another name"):
        follow_ups.push(place)


def test_hooks_run_and_a_detached_head_turns_commits_off(store, place, repo):
    put(repo, {"a.txt": "a\n", ".git/hooks/pre-commit": "#!/bin/sh\necho lint failed; exit 1\n"})
    (repo / ".git/hooks/pre-commit").chmod(0o755)
    with pytest.raises(FrictionError, match="lint failed"):
        follow_ups.commit(place, uncommitted(repo), "Add")
    git(repo, "switch", "-q", "--detach")
    assert "Committing and pushing are off: HEAD is detached" in wrapped(store, place)
    with pytest.raises(FrictionError, match="detached"):
        follow_ups.commit(place, uncommitted(repo), "Add")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("keys", "committed"),
    [("\n\n", ["README.md"]), ("y\n\n\n\n\n", ["a.txt"]), ("y\ny\nSomething else entirely\n\n\n", [".env", "a.txt"])],
)
def test_at_a_terminal_every_answer_defaults_to_no(repo, remote, keys, committed):
    put(repo, {".env": SECRET, "a.txt": "a\n"})
    person, program = os.openpty()
    os.write(person, keys.encode())
    subprocess.run(
        [sys.executable, "-m", "frictionloop", "wrap"], stdin=program, stdout=program, check=True, timeout=120
    )
    os.close(person)
    os.close(program)
    assert last_commit(repo) == committed
    assert git(remote, "rev-list", "--count", "main") == "1"
    assert ("artifact_rewritten" in str(lines("friction.jsonl"))) == ("Something" in keys)


@pytest.mark.parametrize("backend", ["file-md", "file-jsonl"])
def test_a_decision_made_this_minute_is_in_the_window(place, backend):
    save_setting("wrap", "decision_backend", backend)
    since = int(time.time())
    decisions.record(place, "Use *cents*", "Why:\n## 2020-01-01\n### 01:00 — not a decision\n" + SECRET)
    (made,) = decisions.made_since(Logs(), place, since)
    assert (made.title, made.project_tag) == ("Use *cents*", "shop")
    assert "not a decision" in made.body
    assert "not-a-real-key" not in made.body


def test_a_decision_log_keeps_its_bytes_and_line_ends(place, repo):
    before = "\ufeff## 2020-01-01\r\n\r\n### 09:18 — Old\r\n\r\nBecause.".encode()
    put(repo, {"docs/decisions.md": ""})
    (repo / "docs/decisions.md").write_bytes(before)
    after = decisions.record(place, "New").read_bytes()
    assert after.startswith(before)
    assert after.count(b"\n") == after.count(b"\r\n")
    assert [each.title for each in decisions.made_since(Logs(), place, 1)] == ["Old", "New"]


def test_a_repository_cannot_send_our_writes_elsewhere(place, repo, home):
    config = {"decision_log": {"backend": "file-md", "file_path": "~/.claude/CLAUDE.md"}}
    write_lines(repo / ".vibe-wrap/config.json", config)
    (home / "outside").mkdir()
    (repo / "docs").symlink_to(home / "outside")
    assert decisions.record(place, "Title") == home / ".frictionloop/decisions.md"
    assert saved.save(place, "page").parent == home / ".frictionloop/wraps"


def test_the_reminder_is_off_until_the_first_wrap(place, repo):
    put(repo, {"a.txt": "a\n"})
    assert wrap_reminder(str(repo), "s") == ""
    journal.append("wraps.jsonl", {"timestamp": ago(5), "checkout": str(repo)})
    plant("a", "b", "fire", session_id="s")
    assert wrap_reminder(str(repo), "s") == "1 breadcrumb, 1 uncommitted file. `fl wrap` sums up this session."
    saved.remember(place, None, [])
    assert wrap_reminder(str(repo), "s") == ""
