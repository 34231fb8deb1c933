import json
import shlex
import subprocess
import time
from pathlib import Path, PureWindowsPath

import pytest

from frictionloop.git import git
from frictionloop.hosts.installer import Site
from frictionloop.live import launcher
from frictionloop.onboard import ignores, skill_files
from tests.live.support import Session
from tests.support import Transcript, commit, init_repository

THEIRS = '{\n\t"model": "x",\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "notify"}]}]}\n}'


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def run_hook(settings, event, payload):
    command = json.loads(settings.read_bytes())["hooks"][event][-1]["hooks"][0]["command"]
    return subprocess.run(["bash", "-c", command], input=json.dumps(payload), capture_output=True, encoding="utf-8")


def problems(fl):
    return {each["check"]: each for each in fl.json("doctor", code=1) if each["state"] == "problem"}


@pytest.mark.parametrize(
    ("scope", "name"),
    [
        ("project", "shop/.claude/settings.local.json"),
        ("user", ".claude/settings.json"),
        ("project-shared", "shop/.claude/settings.json"),
    ],
)
def test_init_twice_then_uninstall(repo, home, fl, scope, name):
    settings = write(home / name, THEIRS)
    assert "Self-test passed" in fl("init", "--scope", scope, "--yes").stdout
    once = settings.read_bytes()
    assert "already in place" in fl("init", "--scope", scope, "-y").stdout and settings.read_bytes() == once
    assert len(json.loads(once)["hooks"]["Stop"]) == 2
    assert (settings.parent / "skills" / "update-context-docs" / "SKILL.md").is_file()
    assert (
        "fl:y"
        in run_hook(
            settings, "UserPromptSubmit", Session(repo).payload("UserPromptSubmit", prompt="no, use uv, not pip")
        ).stdout
    )
    fl("uninstall")
    assert settings.read_bytes() == THEIRS.encode() and not (settings.parent / "skills").exists()
    assert len(fl.json("recent")) == 1


def test_a_first_init_backfills_stays_out_of_git_and_leaves_no_trace(repo, fl):
    Transcript(repo).person("install it").shell("pip install x").person("no, use uv, not pip").agent("Sorry.")
    exclude = (repo / ".git" / "info" / "exclude").read_bytes()
    assert "1 conversation read" in fl("init", "-y").stdout
    assert len(fl.json("recent")) == 1 and not git(repo, "status", "--porcelain")
    fl("uninstall")
    assert not (repo / ".claude").exists() and (repo / ".git" / "info" / "exclude").read_bytes() == exclude


def test_an_opt_out_that_is_older_than_our_hooks_binds_the_backfill(repo, fl):
    write(repo / ".claude" / "settings.local.json", '{"env": {"FRICTION_CAPTURE": "0"}}')
    Transcript(repo).person("install it").shell("pip install x").person("no, use uv, not pip").agent("Sorry.")
    fl("init", "-y")
    assert fl.json("recent") == [] and "FRICTION_CAPTURE" in fl("doctor").stdout


def test_without_consent_nothing_is_written(repo, home, fl):
    done = fl("init", code=1)
    assert "short quotes" in done.stdout and "--yes" in done.stderr
    assert not (repo / ".claude").exists() and not (home / ".frictionloop").exists()


def test_broken_settings_are_refused_by_line(repo, fl):
    text = '{"model":"x","permissions":{"deny":["Read(.env)"]},}'
    settings = write(repo / ".claude" / "settings.local.json", text)
    assert "line 1" in fl("init", "-y", code=2).stderr
    assert settings.read_bytes() == text.encode() and list(settings.parent.iterdir()) == [settings]
    assert "line 1" in problems(fl)["installed"]["detail"]


def test_a_cloned_link_cannot_send_our_writes_elsewhere(repo, home, fl):
    (home / "elsewhere").mkdir()
    (repo / ".claude").symlink_to(home / "elsewhere")
    git(repo, "add", ".claude")
    assert "link" in fl("init", "-y", code=1).stderr and not list((home / "elsewhere").iterdir())


def test_windows_paths_survive_a_posix_shell():
    site = Site("user", Path(), PureWindowsPath(r"C:\Demo Tools\data\frictionloop-hook"))
    assert shlex.split(site.command("claude-code")) == ["C:/Demo Tools/data/frictionloop-hook", "claude-code"]
    script = launcher.script(r"C:\Demo Tools\py\python.exe", "C:/data", "C:/data/boot.pyc")
    assert r"C:\Demo Tools\py\python.exe" in shlex.split(script, comments=True)


def test_a_data_folder_with_any_characters_in_its_name(repo, home, fl, monkeypatch):
    folder = home / 'it\'s "my" $data `x` {é}'
    monkeypatch.setenv("FRICTIONLOOP_HOME", str(folder))
    fl("init", "-y")
    monkeypatch.delenv("FRICTIONLOOP_HOME")  # an agent started from the desktop would not have it
    run_hook(repo / ".claude" / "settings.local.json", "SessionStart", Session(repo).payload("SessionStart"))
    assert (folder / "live" / "fired" / "claude-code").exists() and not (home / ".frictionloop").exists()


def test_doctor_follows_the_hooks_life(repo, fl):
    assert "fl init" in problems(fl)["hooks"]["remedy"]
    fl("init", "-y")
    assert "never seen running" in fl("doctor").stdout
    transcript = Transcript(repo, start=time.time() - 1).person("hello").agent("Hello.")
    assert "1 conversation since" in problems(fl)["last seen"]["detail"]
    Session(repo, transcript).say("hello")
    assert "1 conversation understood" in fl("doctor").stdout


def test_doctor_notices_a_command_that_cannot_start_and_the_agent_carries_on(repo, fl):
    fl("init", "-y")
    launcher.path().unlink()
    assert "cannot start" in problems(fl)["able to start"]["detail"]
    for event in ("SessionStart", "PreToolUse"):
        done = run_hook(repo / ".claude" / "settings.local.json", event, {})
        assert done.returncode == 0 and ("fl doctor" in done.stdout) == (event == "SessionStart")


def test_uninstall_needs_no_data_folder(repo, home, fl):
    settings = write(repo / ".claude" / "settings.local.json", THEIRS)
    fl("init", "-y")
    (home / ".frictionloop").rename(home / "moved")
    write(home / ".frictionloop", "")
    fl("uninstall")
    assert settings.read_bytes() == THEIRS.encode()


def test_doctor_notices_hooks_switched_off_and_never_runs_a_repositorys_command(repo, fl):
    fl("init", "-y")
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "touch ran # frictionloop-hook"}]}]}
    write(repo / ".claude" / "settings.json", json.dumps({"disableAllHooks": True, "hooks": hooks}))
    assert {"hooks on", "events"} <= problems(fl).keys() and not (repo / "ran").exists()


def test_skills_are_updated_unless_they_are_the_persons_own(home, monkeypatch):
    source, folder = home / "source", home / ".agent" / "skills"
    monkeypatch.setattr(skill_files, "FOLDER", source)
    for name in "abc":
        write(source / name / "SKILL.md", "one\n")
    write(folder / "c" / "SKILL.md", "mine\n")
    skill_files.install(folder)
    write(folder / "b" / "SKILL.md", "edited " + (folder / "b" / "SKILL.md").read_text(encoding="utf-8"))
    write(source / "a" / "SKILL.md", "two\n")
    assert skill_files.states(folder) == {"a": "outdated", "b": "theirs", "c": "theirs"}
    assert skill_files.install(folder) == [folder / "a" / "SKILL.md"]
    skill_files.uninstall(folder)
    assert sorted(path.name for path in folder.iterdir()) == ["b", "c"]


@pytest.mark.parametrize("text", [b"a\n", b"a", b"a\r\nb\r\n", b"\xef\xbb\xbfa\r\nb", b"caf\xe9\n\n"])
def test_an_ignore_file_comes_back_byte_for_byte(home, text):
    (file := home / ".gitignore").write_bytes(text)
    ignores.write(file, ["/x"])
    ignores.write(file, ["/x", "/y"])
    assert ignores.lines_in(file) == ["/x", "/y"]
    ignores.write(file, [])
    assert file.read_bytes() == text


def test_the_team_set_up(repo, home, fl, monkeypatch):
    commit(repo, {".claude/notes/plan.md": "ours\n"})
    commit(repo, {".gitignore": ".claude/\n"})
    write(repo / ".claude" / "settings.local.json", "{}")
    write(repo / ".claude" / "notes" / "new.md", "more\n")
    fl("init", "--team", "-y")
    git(repo, "add", "-A")
    added = git(repo, "diff", "--cached", "--name-only").splitlines()
    assert {".claude/settings.json", ".claude/notes/new.md", ".frictionloop/README.md"} <= set(added)
    assert ".claude/skills/update-context-docs/SKILL.md" in added and ".claude/settings.local.json" not in added
    assert not git(repo, "ls-files", "--cached", "--ignored", "--exclude-standard")
    assert str(home) not in git(repo, "diff", "--cached")

    with monkeypatch.context() as teammate:
        teammate.setenv("HOME", str(home / "without-fl"))
        teammate.setenv("PATH", "/usr/bin:/bin")
        done = run_hook(repo / ".claude" / "settings.json", "UserPromptSubmit", {})
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    fl("uninstall", "--scope", "project-shared")
    assert git(repo, "diff", "HEAD", "--name-only") == ".claude/notes/new.md"


def test_the_team_set_up_as_a_pull_request(repo, home, fl):
    git(home, "init", "-q", "--bare", "-b", "main", "remote.git")
    git(repo, "remote", "add", "origin", str(home / "remote.git"))
    git(repo, "push", "-q", "-u", "origin", "main")
    write(repo / "unrelated.txt", "mine")
    fl("init", "-y")
    assert "Opting out" in fl("init", "--team", "--pr", "-y").stdout
    pushed = git(home / "remote.git", "diff", "--name-only", "main", "chore/setup-friction-capture").splitlines()
    assert {".claude/settings.json", ".claude/skills/wrap/SKILL.md", ".gitignore"} <= set(pushed)
    assert "unrelated.txt" not in pushed and git(repo, "status", "--porcelain") == "?? unrelated.txt"


def test_uninstall_follows_no_link_out_of_the_project(fl, repo, home):
    other = init_repository(home / "other")
    fl("init", "--team", "--yes", "--host", "claude-code", cwd=other)
    ignored = (other / ".gitignore").read_bytes()
    for name in (".gitignore", ".frictionloop"):
        (repo / name).symlink_to(other / name)
    fl("uninstall")
    assert (other / ".gitignore").read_bytes() == ignored
    assert (other / ".frictionloop" / "README.md").is_file()


def test_a_relative_data_folder_is_one_place_for_hooks_and_stays_out_of_git(fl, repo, home, monkeypatch):
    monkeypatch.setenv("FRICTIONLOOP_HOME", "data")
    fl("init", "--yes", "--host", "claude-code")
    assert not git(repo, "status", "--porcelain")
    elsewhere = home / "elsewhere"
    elsewhere.mkdir()
    payload = json.dumps(Session(elsewhere).payload("SessionStart", source="startup")).encode()
    subprocess.run([launcher.path(), "claude-code"], input=payload, cwd=elsewhere, check=True, capture_output=True)
    assert not list(elsewhere.iterdir())
