"""Inputs of the kinds that broke similar tools."""

import json
import subprocess
import sys

import pytest

from frictionloop.git import git
from tests.support import Transcript, everything_stored


def test_a_notification_is_not_a_correction(fl):
    talk = Transcript("/srv/shop").person("Build it").shell("pip install x")
    talk.person("<task-notification>Build failed. No, don't retry, use the cache.</task-notification>")
    talk.person("no, use uv, not pip")
    fl("scan")
    (event,) = fl.json("recent")
    assert (event["kind"], event["quote"], event["turn_id"]) == ("correction", "no, use uv, not pip", talk.last_id)


def test_corrections_in_other_scripts(fl):
    corrections = ["不对，要用 uv", "違う、uv を使って", "아니, uv 써"]
    for text in (*corrections, "No problem, 続けて", "これで合っていますか？"):
        Transcript("/srv/shop").person("Set it up").edit("setup.sh").person(text)
    fl("scan")
    assert sorted((e["kind"], e["quote"]) for e in fl.json("recent")) == sorted(("correction", c) for c in corrections)


def test_a_project_is_taken_from_the_records_not_the_folder_name(fl, home):
    assert str(home / ".claude" / "projects") in fl("scan").stderr
    assert Transcript("/srv/my_app.v2").edit("a").person("no, use uv, not pip").path.parent.name == "-srv-my-app-v2"
    fl("scan")
    assert [event["project"] for event in fl.json("recent", "--project", "/srv/my_app.v2")] == ["/srv/my_app.v2"]


@pytest.mark.parametrize("scanned_in_time", [True, False])
@pytest.mark.parametrize("where", ["shop-coupons", "shop/.worktrees/coupons", "elsewhere/shop-2"])
def test_a_deleted_worktree_stays_part_of_its_project(fl, home, repo, where, scanned_in_time):
    git(repo, "worktree", "add", "-q", "-b", "coupons", str(home / where))
    Transcript(repo).edit("a").person("no, use uv, not pip")
    Transcript(home / where, branch="coupons").edit("a").person("no, use uv, not pip")
    if scanned_in_time:
        fl("scan")
    git(repo, "worktree", "remove", str(home / where))
    fl("scan")
    (theme,) = fl.json("pattern", "--all-projects")
    assert (theme["project"], theme["sessions"], len(theme["evidence"])) == (str(repo), 2, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's own accounting")
def test_a_huge_conversation_is_streamed_and_never_read_twice(fl):
    talk = Transcript("/srv/shop").person("Look at these")
    image = {"type": "image", "source": {"data": "A" * 12_000_000}}
    line = json.dumps({"type": "user", "message": {"role": "user", "content": [image]}}).encode() + b"\n"
    try:
        with talk.path.open("ab") as file:
            file.writelines([line] * 125)
        talk.edit("a.py").person("no, use uv, not pip")
        peak, _ = _cost_of_a_scan()
        assert talk.path.stat().st_size > 1.5e9
        assert peak < 150e6
        talk.edit("a.py").person("no, never edit the lock file")
        _, bytes_read = _cost_of_a_scan()
        assert bytes_read < 12e6
    finally:
        talk.path.unlink()
    assert [event["quote"] for event in fl.json("recent")] == ["no, never edit the lock file", "no, use uv, not pip"]


def _cost_of_a_scan():
    code = """if True:
        import frictionloop
        frictionloop.History().scan()
        print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
        print(open("/proc/self/io").read().split()[1])"""
    kilobytes, bytes_read = subprocess.check_output([sys.executable, "-c", code]).split()
    return int(kilobytes) * 1024, int(bytes_read)


def test_secrets_never_reach_the_store_or_a_report(fl, home):
    for _ in range(2):
        talk = Transcript("/srv/shop").shell(
            "psql postgres://demo:fakepw@db.invalid/x", "postgres://demo:fakepw@db.invalid/x"
        )
        talk.agent("I tried postgres://demo:fakepw@db.invalid/x").person("no, use DEMO_API_KEY=not-a-real-key-12345")
    shown = fl().stdout + fl("recent").stdout + fl("export").stdout
    assert "no, use DEMO_API_KEY=[redacted]" in shown
    for secret in ("fakepw", "not-a-real-key"):
        assert secret not in shown
        assert secret.encode() not in everything_stored(home)
