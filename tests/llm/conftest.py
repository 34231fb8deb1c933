import pytest

from frictionloop.llm import calls


@pytest.fixture(autouse=True)
def no_waiting_between_attempts(monkeypatch):
    monkeypatch.setattr(calls, "PAUSES", (0,) * len(calls.PAUSES))
