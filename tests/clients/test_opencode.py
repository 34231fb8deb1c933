"""The history that the real OpenCode writes."""

import json

from tests.clients.harness import Client, mock_model, program

SCRIPT = [
    {
        "match": "run the tests",
        "steps": [{"tool": "bash", "args": {"command": each, "description": "Test"}} for each in ("pyton -V", "ls")],
    }
]
OFFLINE = {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1"}


def test_its_failures_and_corrections_are_found_once(fl, repo, store):
    path = program("opencode", "opencode")
    with mock_model("openai_chat", SCRIPT) as model:
        options = {"baseURL": f"{model.url}/v1", "apiKey": "dummy"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"model": {}}}
        config = {
            "provider": {"mock": provider},
            "model": "mock/model",
            "enabled_providers": ["mock"],
            "autoupdate": False,
        }
        variables = {**OFFLINE, "OPENCODE_CONFIG_CONTENT": json.dumps(config), "PWD": str(repo)}
        opencode = Client(path, model, repo, ["run"], variables)
        opencode.ask("run the tests")
        opencode.ask("no, use uv, not pip", "--continue")
        fl("scan")
        opencode.ask("thanks", "--continue", "--fork")
        fl("scan")
    corrections = [event for event in fl.json("recent") if event["kind"] != "mistake"]
    assert [(event["host"], event["project"], event["quote"]) for event in corrections] == [
        ("opencode", str(repo), "no, use uv, not pip")
    ]
    assert store.column("SELECT outcome FROM actions ORDER BY time") == ["failed", "ok"]
    assert store.value("SELECT count(*) FROM turns") == 3
