"""The one way into the store: every string is redacted first."""

import os
from collections.abc import Iterable, Sequence
from itertools import filterfalse

import msgspec
from msgspec import Struct

from frictionloop.kernel.redaction import MASK, redact, redactions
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
    changed: dict[Value, Value] = {text: safe for text, safe in redactions(texts).items() if not _is_place(text, safe)}
    for text in filterfalse(str.isascii, texts):
        if storable(text) != text:
            changed[text] = storable(redact(text))
    if not changed:
        return [Cleared(rows) for rows in tables]
    return [Cleared([tuple(map(changed.get, row, row)) for row in rows]) for rows in tables]


def _is_place(text: str, safe: str) -> bool:
    """Whether it is a path, and all that looked like a key is the name of a real folder. Projects are found by path."""
    rest = safe.partition(MASK)[2]
    return os.path.isabs(text) and text.endswith(rest) and os.path.isdir(text.removesuffix(rest))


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
