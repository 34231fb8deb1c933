import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frictionloop.errors import FrictionError
from frictionloop.hosts.settings import SettingsFile
from frictionloop.hosts.settings_hooks import add_hooks, our_commands, remove_hooks

OURS = {"type": "command", "command": "/data/frictionloop-hook host"}
THEIRS = {"type": "command", "command": "notify"}
ENTRIES = {"Stop": {"hooks": [OURS]}, "Start": {"hooks": [OURS]}}
VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\/*{}[],:é '),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text("ab{}"), inner, max_size=2),
    max_leaves=4,
)
HOOKS = st.dictionaries(st.sampled_from(["Stop", "Other"]), st.lists(st.just({"hooks": [THEIRS]}), max_size=2))


def round_trip(path, text, comments=False):
    """Returns the settings as they were with our hooks in them."""
    path.write_bytes(text.encode())
    assert add_hooks(SettingsFile(path, comments=comments), ENTRIES, {"version": 1})
    assert not add_hooks(SettingsFile(path, comments=comments), ENTRIES, {"version": 1})
    installed = SettingsFile(path, comments=comments)
    assert our_commands(installed).keys() == ENTRIES.keys()
    assert remove_hooks(SettingsFile(path, comments=comments))
    assert path.read_bytes() == text.encode()
    return installed


@given(
    st.fixed_dictionaries({}, optional={"a": VALUES, "hooks": HOOKS, "z": VALUES}),
    st.sampled_from([None, 0, 2, 4, "\t"]),
    st.sampled_from([(",", ":"), (", ", ": "), (" ,", " : ")]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([("", ""), ("", "\n"), ("\ufeff", "\n\n")]),
)
def test_any_layout_comes_back_byte_for_byte(home, settings, indent, separators, newline, ends):
    text = json.dumps(settings, indent=indent, separators=separators, ensure_ascii=False).join(ends)
    installed = round_trip(home / "settings.json", text.replace("\n", newline))
    assert installed.get("hooks", "Stop") == [*settings.get("hooks", {}).get("Stop", []), ENTRIES["Stop"]]
    assert all(installed.get(key) == settings[key] for key in settings.keys() - {"hooks"})
    if indent is not None and settings:
        assert installed.text.count("\n") == installed.text.count(newline)


@pytest.mark.parametrize(
    "text", ["", " \n", "{ }", "{\n}\n", '{"hooks": {\n}}', '{"hooks": {"Stop": [ ]}}', '{"hooks": null}']
)
def test_empty_things_stay_as_they_were(home, text):
    round_trip(home / "settings.json", text)


@pytest.mark.parametrize(
    "text",
    [
        '{\n  // mine\n  "a": "http://x" // last\n}\n',
        '/* top */ {\n  "hooks": {\n    "Stop": [\n      {"command": "x"} // why\n    ]\n  } /* end */\n}',
        "{\n  // nothing yet\n}\n",
        '{"a": 1 /* one */ }',
    ],
)
def test_comments_are_kept(home, text):
    round_trip(home / "settings.json", text, comments=True)


def test_changes_made_since_the_install_survive_the_uninstall(home):
    path = home / "settings.json"
    add_hooks(SettingsFile(path), ENTRIES)
    settings = json.loads(path.read_bytes()) | {"model": "x"}
    settings["hooks"]["Stop"][0]["hooks"].append(THEIRS)
    path.write_text(json.dumps(settings, indent=1), encoding="utf-8")
    remove_hooks(SettingsFile(path))
    assert path.read_text(encoding="utf-8") == json.dumps(
        {"hooks": {"Stop": [{"hooks": [THEIRS]}]}, "model": "x"}, indent=1
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"a": 1,\n}', "line [23]"),
        ("[]", "object"),
        ('{\n"hooks": []}', "line 2"),
        ('{"hooks": {"Stop": "x"}}', "list"),
        ('{"a": 1} // no', "line 1"),
    ],
)
def test_what_cannot_be_understood_is_refused_untouched(home, text, cause):
    path = home / "settings.json"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(FrictionError, match=cause):
        add_hooks(SettingsFile(path), ENTRIES)
    assert path.read_text(encoding="utf-8") == text
