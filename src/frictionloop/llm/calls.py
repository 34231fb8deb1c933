"""Every call goes through here: one run at a time, bounded retries, and a daily cap that counts each attempt."""

import json
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import msgspec

from frictionloop.errors import FrictionError
from frictionloop.hosts import OWN_CALL_VARIABLE
from frictionloop.hosts.headless import CallFailed, Question
from frictionloop.kernel.redaction import redact
from frictionloop.llm.backends import Backend
from frictionloop.llm.usage import calls_today
from frictionloop.phrasing import clipped, counted
from frictionloop.store import Store, model_calls

T = TypeVar("T")

PAUSES = (0, 0.5, 2)  # seconds before each attempt
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)
_OBJECT_START = re.compile(r'\{\s*"')


class CapReached(FrictionError):
    """Today's calls are used up."""


class Busy(FrictionError):
    """Another process is asking a model."""


@contextmanager
def sole_caller(store: Store) -> Iterator[None]:
    """Two runs at once would send the same items twice."""
    from filelock import FileLock, Timeout

    if os.environ.get(OWN_CALL_VARIABLE):
        raise Busy("This process was started by one of frictionloop's own model calls, so it makes none.")
    try:
        held = FileLock(store.folder / "model.lock").acquire(timeout=0)
    except Timeout as error:
        raise Busy("Another frictionloop process is asking a model. Try again in a minute.") from error
    with held:
        yield


def ask(store: Store, backend: Backend, question: Question, read: Callable[[str], T], daily_calls: int) -> T:
    """What `read` makes of the answer; it raises CallFailed to have another. Raises CapReached or CallFailed."""
    failure = ""
    for pause in PAUSES:
        if calls_today(store) >= daily_calls:
            cap = f"Today's {counted(daily_calls, 'model call')} are used up ([llm] daily_calls)."
            raise CapReached(f"{failure} {cap}".strip())
        time.sleep(pause)
        call = model_calls.start_call(store, backend.name, question.purpose, size(question))
        try:
            answer = backend.ask(question)
            model_calls.record_cost(store, call, answer.prompt_tokens, answer.completion_tokens, answer.cost_usd)
            return read(answer.text)
        except CallFailed as error:
            failure = f"{backend.name} failed: {clipped(' '.join(redact(str(error)).split()), 300).rstrip('.')}."
            model_calls.record_failure(store, call, failure)
            if error.lasting:
                break
    raise CallFailed(failure)


def size(question: Question) -> int:
    return len(question.instructions.encode()) + len(question.text.encode())


def parse(text: str, shape: type[T]) -> T:
    """The first JSON object of that shape. Models put prose, code fences and their own reasoning around it."""
    text = _THINKING.sub("", text)
    problem = ""
    for start in list(_OBJECT_START.finditer(text))[:20]:
        try:
            found, _ = json.JSONDecoder(strict=False).raw_decode(text, start.start())
            # Through bytes, which turns the lone surrogates that JSON allows into plain question marks.
            return msgspec.json.decode(json.dumps(found, ensure_ascii=False).encode("utf-8", "replace"), type=shape)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            problem = problem or str(error)
    raise CallFailed(f"the answer is not the JSON that was asked for ({problem or 'it holds no JSON object'})")
