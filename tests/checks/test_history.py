"""History is narrowed before the slow steps see it, which must never change what they find."""

import pytest

from frictionloop.checks.history import ANY, History
from frictionloop.checks.opportunities import Observer
from frictionloop.checks.replay import replay
from frictionloop.checks.sieve import sift
from frictionloop.kernel.command_patterns import pattern
from frictionloop.model import Check, Rule
from frictionloop.scan import scan
from frictionloop.store import events
from tests.support import Transcript, event

COMMANDS = (
    *("pip install a", "p'i'p in\"st\"all b", "pi\\p install c", "pip ins\\\ntall d", "/usr/bin/pip3 install e"),
    *("rm -r dist", "echo x > 'dist'/a.js", "cd dist && touch b.js", "echo x > 文档/a.md", "ls", "git status"),
)


@pytest.mark.parametrize(
    "check",
    [
        Check(kind="command", commands=["pip install"]),
        Check(kind="path", paths=["dist/", "文档/*.md", "[ab]?.py"]),
        Check(kind="path", paths=["*.py"], on="commit"),
        Check(kind="before", commands=["make lint"]),
    ],
)
def test_the_steps_left_out_are_those_that_a_check_passes_over(repo, store, check):
    talk = Transcript(repo).person("go").edit("a1.py").edit("README.md")
    for command in (*COMMANDS, "git commit -am done"):
        talk.shell(command)
    scan(store)
    history = History(store, str(repo))
    whole = replay(history, check, history.steps(ANY, ANY))
    assert whole.firings and replay(history, check) == whole


@pytest.mark.parametrize("ban", ["git push -f", "git push origin main", "rm -rf dist/", "npm install -g"])
def test_a_ban_is_found_however_it_is_spelt(repo, store, ban):
    talk = Transcript(repo).person("go")
    for command in (
        *("git push -uf origin main", "git push origin +main", "git pus'h' --for\"ce\"", "git push -\\\nf", "git push"),
        *("F=f; git push -$F", "B=ma; git push origin ${B}in", "bash -c $'git push\\t-f'", "git push origin a:m'a'in"),
        *("rm -R --force ./dist", "rm -fr 'di'st/", "rm -r dist", "npm i --global a", "npm add -Dg b", "npm i"),
    ):
        talk.shell(command)
    scan(store)
    history, check = History(store, str(repo)), Check(kind="command", commands=[ban])
    whole = replay(history, check, history.steps(ANY, ANY))
    assert len(whole.firings) >= 2 and replay(history, check) == whole


def test_lines_without_the_flag_are_not_parsed():
    lines = {"git push", "git push origin fix-perf", "git pull --ff-only", "git push --force-with-lease", "git push -f"}
    assert sift([pattern("git push -f")], lines) == {"git push -f"}


def test_unrelated_steps_are_not_loaded(repo, store):
    Transcript(repo).person("go").edit("a.py").shell("ls").shell("pip install a")
    scan(store)
    assert [step.command for step in History(store, str(repo)).steps([((" pip",),)], [])] == ["pip install a"]


@pytest.mark.parametrize(
    ("rule", "quote"),
    [
        ("Keep caching queries.", "no, CACHE the query"),
        ("Ask O'Brien about invoices.", "no, the invoice is o'brien's"),
        ("Never edit migrations by hand.", "no: ｍｉｇｒａｔｉｏｎ by ｈａｎｄ"),
        ("数据库迁移", "不要修改数据库迁移"),
    ],
)
def test_an_objection_is_found_however_its_words_are_spelt(repo, store, rule, quote):
    events.add(store, [event(repo, id="a", quote=quote), event(repo, id="b", quote="no, the button is blue")])
    seen = Observer(History(store, str(repo))).observe(Rule(id="r", project=str(repo), text=rule, document=""), None)
    assert [each.quote for each in seen.said] == [quote]


def test_a_search_for_a_family_of_commands_serves_a_ban_on_one_of_them(repo, store):
    talk = Transcript(repo).person("go")
    for command in ("git push", "git pu'sh' --force", "git pull --force", "git push --force", "git push --force"):
        talk.shell(command)
    scan(store)
    check, history = Check(kind="command", commands=["git push --force"]), History(store, str(repo))
    Observer(history, [check])
    assert len(replay(history, check).firings) == 3
    assert replay(history, check) == replay(history, check, history.steps(ANY, ANY))
