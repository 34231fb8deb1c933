"""What an adapter provides so that its agent can answer one question: no tools, no hooks, no project files."""

from pathlib import Path
from typing import Any, Literal, Protocol

from msgspec import Struct

from frictionloop.errors import FrictionError
from frictionloop.hosts import parts

Purpose = Literal["draft", "classify"]


class Question(Struct, kw_only=True):
    purpose: Purpose
    instructions: str
    text: str
    schema: dict[str, Any]  # of the answer


class Answer(Struct):
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float = 0.0


class Invocation(Struct, kw_only=True):
    """How to run the client in a folder of ours. The question's text goes to its standard input."""

    arguments: list[str]
    files: dict[str, str]  # written into that folder first
    environment: dict[str, str] = {}


class CallFailed(FrictionError):
    """The model gave no usable answer. `lasting` means that asking again would not help."""

    def __init__(self, message: str, lasting: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting


class Headless(Protocol):
    PROGRAM: str

    def invocation(self, question: Question, model: str, folder: Path) -> Invocation:
        """An empty model means the adapter's choice for that purpose."""

    def answer(self, output: str) -> Answer:
        """Read the client's standard output. Raises CallFailed, or msgspec's DecodeError."""


def clients() -> dict[str, Headless]:
    return parts("headless")
