"""What `fl disable` covers."""

import time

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
    assert f"Capture is off in {clients}" in fl("enable", cwd=inner, code=1).stderr


def test_it_follows_a_repository_that_is_moved(fl, home):
    shop = init_repository(home / "shop")
    fl("disable", cwd=shop)
    moved = shop.rename(home / "renamed")
    assert not is_captured(fl, home, moved, "okapi")
    assert "on again" in fl("enable", cwd=moved).stdout
    assert is_captured(fl, home, moved, "lemur")
