"""Editing a host's JSON settings as a guest: every byte that is not ours stays as it was.

Items are spliced in at the end of their container and spliced out again, so removing ours restores the file exactly.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from frictionloop.errors import FrictionError
from frictionloop.files import write_atomically

Keys = tuple[str | int, ...]

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|(//[^\r\n]*|/\*.*?\*/)', re.DOTALL)
_GAP = re.compile(r"[\s,:\ufeff]*")
_DECODER = json.JSONDecoder()


class Item(NamedTuple):
    key: str | int
    start: int  # of its key, in an object
    value: int
    end: int


class SettingsFile:
    """One JSON document. `comments` is for hosts that allow them."""

    def __init__(self, path: Path, *, comments: bool = False) -> None:
        self.path = path
        self._comments = comments
        try:
            saved = path.read_bytes().decode("utf-8") if path.exists() else ""
        except UnicodeDecodeError as error:
            raise FrictionError(f"{path} is not UTF-8 text (byte {error.start}). Nothing was changed.") from error
        self.text = saved if saved.strip("\ufeff \t\r\n") else "{}\n"
        self._loaded = self.text
        if not isinstance(self.get(), dict):
            raise FrictionError(f"{path}, line 1: settings must be a JSON object. Nothing was changed.")

    def get(self, *keys: str | int) -> Any:
        """The value under these keys, or None."""
        value = self._document()
        try:
            for key in keys:
                value = value[key]
        except (LookupError, TypeError):
            return None
        return value

    def set(self, keys: tuple[str, ...], value: object) -> None:
        """Give a key this value, making the objects that lead to it."""
        parent = self.get(*keys[:-1])
        if parent is None:
            self.set(keys[:-1], {keys[-1]: value})
        elif not isinstance(parent, dict):
            raise self._wrong_type(keys[:-1], "an object")
        elif keys[-1] not in parent:
            self._insert(keys[:-1], f"{json.dumps(keys[-1])}: ", value)
        elif parent[keys[-1]] != value:
            self.replace(keys, value)

    def append(self, keys: tuple[str, ...], value: object) -> None:
        """Add to the end of a list, making it if need be."""
        present = self.get(*keys)
        if present is None:
            self.set(keys, [value])
        elif isinstance(present, list):
            self._insert(keys, "", value)
        else:
            raise self._wrong_type(keys, "a list")

    def replace(self, keys: Keys, value: object) -> None:
        self.rewrite(keys, self._format(value, self._margin(self._find(keys).start)))

    def written(self, keys: Keys) -> str:
        """A value exactly as the file has it."""
        item = self._find(keys)
        return self.text[item.value : item.end]

    def rewrite(self, keys: Keys, written: str) -> None:
        item = self._find(keys)
        self._splice(item.value, item.end, written)

    def remove(self, *keys: str | int) -> None:
        container, item = self._find(keys[:-1]), self._find(keys)
        items = list(self._items(container.value))
        at = items.index(item)
        plain = self._plain()
        start = len(plain[: item.start].rstrip())
        if self.text[start : item.start].strip():  # a comment stands before it, and stays
            start = len(self.text[: item.start].rstrip())
        if len(items) == 1 and not self.text[item.end : container.end - 1].strip() and start == container.value + 1:
            self._splice(start, container.end - 1, "")
        elif at == 0:
            self._splice(item.start, items[1].start if len(items) > 1 else item.end, "")
        else:
            self._splice(start, item.end, "")
            comma = plain.index(",", items[at - 1].end)
            self._splice(comma, comma + 1, "")

    def save(self) -> bool:
        """Write it if it changed, and say whether it did."""
        if self.text == self._loaded:
            return False
        self.get()  # never write what we could not read back
        write_atomically(self.path, self.text.encode())
        self._loaded = self.text
        return True

    def _document(self) -> Any:
        try:
            return json.loads(self._plain().removeprefix("\ufeff"))
        except json.JSONDecodeError as error:
            raise FrictionError(
                f"{self.path}, line {error.lineno}, column {error.colno}: this is not valid JSON ({error.msg}). "
                "Nothing was changed. Fix it and try again."
            ) from error

    def _plain(self) -> str:
        """The text with its comments blanked, so that offsets are the same in both."""
        if not self._comments:
            return self.text
        return _STRING_OR_COMMENT.sub(lambda match: re.sub(r".", " ", match[0]) if match[1] else match[0], self.text)

    def _items(self, opening: int) -> Iterator[Item]:
        plain, at, number = self._plain(), opening + 1, 0
        while plain[start := _skip(plain, at)] not in "}]":
            key, value = number, start
            if plain[opening] == "{":
                key, after = _DECODER.raw_decode(plain, start)
                value = _skip(plain, after)
            at, number = _DECODER.raw_decode(plain, value)[1], number + 1
            yield Item(key, start, value, at)

    def _find(self, keys: Keys) -> Item:
        plain = self._plain()
        item = Item("", plain.index("{"), plain.index("{"), plain.rindex("}") + 1)
        for key in keys:
            item = [each for each in self._items(item.value) if each.key == key][-1]  # of twins, parsers take the last
        return item

    def _insert(self, keys: Keys, label: str, value: object) -> None:
        container = self._find(keys)
        items = list(self._items(container.value))
        newline = self._newline()
        inside = len(self.text[: container.end - 1].rstrip())
        if not items:
            outer = self._margin(container.start) or ""
            margin = outer + self._indent()
            added = f"{newline}{margin}{label}{self._format(value, margin)}{newline}{outer}"
            self._splice(inside, container.end - 1, added)
            return
        own_line = self._margin(items[-1].start)
        gap = " " if own_line is None else newline + own_line
        self._splice(
            inside if own_line is not None else items[-1].end, None, gap + label + self._format(value, own_line)
        )
        self._splice(items[-1].end, None, ",")

    def _format(self, value: object, margin: str | None) -> str:
        if margin is None:
            return json.dumps(value, ensure_ascii=False)
        return json.dumps(value, ensure_ascii=False, indent=self._indent()).replace("\n", self._newline() + margin)

    def _margin(self, at: int) -> str | None:
        """The white space before something that starts its line; None if it does not."""
        before = self.text[self.text.rfind("\n", 0, at) + 1 : at].removeprefix("\ufeff")
        return None if before.strip() else before

    def _indent(self) -> str:
        found = re.search(r'\n([ \t]+)"', self.text)
        return found[1] if found else "  "

    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def _splice(self, start: int, end: int | None, new: str) -> None:
        self.text = self.text[:start] + new + self.text[start if end is None else end :]

    def _wrong_type(self, keys: Keys, expected: str) -> FrictionError:
        line = self.text.count("\n", 0, self._find(keys).start) + 1
        return FrictionError(f"{self.path}, line {line}: {keys[-1]!r} must be {expected}. Nothing was changed.")


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at
