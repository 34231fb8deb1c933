"""What `fl review` was asked to do, and the files that it was given."""

from typing import BinaryIO

from msgspec import Struct

from frictionloop.errors import FrictionError

MAX_INPUT_BYTES = 4_000_000


class Options(Struct):
    project: str | None
    all_projects: bool
    limit: int
    pr: bool
    quotes: bool
    yes: bool
    dry_run: bool
    create: bool
    agent: str | None
    no_model: bool
    afresh: bool
    pack: bool
    themes: BinaryIO | None
    decide: BinaryIO | None
    as_json: bool


def read_input(file: BinaryIO) -> str:
    data = file.read(MAX_INPUT_BYTES + 1)
    if len(data) > MAX_INPUT_BYTES:
        raise FrictionError(f"{file.name} is over the limit of {MAX_INPUT_BYTES // 1_000_000} MB.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FrictionError(f"{file.name} is not UTF-8 text. Save it as UTF-8.") from error
