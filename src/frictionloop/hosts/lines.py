"""Streaming JSON lines from a bookmark, in bounded memory."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, TypeVar
from zlib import crc32

import msgspec
from msgspec.json import Decoder

from frictionloop.hosts.protocol import Bookmark
from frictionloop.model import LATEST_TIME, OUTPUT_CHARS

T = TypeVar("T")

LINE_LIMIT = 64 * 1024 * 1024
_BUFFER = 512 * 1024
_FINGERPRINT_BYTES = 4096
_HUGE = 16 * 1024 * 1024
_KEPT_END = 64 * 1024
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)  # `timestamp()` makes one at each call


def records(path: Path, bookmark: Bookmark, decoder: Decoder[T]) -> Iterator[T]:
    """Each record after the bookmark, or from the start when the file has been replaced since."""
    with _opened_at(path, bookmark) as file:
        yield from stream_records(file, bookmark, decoder)


def runs_of_records(path: Path, bookmark: Bookmark, decoder: Decoder[T]) -> Iterator[list[T]]:
    """The same records, many to a call of the decoder, for a reader that need not know where each one ends."""
    with _opened_at(path, bookmark) as file:
        while piece := file.read(_BUFFER):
            start, size = bookmark.offset, piece.rfind(b"\n") + 1
            try:
                run = decoder.decode_lines(memoryview(piece)[:size])
            except (ValueError, RecursionError):
                run = []
            if run:
                bookmark.offset += size
            else:  # a bad line, a very long one or the last one
                file.seek(start)
                for record in stream_records(file, bookmark, decoder):
                    run.append(record)
                    if bookmark.offset >= start + size:
                        break
                if not run:
                    return
            file.seek(bookmark.offset)
            yield run


@contextmanager
def _opened_at(path: Path, bookmark: Bookmark) -> Iterator[IO[bytes]]:
    with path.open("rb", buffering=_BUFFER // 8) as file:
        first_line = crc32(file.readline(_FINGERPRINT_BYTES).rstrip())
        file.seek(max(bookmark.offset - 1, 0))
        same_file = bookmark.first_line in (None, first_line) and file.read(1) in (b"\n", b"\r", b"}")
        if bookmark.offset and not same_file:
            bookmark.offset = bookmark.bad_lines = bookmark.long_lines = 0
            bookmark.notes.clear()
        bookmark.first_line = first_line
        file.seek(bookmark.offset)
        yield file


def stream_records(file: IO[bytes], bookmark: Bookmark, decoder: Decoder[T]) -> Iterator[T]:
    """Each record of an open stream. A last line that is still being written is left for the next scan."""
    while line := file.readline(LINE_LIMIT):
        size = len(line)
        if size == LINE_LIMIT and not line.endswith(b"\n"):
            del line
            bookmark.offset += size + _skip_line(file)
            bookmark.long_lines += 1
            continue
        record = decode(line, decoder)
        if record is None and not line.endswith(b"\n"):
            return
        bookmark.offset += size
        if record is not None:
            yield record
        elif not line.isspace():
            bookmark.bad_lines += 1


def _skip_line(file: IO[bytes]) -> int:
    skipped = 0
    while piece := file.readline(_BUFFER):
        skipped += len(piece)
        if piece.endswith(b"\n"):
            break
    return skipped


def decode(data: bytes | msgspec.Raw, decoder: Decoder[T]) -> T | None:
    """One JSON document, or None when it is not of the decoder's shape."""
    if len(data) > _HUGE:
        data = _without_middles(memoryview(data))
    try:
        return decoder.decode(data)
    except (msgspec.ValidationError, RecursionError):
        return None
    except ValueError:
        pass
    # msgspec rejects the lone surrogates that agents write when they cut text in the middle of an emoji.
    try:
        value = json.loads(str(data, "utf-8-sig", "replace"))
        return decoder.decode(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return None


def _without_middles(data: memoryview) -> bytes:
    """The document with both ends of each long string. Decoded whole, one emoji makes it four times as large."""
    kept, position = [], 0
    for string in re.finditer(rb'"(?:[^"\\]++|\\.)*+"?', data):
        start, end = string.span()
        if end - start > 4 * _KEPT_END:
            # Not within an escape, nor within a character's bytes.
            between = re.compile(rb"(?<!\\)(?=\\)|(?<=[^\\]{6})(?![\x80-\xbf])")
            head, tail = (between.search(data, at, end - 1) for at in (start + _KEPT_END, end - _KEPT_END))
            if head and tail:
                kept.append(data[position : head.start()])
                position = tail.start()
    return b"".join([*kept, data[position:]])


def seconds(timestamp: str | None) -> float:
    """An ISO 8601 time as Unix seconds; 0 when there is none to show. A step with time 0 takes its neighbour's."""
    try:
        moment = datetime.fromisoformat(timestamp or "")
    except ValueError:
        return 0.0
    time = ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH).total_seconds()
    return time if 0 < time < LATEST_TIME else 0.0


def excerpt(output: str) -> str:
    """Both ends of a command's output: an error comes first, or after all that the chain printed before it."""
    half = OUTPUT_CHARS // 2 - 1
    return output if len(output) <= OUTPUT_CHARS else f"{output[:half]}\n{output[-half:]}"
