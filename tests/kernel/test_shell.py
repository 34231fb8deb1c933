import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frictionloop.kernel.shell import parse
from frictionloop.kernel.shell_files import changes


def argvs(line):
    return [command.argv for command in parse(line)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a 1 && b | c; (d) || e &", [["a", "1"], ["b"], ["c"], ["d"], ["e"]]),
        ("""a "b c" 'd e' f\\ g h"i"j $'k\\n' "$X/y $Z" """, [["a", "b c", "d e", "f g", "hij", "k\n", "$X/y $Z"]]),
        ("a # b; c", [["a"]]),
        ("a $(b `c`)", [["a", "$(b `c`)"], ["b", "`c`"], ["c"]]),
        ("a > out 2>&1 b", [["a", "b"]]),
        ("a \\\r\n  b\r\nc\r\n", [["a", "b"], ["c"]]),
        ("cat <<'EOF' && b\nrm x $(c)\nEOF", [["cat"], ["b"]]),
        ("cat <<EOF\nrm x $(c)\nEOF", [["cat"], ["c"]]),
        ("bash <<EOF\nrm x\nEOF", [["bash"], ["rm", "x"]]),
        ("if a; then b; fi; for x in 1; do c; done", [["a"], ["b"], ["c"]]),
        ("F=x; rm $F ${F}y", [[], ["rm", "x", "xy"]]),
        ("command -v git", [["command", "-v", "git"]]),
        ('git commit -m "cut sho', [["git", "commit", "-m", "cut sho"]]),
        ("", []),
    ],
)
def test_lines_become_simple_commands_in_source_order(line, expected):
    assert argvs(line) == expected


def test_wrappers_and_assignments_are_set_apart():
    (command,) = parse("A=1 sudo -u dev env B=2 timeout -s KILL 5 /usr/bin/git -C web push -fu origin")
    assert command.assignments == {"A": "1", "B": "2"}
    assert [wrapper[0] for wrapper in command.wrappers] == ["sudo", "env", "timeout"]
    assert command.program == "git"
    assert (command.arguments.words, command.arguments.flags) == (["push", "origin"], ["-C", "-fu"])


def test_cd_is_followed_and_ends_with_its_subshell():
    found = {each.program: each.folder for each in parse("cd a && (cd b; x); y 2>&1 | z; cd /srv; w")}
    assert [found[name] for name in "xyzw"] == ["a/b", "a", "a", "/srv"]


@pytest.mark.parametrize(
    ("line", "proven"),
    [
        ("a && b", "ab"),
        ("a; b", "b"),
        ("a || b", ""),
        ("a | b", "b"),
        ("a && b 2>&1 | c", "ac"),
        ("set -o pipefail; a | b", "ab"),
        ("set -e; a; b", "ab"),
        ("a &", ""),
        ("! a", ""),
        ("(a && b) > log", "ab"),
        ("sh -c 'a; b'", "b"),
        ("if a; then b; fi", ""),
    ],
)
def test_what_a_lines_success_proves(line, proven):
    assert "".join(each.program for each in parse(line) if each.decisive and len(each.program) == 1) == proven


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("echo x > a 2>/dev/null", [("write", "a")]),
        ("echo x >> a 2>&1 < b", [("edit", "a")]),
        ("sed -i '' 's/x/y/' a b", [("edit", "a"), ("edit", "b")]),
        ("sed -Ei.bak -e 's/x/y/' a", [("edit", "a")]),
        ("perl -pi -e 's/x/y/' a", [("edit", "a")]),
        ("sed -n '1,5p' a", []),
        ("mv a b", [("delete", "a"), ("write", "b")]),
        ("cp x/a b/", [("write", "b/a")]),
        ("git rm -f a", [("delete", "a")]),
        ("git rm --cached a", []),
        ("tee -a a", [("edit", "a")]),
        ("cat a", []),
    ],
)
def test_files_that_a_command_changes(line, expected):
    assert [(change.kind, change.path) for change in changes(parse(line)[0])] == expected


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1), max_size=5))
def test_quoted_words_come_back_unchanged(words):
    assert argvs(shlex.join(["prog", *words])) == [["prog", *words]]


@given(st.lists(st.sampled_from([*"\"'`$(){}|&;<>\\\n# =!\0\ud800", "<<E", "E", "a", "bash -c", "cd", "sudo", "&&"])))
def test_any_text_gives_commands_made_of_words(pieces):
    assert all(isinstance(word, str) for command in parse("".join(pieces)) for word in command.argv)


def test_long_chains_and_deep_nesting_do_not_overflow():
    assert len(parse(" && ".join(["a"] * 3000))) == 3000
    assert argvs("x; " + "( " * 2000 + "a" + " )" * 2000)[0] == ["x"]
    assert argvs("a='eval $a; eval $a'; eval $a; " + "b=$b$a$b; " * 60 + "x")[-1] == ["x"]
