"""Ask any server that speaks OpenAI's chat completions."""

import time
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from frictionloop.config import Llm, config_path
from frictionloop.errors import FrictionError
from frictionloop.hosts.headless import Answer, CallFailed, Purpose, Question

PACK_BYTES = 60_000
LOCAL_PACK_BYTES = 6_000  # local servers often run with a context of 4,096 tokens, and some cut a prompt silently
MAX_REPLY_BYTES = 4_000_000


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message


class _Usage(Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float | None = None


class _Completion(Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


class Server:
    def __init__(self, base_url: str, key: str, models: dict[Purpose, str], settings: Llm) -> None:
        self.name = _hostname(base_url)
        self._local = self.name in ("localhost", "127.0.0.1", "::1")
        self.destination = "the model server on this machine" if self._local else self.name
        self.pack_bytes = settings.pack_bytes or (LOCAL_PACK_BYTES if self._local else PACK_BYTES)
        self._url = base_url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._key = key
        self._models = models
        self._timeout = settings.timeout_seconds
        # Servers differ in how far they can hold a model to JSON. One that refuses a form is next offered a weaker one.
        self._forms = ["json_schema", "json_object", ""]

    def ask(self, question: Question) -> Answer:
        status, body = self._post(self._request(question))
        if status != 200:
            raise self._failure(status, body.decode("utf-8", "replace"))
        try:
            completion = msgspec.json.decode(body, type=_Completion)
            choice = completion.choices[0]
        except (msgspec.DecodeError, IndexError) as error:
            raise CallFailed("the reply is not a chat completion; check [llm] base_url", lasting=True) from error
        usage = completion.usage or _Usage()
        return Answer(choice.message.content or "", usage.prompt_tokens, usage.completion_tokens, usage.cost or 0.0)

    def _request(self, question: Question) -> dict[str, Any]:
        messages = [{"role": "system", "content": question.instructions}, {"role": "user", "content": question.text}]
        request: dict[str, Any] = {"model": self._models[question.purpose], "messages": messages}
        if form := self._forms[0]:
            request["response_format"] = {"type": form}
        if form == "json_schema":
            request["response_format"][form] = {"name": "answer", "strict": True, "schema": question.schema}
        return request

    def _post(self, request: dict[str, Any]) -> tuple[int, bytes]:
        import httpx

        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        too_slow = CallFailed(f"no answer in {self._timeout:g} s ([llm] timeout_seconds)", lasting=True)
        deadline, body = time.monotonic() + self._timeout, b""
        try:
            # What is meant for this machine must not travel through a proxy.
            with httpx.stream(
                "POST", self._url, json=request, headers=headers, timeout=self._timeout, trust_env=not self._local
            ) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if time.monotonic() > deadline:
                        raise too_slow
                    if len(body) > MAX_REPLY_BYTES:
                        raise CallFailed(f"the reply is over {MAX_REPLY_BYTES:,} bytes", lasting=True)
                return response.status_code, body
        except httpx.TimeoutException as error:
            raise too_slow from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise CallFailed(self._without_key(f"could not connect ({error})")) from error

    def _failure(self, status: int, body: str) -> CallFailed:
        message = f"HTTP {status}: {self._without_key(body)}"
        if status in (400, 422) and self._forms[0] and any(word in body for word in ("response_format", "json_")):
            self._forms.pop(0)
            return CallFailed(message)
        if status in (400, 413) and "context" in body:
            message = f"the pack is too long for this model; lower [llm] pack_bytes. {message}"
        return CallFailed(message, lasting=status < 500 and status not in (408, 429))

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if self._key else text


def _hostname(base_url: str) -> str:
    problem = FrictionError(f"{config_path()}: [llm] base_url must be an address such as http://localhost:8080/v1.")
    try:
        address = urlsplit(base_url)
    except ValueError as error:
        raise problem from error
    if address.scheme not in ("http", "https") or not address.hostname:
        raise problem
    return address.hostname
