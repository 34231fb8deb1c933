"""`fl detect`: the words detector as a filter of JSON lines."""

import json
from typing import Any, BinaryIO

import click
import msgspec

from frictionloop.errors import FrictionError
from frictionloop.kernel.scoring import judge

_FIELDS = ("friction", "kind", "confidence", "score", "durable", "level")


class _Turn(msgspec.Struct):
    id: str | int
    text: str
    prev_assistant: str = ""
    prev_tools: tuple[str, ...] = ()
    after_interrupt: bool = False
    via: str = "prompt"
    n: int = 1
    next_assistant: str = ""


@click.command("detect")
@click.argument("file", type=click.File("rb"), default="-")
def detect(file: BinaryIO) -> None:
    """Judge turns given as JSON lines, from FILE or standard input.

    Each line has `id` and `text`, and may have prev_assistant, prev_tools, after_interrupt, via, n and
    next_assistant. Each answer has id, friction, kind, confidence, score, durable and level. Nothing is stored.

    \b
        echo '{"id": 1, "text": "no, use uv, not pip"}' | fl detect
    """
    for number, line in enumerate(file, 1):
        if line.strip():
            context = msgspec.structs.asdict(_parse(line, number))
            turn_id = context.pop("id")
            judgement = judge(**context)
            click.echo(json.dumps({"id": turn_id} | {name: getattr(judgement, name) for name in _FIELDS}))


def _parse(line: bytes, number: int) -> _Turn:
    try:
        # Unlike msgspec, json takes the lone surrogates that real transcripts hold.
        record: Any = json.loads(line.decode("utf-8-sig"))
        if isinstance(record, dict):
            record = {key: value for key, value in record.items() if value is not None}
        return msgspec.convert(record, _Turn, strict=False)
    except UnicodeDecodeError as error:
        raise FrictionError(f"line {number} is not UTF-8 text. Save it as UTF-8.") from error
    except json.JSONDecodeError as error:
        raise FrictionError(f"line {number} is not JSON: {error.msg} at column {error.pos + 1}") from error
    except (ValueError, RecursionError) as error:
        raise FrictionError(f'line {number} is not a turn such as {{"id": 1, "text": "..."}}: {error}') from error
