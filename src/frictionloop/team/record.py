"""The one file that a member publishes, and the checks on one that someone else published."""

from datetime import date
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from frictionloop.detect.shareable import shareable
from frictionloop.store.team import MOST, Outcome, Proposal

MAX_BYTES = 128 * 1024
MAX_STUMBLES = 200
MAX_PROPOSALS = 30
MAX_OUTCOMES = 200


class Stumble(Struct, gc=False):
    cause: str
    signature: str
    conversations: Annotated[int, Meta(ge=1, le=MOST)]
    week: date  # the Monday of the week in which it was last met; a finer time would say who was at work

    def __post_init__(self) -> None:
        _check_signature(self.cause, self.signature)


class Record(Struct):
    version: Literal[1]
    stumbles: Annotated[list[Stumble], Meta(max_length=MAX_STUMBLES)]
    proposals: Annotated[list[Proposal], Meta(max_length=MAX_PROPOSALS)]
    outcomes: Annotated[list[Outcome], Meta(max_length=MAX_OUTCOMES)]


def encode(record: Record) -> str:
    return msgspec.json.format(msgspec.json.encode(record), indent=1).decode() + "\n"


def decode(data: bytes) -> Record:
    """Raises ValueError, with a reason, on anything that `encode` could not have written."""
    try:
        record = msgspec.json.decode(data, type=Record)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from error
    for proposal in record.proposals:
        if proposal.signature or proposal.cause:
            _check_signature(proposal.cause, proposal.signature)
    # Otherwise one member could count as many.
    for keys in ([(e.cause, e.signature) for e in record.stumbles], [each.rule for each in record.outcomes]):
        if len(set(keys)) < len(keys):
            raise ValueError("it lists something twice")
    return record


def _check_signature(cause: str, signature: str) -> None:
    if not signature or shareable(cause, signature) != signature:
        raise ValueError("a signature holds more than a program, a subcommand and a flag")
