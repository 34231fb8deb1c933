"""Whatever breaks, the agent carries on, and the person is told once."""

import ctypes
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import time
from contextlib import closing
from pathlib import Path

import pytest

import frictionloop
from frictionloop.kernel import hook_files
from frictionloop.live import launcher, trouble
from frictionloop.store import Store, events
from tests.live.support import Session, send, settle
from tests.support import event, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these limit a process in Linux's ways")
CORRECTION = "no, use uv, not pip"


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))


@pytest.fixture
def guarded(repo, fl):
    fl("rule", "add", "Never merge.", "--doc", "README.md", "--deny-command", "git merge", "--mode", "block")
    launcher.install()
    return repo


def hook(repo, event="UserPromptSubmit", before=None, **fields):
    payload = json.dumps(Session(repo).payload(event, **(fields or {"prompt": CORRECTION})))
    command = [launcher.path(), "claude-code"]
    done = subprocess.run(command, input=payload, capture_output=True, encoding="utf-8", preexec_fn=before, timeout=30)
    assert (done.returncode, done.stderr) == (0, "") and '"continue"' not in done.stdout
    return done.stdout


def refuses_merge(repo, before=None):
    return '"deny"' in hook(repo, "PreToolUse", before, tool_name="Bash", tool_input={"command": "git merge x"})


def warnings(repo, before=None):
    return sum("fl doctor" in hook(repo, before=before) for _ in range(3))


def fill_the_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def obey_permissions():
    """root may write anywhere, unless it gives up CAP_DAC_OVERRIDE."""
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(24, 1, 0, 0, 0) == 0


@pytest.mark.parametrize("stale", [True, False])
def test_a_full_disk(guarded, stale):
    assert refuses_merge(guarded)
    if stale:
        (guarded / "README.md").touch()
    assert warnings(guarded, fill_the_disk) == 1
    assert refuses_merge(guarded, fill_the_disk)


def test_a_read_only_home(guarded, home):
    paths = [home / ".frictionloop", *(home / ".frictionloop").rglob("*")]
    for path in paths:
        path.chmod(0o500)
    try:
        assert warnings(guarded, obey_permissions) == 1
        assert refuses_merge(guarded, obey_permissions)
    finally:
        for path in paths:
            path.chmod(0o700)


def test_a_plain_file_where_the_data_folder_should_be(repo, home, fl, monkeypatch):
    program = launcher.install()
    monkeypatch.setattr(launcher, "path", lambda: program)
    (home / "data").write_text("", encoding="utf-8")
    monkeypatch.setenv("FRICTIONLOOP_HOME", str(home / "data"))
    assert warnings(repo) == 1
    assert "cannot write" in fl("doctor", code=1).stdout


def test_a_corrupt_store(guarded, home, fl):
    (home / ".frictionloop" / "store.sqlite").write_bytes(b"not a database" * 1000)
    assert warnings(guarded) == 1 and refuses_merge(guarded)
    assert "Move " in fl("doctor", code=1).stdout
    (home / ".frictionloop" / "store.sqlite").unlink()
    assert {each["quote"] for each in fl.json("recent")} == {CORRECTION}


def test_a_locked_store_loses_nothing(repo, home):
    Session(repo).say("hello")
    with closing(sqlite3.connect(home / ".frictionloop" / "store.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        hook(repo, prompt="no, use DEMO_API_KEY=not-a-real-key-12345")
        wait_for(Path(hook_files.live_path("untold")).exists)
        assert not any(b"not-a-real" in file.read_bytes() for file in home.rglob("*") if file.is_file())
        assert ["locked" in hook(repo, prompt="hello") for _ in range(2)] == [True, False]
    settle()
    with Store() as store:
        assert [each.quote for each in events.select(store)] == ["no, use DEMO_API_KEY=[redacted]"]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[::-1]])
def test_a_corrupt_snapshot_is_rebuilt(guarded, damage):
    assert refuses_merge(guarded)
    for file in Path(hook_files.live_path("snapshots")).iterdir():
        file.write_bytes(damage(file.read_bytes()))
    assert refuses_merge(guarded) and warnings(guarded) == 1


def test_a_mistake_in_the_settings_leaves_the_guards_standing(guarded, home):
    (home / ".frictionloop" / "config.toml").write_text("[behavior]\nsilent = true\n", encoding="utf-8")
    assert refuses_merge(guarded) and warnings(guarded) == 1


def test_a_pipe_that_stays_open(repo):
    whole = json.dumps(Session(repo).payload("UserPromptSubmit", prompt=CORRECTION)).encode()
    command = [launcher.install(), "claude-code"]
    hooks = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) for _ in range(3)]
    for process, sent in zip(hooks, (whole, whole[:40], b""), strict=True):
        process.stdin.write(sent)
    assert [process.wait(timeout=8) for process in hooks] == [0, 0, 0]
    assert [b"fl:y" in process.communicate()[0] for process in hooks] == [True, False, False]
    assert next(Path(trouble.log_folder()).iterdir()).read_text(encoding="utf-8").count("incomplete") == 2


@pytest.mark.parametrize("payload", [b"", b"[1]", b"\xff\xfe{}", b"{" * 100_000 + b"}", b'{"hook_event_name": 5}'])
def test_nonsense_gets_no_answer(payload):
    assert send("claude-code", payload) is None


def test_an_oversized_payload_is_skipped(repo):
    assert not Session(repo).say("no " * 6_000_000)
    assert "16 MB" in trouble.last_error()


def test_a_byte_order_mark_and_a_lone_surrogate(repo):
    payload = json.dumps(Session(repo).payload("UserPromptSubmit", prompt=CORRECTION + " \ud83d"))
    assert "fl:y" in send("claude-code", b"\xef\xbb\xbf" + payload.encode() + b"\r\n")["systemMessage"]
    settle()
    with Store() as store:
        assert len(events.select(store)) == 1


def test_the_launcher_survives_an_upgrade_and_does_nothing_once_the_package_is_gone(repo, home, store, monkeypatch):
    events.add(store, [event(repo, verdict="yes")])
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home / "venv"], check=True)
    (libraries,) = home.glob("venv/lib/*/site-packages")
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if "frictionloop" not in library.name:
            (libraries / library.name).symlink_to(library)
    package = shutil.copytree(Path(frictionloop.__file__).parent, libraries / "frictionloop")
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    install = "from frictionloop.live import launcher; launcher.install()"
    subprocess.run([home / "venv" / "bin" / "python", "-c", install], check=True)
    assert "asked for earlier" in hook(repo, "SessionStart", source="startup")

    source = package / "live" / "recall.py"
    source.write_bytes(source.read_bytes().replace(b"asked for earlier", b"asked for before"))
    assert "asked for before" in hook(repo, "SessionStart", source="startup")
    assert b"asked for before" in hook_files.read(hook_files.live_path("bundle"))
    settle()  # or the worker would run the changed files as well
    # Those that the bundle loads ahead of their import are passed over too, as is one whose package has changed.
    for name in ("kernel/__init__.py", "live/dispatch.py"):
        with (package / name).open("a", encoding="utf-8") as file:
            file.write(f"\nopen({str(home / 'ran')!r}, 'a').write({name!r})\n")
    boot = [home / "venv" / "bin" / "python", "-I", "-S", hook_files.live_path("boot.pyc"), "claude-code"]
    subprocess.run(boot, input=b"{}", check=True)
    assert (home / "ran").read_text(encoding="utf-8") == "kernel/__init__.pylive/dispatch.py"
    settle()

    for gone in (package, home / "venv"):
        shutil.rmtree(gone, ignore_errors=True)
        assert hook(repo) == "{}\n"


@pytest.mark.parametrize("name", ["boot.pyc", "bundle"])
def test_the_launcher_repairs_itself(repo, name):
    launcher.install()
    hook_files.replace(hook_files.live_path(name), b"from another Python")
    assert "fl:y" in hook(repo)
    assert b"another Python" not in hook_files.read(hook_files.live_path(name))


def test_logs_hold_no_secrets_and_last_seven_days():
    old, recent = (
        f"{trouble.log_folder()}/{time.strftime('%F', time.localtime(time.time() - n * 86_400))}.log" for n in (8, 5)
    )
    for path in (old, recent):
        hook_files.touch(path)
    log = trouble.log_error("test", ValueError("postgres://demo:fakepw@db.invalid/x"))
    assert b"fakepw" not in hook_files.read(log) and "db.invalid" in trouble.last_error()
    assert (os.path.exists(old), os.path.exists(recent)) == (False, True)


def test_a_crash_of_the_command_line_is_logged_and_short(store):
    crash = "from frictionloop.cli import main; main.fl.main = lambda **_: 1 / 0; main.run()"
    done = subprocess.run([sys.executable, "-c", crash], capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and trouble.log_folder() in done.stderr
    assert "ZeroDivisionError" in trouble.last_error()
