"""A project that is moved or renamed."""

import json
import os
import shutil
import time

import pytest

from frictionloop.store import moves
from tests.support import Transcript, everything_stored, init_repository


def correct(folder, word):
    return Transcript(folder).person("add it").shell("pip install x").person(f"remember: always use {word}")


def projects(fl):
    return sorted(each["project"] for each in fl.json("recent", "--all-projects"))


@pytest.mark.parametrize("with_git", [True, False])
def test_it_keeps_its_history_and_rules(fl, home, with_git):
    shop = init_repository(home / "shop")
    if not with_git:
        shutil.rmtree(shop / ".git")
    talk = correct(shop, "okapi")
    rule = fl.json("rule", "add", "No pip.", "--deny-command", "pip install", cwd=shop)["id"]
    fl("scan")
    fl("wrap", cwd=shop)
    moved = shop.rename(home / "store")
    assert [each["project"] for each in fl.json("recent", cwd=moved)] == [str(moved)]
    assert [(each["id"], each["project"]) for each in fl.json("rule", "list", "--all-projects")] == [(rule, str(moved))]
    assert fl.json("rule", "test", rule, cwd=moved)["fired"] == 1
    talk.agent("Done.").person("remember: never feed the okapi")
    correct(shop / "src", "okapi")
    fl("scan")
    assert projects(fl) == [str(moved)] * 3
    fl("forget", "--project", moved, "--yes")
    fl("scan")
    [page] = moved.glob(".frictionloop/wraps/*.md")
    assert b"okapi" not in everything_stored(home) + page.read_bytes()


def test_a_conversation_at_the_new_path_is_enough(fl, home):
    shop = init_repository(home / "shop")
    correct(shop, "okapi")
    fl("scan")
    correct(shop.rename(home / "store"), "tapir")
    fl("scan")
    assert projects(fl) == [str(home / "store")] * 2


def test_a_copy_and_a_namesake_get_nothing(fl, home):
    shop = init_repository(home / "shop")
    correct(shop, "okapi")
    fl("scan")
    fl("scan", cwd=shutil.copytree(shop, home / "copy"))
    shutil.rmtree(shop)
    fl("scan", cwd=init_repository(home / "work" / "shop"))
    assert projects(fl) == [str(shop)]


@pytest.mark.parametrize("with_git", [True, False])
def test_two_copies_of_a_template_are_two_projects(fl, home, with_git):
    template = init_repository(home / "template")
    if not with_git:
        shutil.rmtree(template / ".git")
    first = shutil.copytree(template, home / "first")  # with the files' times, as `cp -a` does
    correct(first, "okapi")
    fl("scan")
    fl("disable", cwd=first)
    shutil.rmtree(first / ".git", ignore_errors=True)
    (first / "README.md").unlink()
    # As when the second is given the inode that the first has freed.
    second = shutil.copytree(template, first.rename(home / "second"), dirs_exist_ok=True)
    assert "off" not in fl("status", cwd=second).stdout.split()
    assert projects(fl) == [str(first)]


@pytest.mark.parametrize("copy_file", [shutil.copy2, os.link])
def test_a_backup_does_not_take_the_history_of_a_project_that_is_away(fl, home, copy_file):
    shop = init_repository(home / "disk" / "shop")
    backup = shutil.copytree(shop, home / "backup", copy_function=copy_file)
    correct(shop, "okapi")
    fl("scan")
    (home / "disk").rename(home / "unplugged")
    fl("scan", cwd=backup)
    assert projects(fl) == [str(shop)]


@pytest.mark.parametrize("leaves_a_link", [False, True])
def test_a_disabled_folder_without_git_stays_disabled_in_the_first_scan_after_a_move(fl, home, leaves_a_link):
    notes = init_repository(home / "notes")
    shutil.rmtree(notes / ".git")
    correct(notes, "tapir")
    fl("scan")
    fl("disable", cwd=notes)
    moved = notes.rename(home / "diary")
    if leaves_a_link:
        notes.symlink_to(moved)
    Transcript(moved, start=time.time() + 0.01).person("add it").agent("Done.").person("remember: always use okapi")
    fl("scan")
    assert b"okapi" not in everything_stored(home)
    assert projects(fl) == [str(moved)]
    fl("enable", cwd=moved)
    assert "off" not in fl("status", cwd=moved).stdout.split()


def test_a_path_that_the_store_redacts_is_not_taken_for_a_move_each_time(home, store):
    app = init_repository(home / "1aB3xK9mQ2pL7vN4rT8wZ5cY6dF0gH1jS" / "app")
    moves.recognise(store, str(app))
    changes = store.value("SELECT total_changes()")
    moves.recognise(store, str(app))
    assert store.value("SELECT total_changes()") == changes


@pytest.mark.parametrize("stored_redacted", [False, True])
def test_a_folder_whose_name_looks_like_a_key_is_a_project_like_any_other(fl, home, stored_redacted):
    app = home / "1aB3xK9mQ2pL7vN4rT8wZ5cY6dF0gH1jS" / "app"
    for folder in (app, app, home / "other"):
        Transcript(folder).person("add it").agent("Done.").person("no, use uv, not pip")
    if stored_redacted:  # as it is while the folder does not exist
        fl("scan")
        assert str(app) not in projects(fl)
    init_repository(app)
    fl("scan")
    assert [event["project"] for event in json.loads(fl("recent", "--json", cwd=app).stdout)] == [str(app)] * 2
    assert len(json.loads(fl("review", "--json", "--no-model", cwd=app).stdout)) == 1
