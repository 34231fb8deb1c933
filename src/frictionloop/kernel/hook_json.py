"""JSON from the standard library's C half alone. Importing `json` would double a hook's time."""

from _json import encode_basestring_ascii, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = False
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scan = make_scanner(_Options)  # type: ignore[arg-type]


def loads(text: str) -> "Any":
    """The first value in the text. Raises ValueError when there is no whole one."""
    try:
        return _scan(text.lstrip("\ufeff \t\r\n"), 0)[0]
    # The scanner's own error class lives in `json`; while that is not imported, some versions raise SystemError.
    except (StopIteration, SystemError, RecursionError) as error:
        raise ValueError("not a whole JSON value") from error


def dumps(value: object) -> str:
    """One line of ASCII."""
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ", ".join([f"{dumps(key)}: {dumps(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(dumps, value)) + "]"
    return "null" if value is None else repr(value).lower()
