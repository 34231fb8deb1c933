"""JSON from the standard library's C half alone. Importing `json` would double a hook's time."""

from _json import encode_basestring, encode_basestring_ascii, make_encoder, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn


class _Options:
    strict = False
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scan = make_scanner(_Options)  # type: ignore[arg-type]  # it needs only those attributes


def loads(text: str) -> "Any":
    """The first value in the text. Raises ValueError when there is no whole one."""
    try:
        return _scan(text.lstrip("\ufeff \t\r\n"), 0)[0]
    # The scanner's own error class lives in `json`; while that is not imported, some versions raise SystemError.
    except (StopIteration, SystemError, RecursionError) as error:
        raise ValueError("not a whole JSON value") from error


def dumps(value: object) -> str:
    """One line of ASCII."""
    return _encode(value, encode_basestring_ascii, ": ", ", ")


def compact(value: object) -> str:
    """One line without spaces, in which other scripts stay readable."""
    return _encode(value, encode_basestring, ":", ",")


def _encode(value: object, quote: "Callable[[str], str]", colon: str, comma: str) -> str:
    encoder = make_encoder(None, _refuse, quote, None, colon, comma, sort_keys=False, skipkeys=False, allow_nan=False)
    try:
        return "".join(encoder(value, 0))
    except ValueError as error:
        raise ValueError(f"JSON cannot hold this ({error})") from error


def _refuse(value: object) -> "NoReturn":
    raise ValueError(type(value).__name__)
