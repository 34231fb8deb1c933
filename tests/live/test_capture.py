"""What `fl disable` covers."""

import time

import pytest

from frictionloop.git import git
from tests.live.support import Session, settle
from tests.support import Transcript, everything_stored, init_repository


def is_captured(fl, home, folder, word):
    said = f"remember: always use {word}"
    talk = Transcript(folder, start=time.time() + 0.01).person("add it").agent("Done.").person(said)
    Session(folder, talk).say(said)
    settle()
    fl("scan")
    return word.encode() in everything_stored(home)


def test_it_covers_what_is_inside_the_folder_and_no_neighbour(fl, home):
    clients = home / "clients"
    inner, neighbour = init_repository(clients / "shop"), init_repository(home / "clients-site")
    (clients / "notes").mkdir()
    fl("disable", cwd=clients)
    fl("disable", cwd=home)
    assert not is_captured(fl, home, inner, "okapi")
    assert not is_captured(fl, home, clients / "notes", "tapir")
    assert is_captured(fl, home, neighbour, "lemur")
    assert f"off in {clients}" in fl("status", cwd=inner).stdout
    assert "off in" not in fl("status", cwd=neighbour).stdout
    assert f"Capture is off in {clients}" in fl("enable", cwd=inner, code=1).stderr


def test_it_follows_a_repository_that_is_moved(fl, home):
    shop = init_repository(home / "shop")
    fl("disable", cwd=shop)
    moved = shop.rename(home / "renamed")
    assert not is_captured(fl, home, moved, "okapi")
    assert "on again" in fl("enable", cwd=moved).stdout
    assert is_captured(fl, home, moved, "lemur")


VISITS = {
    "cd": lambda talk, secret: talk.shell("cd ../secret && make okapi"),
    "git -C": lambda talk, secret: talk.shell("git -C ~/secret log okapi"),
    "argument": lambda talk, secret: talk.shell("cat ../secret/okapi.txt"),
    "edit": lambda talk, secret: talk.edit("../secret/okapi.py"),
    "read": lambda talk, secret: talk.tool("Read", {"file_path": f"{secret}/okapi.py"}),
    "worktree": lambda talk, secret: talk.edit("../elsewhere/okapi.py"),
}


@pytest.mark.parametrize("visit", VISITS)
def test_it_covers_a_conversation_that_began_elsewhere(fl, home, repo, visit):
    secret = init_repository(home / "secret")
    git(secret, "worktree", "add", "-q", str(home / "elsewhere"))
    fl("disable", cwd=secret)
    talk = Transcript(repo, start=time.time() + 0.01).person("add it").shell("cat ../secret-site/x").agent("Done.")
    talk.person("remember: always use lemur").agent("Noted.").person("remember: okapi is next door")
    fl("scan")
    VISITS[visit](talk, secret).agent("The okapi is done.").person("remember: always use okapi").shell("ls okapi")
    fl("scan")
    talk.agent("Done.").person("remember: never feed the okapi")
    fl("scan")
    assert [each["quote"] for each in fl.json("recent")] == ["remember: always use lemur"]
    assert b"okapi" not in everything_stored(home)


def test_hooks_leave_a_visitor_alone_until_capture_is_on_again(fl, home, repo):
    secret = init_repository(home / "secret")
    fl("disable", cwd=secret)
    talk = Transcript(repo, start=time.time() - 1.99).person("add it").shell("cd ../secret")
    session = Session(repo, talk)
    session.fire("Stop")
    settle()
    assert session.say("remember: always use okapi") == {}
    fl("plant", "--session-id", talk.session, "--source", "okapi", "--command", "x", "--phase", "fire")
    fl("enable", cwd=secret)
    session.say("remember: always use lemur")
    settle()
    assert b"okapi" not in everything_stored(home)
    assert b"lemur" in everything_stored(home)


def test_a_folder_stays_disabled_when_its_parent_becomes_the_project(fl, home):
    inner = home / "notes" / "private"
    inner.mkdir(parents=True)
    fl("disable", cwd=inner)
    fl("rule", "add", "Be brief.", cwd=inner.parent)
    assert not is_captured(fl, home, inner, "okapi")
    assert is_captured(fl, home, inner.parent, "tapir")
    fl("enable", cwd=inner)
    assert is_captured(fl, home, inner, "lemur")


# Google Drive keeps a shared folder under such a name, and the store redacts it.
LIKE_A_KEY = "1aB3xK9mQ2pL7vN4rT8wZ5cY6dF0gH1jS"


def test_it_holds_where_the_path_looks_like_a_secret(fl, home):
    app = init_repository(home / LIKE_A_KEY / "app")
    fl("disable", cwd=app)
    assert not is_captured(fl, home, app, "okapi")
    fl("plant", "--session-id", "a", "--source", "okapi", "--command", "x", "--phase", "fire", cwd=app)
    assert b"okapi" not in everything_stored(home)
    fl("enable", cwd=app)
    assert is_captured(fl, home, app, "lemur")


def test_what_is_forgotten_there_is_not_read_again(fl, home):
    app = init_repository(home / LIKE_A_KEY / "app")
    Transcript(app).person("add it").agent("Done.").person("remember: always use okapi")
    fl("forget", "--project", app, "--yes")
    fl("scan")
    assert b"okapi" not in everything_stored(home)
