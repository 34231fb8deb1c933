import json

import pytest

from frictionloop.hosts.claude_code import codec
from frictionloop.kernel.hook_call import Answer
from tests.support import SAMPLES


def decode(name, **changes):
    return codec.decode(json.loads((SAMPLES / "claude-code" / "hooks" / f"{name}.json").read_bytes()) | changes)


@pytest.mark.parametrize(
    ("name", "changes", "outcome"),
    [
        ("PostToolUse.Bash", {}, "ok"),
        ("PostToolUse.Bash", {"tool_response": {"timedOutAfterMs": 5}}, "unknown"),
        ("PostToolUse.Bash", {"tool_input": {"command": "make", "run_in_background": True}}, "unknown"),
        ("PostToolUseFailure", {}, "failed"),
        ("PostToolUseFailure", {"is_interrupt": True}, "interrupted"),
    ],
)
def test_only_a_command_that_ended_well_is_ok(name, changes, outcome):
    assert decode(name, **changes).tool.outcome == outcome


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [("/deploy", ""), ("/fix never use pip", "never use pip"), ("/etc/hosts is wrong", "/etc/hosts is wrong")],
)
def test_of_a_command_only_the_arguments_were_typed(prompt, typed):
    assert decode("UserPromptSubmit", prompt=prompt).text == typed


def test_the_project_is_where_the_conversation_started(monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", "/home/dev/shop")
    call = decode("PreToolUse.Bash", cwd="/srv")
    assert (call.folder, call.cwd) == ("/home/dev/shop", "/srv")


@pytest.mark.parametrize("name", ["Stop", "SessionEnd.clear"])
def test_context_is_dropped_where_it_would_cost_a_call_or_be_an_error(name):
    answer = Answer()
    answer.tell_model("more")
    assert codec.encode(decode(name), answer) is None
