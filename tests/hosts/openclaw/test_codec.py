import pytest

from frictionloop.hosts.openclaw.codec import decode, encode
from frictionloop.kernel.hook_call import Answer
from tests.hosts.openclaw.support import enveloped, payload, prompt, recorded


def _calls(name, event):
    return [call for each in recorded(name) if (call := decode(each)) and call.event == event]


@pytest.mark.parametrize("release", ["2026.9.6", "2026.4.2"])
def test_a_message_its_prompt_and_its_reply_have_one_sender(release):
    for event in ("message", "prompt", "finish"):
        assert _calls(f"chat-{release}", event)[0].sender == "telegram:default:1001"
    assert _calls(f"chat-{release}", "prompt")[0].text == "Hello there"


def test_no_automatic_turn_has_a_persons_words():
    heard = [call.text for call in _calls("automation-and-errors-2026.9.6", "prompt")]
    assert heard == ["hello from web chat", "hello from the CLI"]
    assert not any("REVISION" in call.text for call in _calls("chat-2026.9.6", "prompt"))
    assert decode(prompt("no, use uv", sender="", trigger="cron")) is None
    assert decode(prompt("[OpenClaw heartbeat poll]")).text == ""


def test_the_owner_is_known_from_the_settings_or_the_history():
    assert decode(prompt("hi")).owner
    assert not decode(prompt("hi", sender="1002")).owner
    assert not decode(prompt("hi", channel="discord")).owner
    owners = {call.text: call.owner for call in _calls("chat-2026.9.6", "prompt")}
    assert owners["No, I already told you. Please run the allowed tool."]
    assert not owners["Bob here in a DM"]


def test_typed_metadata_does_not_change_who_the_sender_is():
    call = decode(prompt(enveloped("hi", sender_id="1001"), sender="1002"))
    assert (call.sender, call.owner) == ("telegram:default:1002", False)


def test_a_chat_message_from_nobody_in_particular_is_not_the_local_persons():
    assert decode(prompt("hi", sender="", channel="telegram")) is None
    assert decode(prompt("hi", sender="")).sender == ""


def test_incognito_conversations_are_left_alone():
    assert decode(prompt("stop with the lists", sessionKey="agent:main:incognito-7")) is None


def test_a_failed_model_call_is_no_reply():
    assert {call.reply for call in _calls("automation-and-errors-2026.9.6", "finish")} == {""}


@pytest.mark.parametrize(
    ("details", "outcome"), [({"exitCode": 0}, "ok"), ({"exitCode": 2}, "failed"), ({"status": "running"}, "unknown")]
)
def test_a_commands_outcome(details, outcome):
    event = {"toolName": "exec", "params": {"command": "ls", "workdir": "sub"}, "result": {"details": details}}
    call = decode(payload("after_tool_call", event, workspaceDir="/work"))
    assert (call.tool.command, call.cwd, call.tool.outcome) == ("ls", "/work/sub", outcome)


def test_an_edit():
    given = {"path": "a.py", "edits": [{"oldText": "1", "newText": "2"}, {"oldText": "3", "newText": "4"}]}
    (change,) = decode(payload("before_tool_call", {"toolName": "edit", "params": given})).tool.changes
    assert (change.path, change.old, change.new) == ("a.py", "1\n3", "2\n4")


def test_style_goes_last_in_the_system_context_unless_asked_otherwise():
    call, answer = decode(prompt("hi")), Answer()
    assert encode(call, answer) is None
    answer.style, answer.context = "style", "recall"
    assert encode(call, answer) == {"appendSystemContext": "style", "appendContext": "recall"}
    answer.style_first = True
    assert encode(call, answer) == {"prependSystemContext": "style", "appendContext": "recall"}


def test_the_web_chat_is_the_operators_unless_a_guest_has_written_in_it():
    guest = {"role": "user", "__openclaw": {"senderIsOwner": False, "transport": {"clients": [{"id": "webchat-ui"}]}}}
    shared = {"prompt": "hi", "messages": [guest]}
    assert decode(prompt("hi", sender="cli", channel="webchat")).owner
    assert decode(prompt("hi", sender="", channel="webchat")).owner
    assert not decode(payload("before_prompt_build", shared, sender="cli", channel="webchat")).owner
    assert decode(payload("before_prompt_build", shared, sender="", channel="webchat")) is None
