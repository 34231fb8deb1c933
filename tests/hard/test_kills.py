"""A kill at any point loses nothing, doubles nothing and leaves nothing half-written."""

import os

from frictionloop import themes
from frictionloop.kernel import locks
from frictionloop.live import handoff, spool, trouble, worker
from frictionloop.projects import locate
from frictionloop.rules import edits, registry
from frictionloop.scan import reading, scan, workers
from frictionloop.store import Store
from tests.hard.killing import kills, needs_fork, restorer
from tests.hard.targets import run
from tests.hosts.scenarios import HISTORIES
from tests.live.support import Session
from tests.llm.support import said, stumbled
from tests.support import Transcript, commit, history_in

pytestmark = needs_fork
KILLS = 70  # of each of the three


def stored():
    with Store() as store:
        assert store.value("PRAGMA integrity_check") == "ok"
        return history_in(store) | {table: store.rows(f"SELECT * FROM {table}") for table in ("themes", "firings")}


def test_the_scan(home, repo, monkeypatch, rounds):
    for host in ("codex", "opencode"):
        HISTORIES[host].lay_out(home)
    said(repo, *["no, never use pip here, always use uv"] * 3)
    stumbled(repo)
    # Many commits, and files that are handed over in parts, as in a long history.
    monkeypatch.setattr(workers, "_GROUP_BYTES", 4000)
    monkeypatch.setattr(reading, "_STEPS_PER_HANDOVER", 3)

    def work():
        with Store() as store:
            scan(store)
            themes.refresh(store)

    empty = restorer()
    work()
    whole = stored()
    assert len(whole["events"]) > 6
    for _ in kills(work, empty, KILLS * rounds):
        work()
        assert stored() == whole


def test_the_worker(repo, rounds):
    run("rule", "add", "Never merge.", "--deny-command", "git merge", "--mode", "block", "--yes")
    correction = "remember: prices are always in cents"
    talk = Transcript(repo).person("Add a price").shell("git merge x")
    talk.time += 3590
    session = Session(repo, talk.person(correction))
    # While this process holds the worker's lock and pipe, what the hooks send stays where it is.
    lock = locks.acquire(handoff.LOCK, 60)
    with open(handoff.open_pipe(), "rb", buffering=0) as pipe:
        session.tool("PreToolUse", "Bash", command="git merge x")
        session.say(correction)
        session.fire("Stop")
        sent = pipe.readall()
    locks.release(lock)
    restore = restorer()

    def work():
        os.write(handoff.open_pipe(), sent)
        worker.settle()

    # A worker that is killed as it starts takes the pipe with it. The transcript still gives the correction.
    worker.settle()
    from_transcript = stored()
    restore()
    work()
    whole = stored()
    assert (len(whole["events"]), len(whole["firings"])) == (len(from_transcript["events"]), 1) == (1, 1)
    for _ in kills(work, restore, KILLS * rounds):
        had_begun = spool.waiting(spool.SET_ASIDE) or stored()["turns"]
        worker.settle()
        assert stored() == (whole if had_begun else from_transcript)
        assert spool.waiting() == spool.waiting(spool.SET_ASIDE) == []
    assert trouble.last_error("ERROR") == ""


def test_a_document_edit(repo, rounds):
    commit(repo, {"AGENTS.md": "# Shop\n\n- Keep routes in kebab-case.\n"})
    run("rule", "add", "Never merge.", "--deny-command", "git merge")
    place = locate(repo)
    with Store() as store:
        (old,) = (rule for rule in registry.in_force(store, place).rules if rule.check)
        new = [edits.new_rule(store, place, text) for text in ("Use uv.", "Keep prices in cents.")]
    plan = edits.plan(place, add=new, retire=[old])

    def work():
        with Store() as store:
            edits.apply(store, plan)

    def files():
        found = (path for path in repo.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {str(path.relative_to(repo)): path.read_bytes() for path in found}

    def state():
        run("ack")  # any command finishes what was cut short
        with Store() as store:
            known = store.rows("SELECT id, text, retired ISNULL, unmerged_in FROM rules")
        return files(), known, sorted(os.listdir(repo / ".git"))

    restore = restorer(repo)
    before = state()
    work()
    after = state()
    ends = []
    for _ in kills(work, restore, KILLS * rounds):
        assert all(data in (before[0].get(name), after[0].get(name)) for name, data in files().items())
        ends.append([before, after].index(state()))
    assert set(ends) == {0, 1}
