import os

import pytest

from frictionloop.config import Llm
from frictionloop.errors import FrictionError
from frictionloop.hosts.headless import CallFailed
from frictionloop.llm import backends, calls, prompts
from frictionloop.llm.reply import Reply
from frictionloop.llm.usage import describe, usage
from tests.llm.support import StubAgent, chat_server, completion, configure, put_on_path

QUESTION = prompts.grouping("# Items\n1a no, use uv\n")
EMPTY = '{"lessons": [], "themes": []}'


def ask(store, daily_calls=10, **settings):
    return calls.ask(
        store, backends.configured(Llm(**settings)), QUESTION, lambda text: calls.parse(text, Reply), daily_calls
    )


def test_a_server_gets_the_key_from_the_environment_and_the_model_for_the_purpose(store, monkeypatch):
    monkeypatch.setenv("MY_KEY", "made-up-key")
    with chat_server(completion(EMPTY)) as (url, requests):
        configure(base_url=url)
        assert (
            ask(store, base_url=url + "/", api_key_env="MY_KEY", draft_model="big", classify_model="small").themes == []
        )
    [request] = requests
    assert (request["path"], request["key"], request["model"]) == ("/v1/chat/completions", "Bearer made-up-key", "big")
    assert request["response_format"]["json_schema"]["schema"] == QUESTION.schema
    used = usage(store)
    assert used.month_bytes == sum(len(message["content"].encode()) for message in request["messages"])
    assert "1 of 40 calls today" in describe(used) and "16 tokens" in describe(used)


def test_a_server_that_knows_no_schemas_is_offered_a_weaker_form(store):
    with chat_server((400, {"error": "This response_format type is unavailable"}), completion(EMPTY)) as (
        url,
        requests,
    ):
        ask(store, base_url=url)
    assert [request["response_format"]["type"] for request in requests] == ["json_schema", "json_object"]


@pytest.mark.parametrize(
    ("reply", "attempts", "message"),
    [
        ((500, {}), 3, "HTTP 500"),
        ((429, {}), 3, "HTTP 429"),
        ((401, {"error": "made-up-key is not valid"}), 1, "HTTP 401"),
        ((400, {"error": "exceeds the available context size"}), 1, "lower [llm] pack_bytes"),
        ((200, {"hello": 1}), 1, "not a chat completion"),
        (completion("I cannot help."), 3, "holds no JSON object"),
    ],
)
def test_retries_are_bounded_and_only_for_what_may_pass(store, reply, attempts, message):
    with chat_server(reply) as (url, requests), pytest.raises(CallFailed) as failure:
        ask(store, base_url=url, api_key="made-up-key")
    assert len(requests) == usage(store).month_failed == attempts
    assert message in str(failure.value) and "made-up-key" not in str(failure.value) + usage(store).last_error


def test_retries_count_towards_the_cap(store):
    with chat_server((500, {})) as (url, requests), pytest.raises(calls.CapReached, match="HTTP 500"):
        ask(store, daily_calls=2, base_url=url)
    assert len(requests) == 2


def test_a_local_server_is_never_reached_through_a_proxy(store, monkeypatch):
    with chat_server((500, {})) as (proxy, proxied), chat_server(completion(EMPTY)) as (url, _):
        monkeypatch.setenv("HTTP_PROXY", proxy.removesuffix("/v1"))
        ask(store, base_url=url)
    assert not proxied


def test_an_agent_that_hangs_is_ended(store):
    stub = StubAgent(sleep=60)
    with pytest.raises(CallFailed, match="no answer in 1 s"):
        ask(store, provider="claude", timeout_seconds=1)
    with pytest.raises(ProcessLookupError):
        os.kill(stub.calls[0]["pid"], 0)


def test_an_agent_that_is_missing_or_crashes_is_named(store):
    with pytest.raises(CallFailed, match="`codex` is not on PATH"):
        ask(store, provider="codex")
    put_on_path("codex", "echo 'unknown option --json' >&2; exit 2")
    with pytest.raises(CallFailed, match="codex failed: exit 2: unknown option --json"):
        ask(store, provider="codex")


@pytest.mark.parametrize(
    "settings", [{}, {"provider": "none", "base_url": "http://localhost/v1"}, {"provider": "deepseek"}]
)
def test_these_settings_send_nothing(settings):
    assert backends.configured(Llm(**settings)) is None


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"api_key": "k"}, "needs a base_url"),
        ({"provider": "cluade"}, "claude, codex, gemini"),
        ({"base_url": "localhost:8080"}, "must be an address"),
        ({"base_url": "http://localhost/v1", "api_key_env": "UNSET"}, "UNSET, which is not set"),
    ],
)
def test_unclear_settings_are_refused(settings, message):
    with pytest.raises(FrictionError, match=message):
        backends.configured(Llm(**settings))


@pytest.mark.parametrize(
    "text",
    [
        'Here you are:\n```json\n{"themes": [1]}\n```\nAnything else?',
        '<think>perhaps {"themes": []}</think>{"themes": [1]}',
        '{"note": "first"} then {"themes": [1], "more": "\\ud83d"}',
    ],
)
def test_json_is_found_among_prose(text):
    assert calls.parse(text, Reply).themes == [1]


def test_one_process_asks_at_a_time(store):
    with calls.sole_caller(store), pytest.raises(calls.Busy), calls.sole_caller(store):
        pass
