"""openclaw.json. It is JSON5: people write comments, bare keys and trailing commas in it, and all of that stays."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from frictionloop.errors import FrictionError
from frictionloop.hosts.openclaw.places import config_file, expanded, usual_workspace
from frictionloop.hosts.settings import Item, Keys, SettingsFile

_TOKEN = re.compile(
    r"""(?P<skip>//[^\r\n]*|/\*.*?\*/|[\s,:\ufeff]+)|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[][{}]|[^][{}\s,:/]+""",
    re.DOTALL,
)


def open_config() -> SettingsFile:
    path = Path(config_file())
    try:
        return SettingsFile(path)
    except FrictionError:
        return _Json5File(path)


def setting(*keys: str) -> Any:
    """One value. None if it is not set or the file is broken, which `fl doctor` reports."""
    try:
        return open_config().get(*keys)
    except (FrictionError, OSError):
        return None


def owners() -> list[Any]:
    listed = setting("commands", "ownerAllowFrom")
    return listed if isinstance(listed, list) else []


def workspace() -> Path:
    chosen = setting("agents", "defaults", "workspace")
    return Path(expanded(chosen) if chosen and isinstance(chosen, str) else usual_workspace())


class _Json5File(SettingsFile):
    """Ours goes first in its container and brings its own comma, so what follows never has to change."""

    def _document(self) -> Any:
        try:
            return _parsed(self.text.removeprefix("\ufeff"))
        except ValueError as error:
            where = str(error).replace("<string>:", "line ", 1)
            raise FrictionError(f"{self.path}, {where}: this is not valid JSON5. Nothing was changed.") from error

    def _plain(self) -> str:
        return _TOKEN.sub(lambda token: " " * len(token[0]) if token[0][0] == "/" else token[0], self.text)

    def _items(self, opening: int) -> Iterator[Item]:
        tokens = (token for token in _TOKEN.finditer(self.text, opening + 1) if not token["skip"])
        for number, first in enumerate(tokens):
            if first[0] in ("]", "}"):
                return
            is_member = self.text[opening] == "{"
            value = last = next(tokens) if is_member else first
            depth = int(value[0] in ("[", "{"))
            while depth:
                last = next(tokens)
                depth += (last[0] in ("[", "{")) - (last[0] in ("]", "}"))
            yield Item(first[0].strip("\"'") if is_member else number, first.start(), value.start(), last.end())

    def _insert(self, keys: Keys, label: str, value: object) -> None:
        self._splice(self._find(keys).value + 1, None, f" {label}{json.dumps(value, ensure_ascii=False)},")

    def remove(self, *keys: str | int) -> None:
        item = self._find(keys)
        comma = re.compile(r"\s*,").match(self._plain(), item.end)
        if comma:
            self._splice(comma.end() - 1, comma.end(), "")
        self._splice(item.start - (self.text[item.start - 1] == " "), item.end, "")


@lru_cache(maxsize=2)
def _parsed(text: str) -> Any:
    import json5

    return json5.loads(text)
