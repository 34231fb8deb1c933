"""A project that is moved or renamed."""

import shutil

import pytest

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
