import time

import pytest

from frictionloop.errors import FrictionError
from frictionloop.phrasing import iso
from frictionloop.tone import profiles, report
from frictionloop.tone.imported import adopt


def _old():
    recently, long_ago = iso(time.time() - 3600), iso(time.time() - 10**7)
    triggered = {"DEFAULT_PROSE": recently, "NO_REPETITION": recently, "NO_HELPDESK": long_ago}
    profile = {
        "updatedAt": recently,
        "signatures": {"repetition": 0.1, "over_explain": 0.4},
        "constraints": [{"id": name, "enabled": True, "lastTriggered": at} for name, at in triggered.items()],
        "bannedPhrases": [{"phrase": "shall i", "expiresAt": long_ago}, {"phrase": "rest assured", "expiresAt": None}],
    }
    false = {"markers": ["USER-FORCED-REPEAT"], "constraintsActivated": ["NO_REPETITION"]}
    return profile, [{"timestamp": recently, "level": 2, "signatureDeltas": {"repetition": 0.1}, **false}]


def test_only_what_is_current_and_founded_is_taken():
    assert adopt("1001", *_old())
    (taken,) = report.profiles()
    assert [constraint.id for constraint in taken.constraints] == ["DEFAULT_PROSE"]
    assert [ban.phrase for ban in taken.bans] == ["rest assured"]
    assert (taken.signatures["repetition"], taken.signatures["over_explain"], taken.incidents) == (0, 0.39, [])


def test_it_goes_to_the_sender_with_that_id_and_only_once():
    assert adopt("1001", *_old())
    for sender, expected in (("telegram:default:1002", []), ("telegram:default:1001", ["DEFAULT_PROSE"])):
        with profiles.Editing(sender, time.time()) as profile:
            assert profile.active(time.time()) == expected
    assert not adopt("1001", *_old())
    assert len(profiles.people()) == 2


def test_another_shape_is_refused():
    with pytest.raises(FrictionError, match="updatedAt"):
        adopt("1001", {"updatedAt": 5})
