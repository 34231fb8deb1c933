"""Timed bans, mined phrases, the background pass and users' own phrases."""

import json

import pytest

from frictionloop.config import home as data_folder
from frictionloop.errors import FrictionError
from frictionloop.tone import background, configuration
from frictionloop.tone.profile import Incident
from tests.tone.support import CALM, IRRITATED, Chat

ENTRY = {"id": "DE-1", "level": 2, "severity": 0.5, "type": "verbal", "marker": "Listen", "detection": "pattern"}


def test_irritation_bans_the_stock_phrase_that_it_followed_for_a_while():
    chat = Chat()
    chat.say(CALM[0])
    chat.reply("Great question! It leaves at ten.")
    chat.say(IRRITATED)
    assert chat.banned == ["great question"]
    chat.wait(1.9)
    assert '"great question"' in chat.note
    chat.wait(0.2)
    assert chat.note == ""


def test_a_phrase_is_banned_and_allowed_on_request():
    chat = Chat()
    chat.say('stop saying "no worries"')
    assert chat.banned == ["no worries"]
    chat.say('you can say "no worries" again')
    assert chat.note == ""


def _mine(opening, irritated_after_others=False):
    chat = Chat()
    for number in range(5):
        for text in CALM[:2]:
            chat.reply(f"Number {number} it is.")
            chat.say(IRRITATED if irritated_after_others else text, after=1900)
        assert chat.banned == []
        chat.reply(f"{opening}, it is number {number}.")
        chat.say(IRRITATED, after=1900)
    return chat


def test_a_wording_that_keeps_preceding_friction_is_banned_at_its_fifth_sighting():
    chat = _mine("Rest assured my friend")
    assert chat.banned == ["rest assured my friend"]
    chat.wait(48)
    assert chat.banned == []


def test_mining_bans_no_warning_and_nothing_for_someone_who_is_irritated_by_everything():
    assert _mine("The payment failed").banned == []
    assert _mine("Rest assured my friend", irritated_after_others=True).banned == []


def _with_incidents(*minutes):
    chat = Chat()
    chat.say(CALM[0])
    chat.profile.incidents = [Incident(chat.now + 60 * at, 1, [], ["over_explain"]) for at in minutes]
    chat.profile.move_signature("over_explain", 0.2, chat.now, 10**6)
    return chat


def test_three_small_signs_together_are_level_two_and_count_once():
    chat = _with_incidents(0, 5, 12)
    for _ in range(2):
        chat.wait(0.5)
        background.settle_if_due(chat.profile, chat.now)
    assert [incident.level for incident in chat.profile.incidents] == [2, 2, 2]
    assert chat.signature("over_explain") == pytest.approx(0.29, abs=0.005)


def test_a_lone_small_sign_is_forgiven_and_the_pass_keeps_its_interval():
    chat = _with_incidents(0)
    chat.wait(1.9)
    assert background.settle_if_due(chat.profile, chat.now)
    chat.wait(0.2)
    assert not background.settle_if_due(chat.profile, chat.now)
    assert chat.profile.incidents[0].level == 1
    chat.say(CALM[1], after=600)
    assert chat.profile.incidents[0].level == 0
    assert chat.signature("over_explain") == pytest.approx(0.19, abs=0.005)


def _write_evidence(text):
    (data_folder() / "friction-evidence.json").write_bytes(text.encode())


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_users_add_a_language(saved):
    entry = ENTRY | {"patterns": {"de": ["Keine Aufzählung"]}, "suggestedConstraints": ["DEFAULT_PROSE"]}
    _write_evidence(saved(json.dumps({"entries": [entry]}, indent=2, ensure_ascii=False)))
    chat = Chat()
    assert chat.say("Das ist keine Aufzählungsliste") == 0
    assert chat.say("Bitte keine Aufzählung mehr") == 2
    assert chat.active == ["DEFAULT_PROSE"]
    assert "DE-1" in chat.profile.incidents[-1].markers


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"entries": [', "line 1 column 14"),
        (json.dumps({"entries": [ENTRY | {"level": 7}]}), r"entries\[0\].level"),
        (json.dumps({"entries": [ENTRY | {"suggestedConstraints": ["BE_NICE"]}]}), "BE_NICE"),
        (json.dumps({"entries": [ENTRY | {"patterns": {"en": list(map(str, range(5001)))}}]}), "limit"),
    ],
    ids=["cut off", "level", "constraint", "too many"],
)
def test_a_slip_in_the_evidence_file_is_named(text, cause):
    _write_evidence(text)
    with pytest.raises(FrictionError, match=cause):
        configuration.compiled()
