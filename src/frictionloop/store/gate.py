"""The one way into the store: every string is redacted first."""

from collections.abc import Iterable, Sequence
from itertools import filterfalse

import msgspec
from msgspec import Struct

from frictionloop.kernel.redaction import redact, redactions
from frictionloop.phrasing import storable

Value = str | int | float | bytes | None
Rows = list[Sequence[Value]]


class Cleared(Struct):
    """Rows that have passed the gate."""

    rows: Rows


def clear(rows: Iterable[Sequence[Value]]) -> Cleared:
    return clear_tables(list(rows))[0]


def clear_tables(*tables: Rows) -> list[Cleared]:
    # Rows repeat their project, folder and branch, so each distinct string is examined once.
    values = set().union(*(row for rows in tables for row in rows))
    texts = [value for value in values if isinstance(value, str)]
    changed = dict[Value, Value](redactions(texts).items())
    for text in filterfalse(str.isascii, texts):
        if storable(text) != text:
            changed[text] = storable(redact(text))
    if not changed:
        return [Cleared(rows) for rows in tables]
    return [Cleared([tuple(map(changed.get, row, row)) for row in rows]) for rows in tables]


def clear_document(document: Struct) -> bytes:
    """A nested value for one column, with every string in it redacted."""
    tree = msgspec.to_builtins(document)
    return msgspec.msgpack.encode(_replaced(tree, changed) if (changed := redactions(_strings(tree))) else tree)


def _strings(tree: object) -> set[str]:
    found, open_nodes = set(), [tree]
    for node in open_nodes:
        if type(node) is str:
            found.add(node)
        elif type(node) is list or type(node) is tuple:
            open_nodes += node
        elif type(node) is dict:
            open_nodes += node.values()
    return found


def _replaced(tree: object, changed: dict[str, str]) -> object:
    if isinstance(tree, dict):
        return {key: _replaced(value, changed) for key, value in tree.items()}
    if isinstance(tree, list | tuple):
        return [_replaced(value, changed) for value in tree]
    return changed.get(tree, tree) if isinstance(tree, str) else tree
