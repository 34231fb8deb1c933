"""The one way into the store: every string is redacted first."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from frictionloop.store.redaction import redact

Value = str | int | float | bytes | None


class Cleared(Struct):
    """Rows that have passed the gate."""

    rows: list[Sequence[Value]]


def clear(rows: Iterable[Sequence[Value]]) -> Cleared:
    # Rows repeat their project, folder and branch, so each distinct string is examined once.
    rows = list(rows)
    texts = {value for row in rows for value in row if type(value) is str}
    changed: dict[Value, Value] = {text: safe for text in texts if (safe := redact(text)) != text}
    if changed:
        rows = [tuple(map(changed.get, row, row)) for row in rows]
    return Cleared(rows)
