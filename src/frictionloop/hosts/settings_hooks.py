"""Our entries in a settings file's `hooks` table, which several hosts lay out alike: event -> list of entries.

An entry is a handler with a `command`, or a group whose own `hooks` list holds such handlers.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from frictionloop.config import home
from frictionloop.files import write_atomically
from frictionloop.hosts.installer import LAUNCHER_NAME
from frictionloop.hosts.settings import Keys, SettingsFile
from frictionloop.kernel.system import data_home
from frictionloop.model import stable_id


class _Receipt(msgspec.Struct):
    """How a file looked before we came, where removing our entries would not say. It holds none of its text."""

    path: str
    existed: bool
    blank: str | None  # the white space that was all it held
    empty: list[tuple[list[str], str]]  # containers that were there with nothing in them, as they were written
    added: list[str]  # top-level keys that came with our entries
    others: str  # a checksum of the hooks that were there. Any that came later may need those keys


def add_hooks(settings: SettingsFile, entries: Mapping[str, object], needs: Mapping[str, object] = {}) -> bool:
    """Make these, one an event, our only entries, and save. `needs` are top-level keys to add where they are missing.

    A new entry goes last, and one that is already right is not touched: a host may tie its approval to both.
    """
    first = not our_commands(settings)
    receipt = _receipt(settings, [key for key in needs if settings.get(key) is None])
    for key in receipt.added:
        settings.set((key,), needs[key])
    for event in _events(settings):
        ours = list(_ours(settings, event))
        if event in entries and len(ours) == 1 and len(ours[0]) == 3:
            if settings.get(*ours[0]) != entries[event]:
                settings.replace(ours[0], entries[event])
        else:
            _remove(settings, event)
    for event, entry in entries.items():
        if not any(_ours(settings, event)):
            settings.append(("hooks", event), entry)
    if first:
        home()  # made private before anything is put in it
        write_atomically(_receipt_path(settings.path), msgspec.json.encode(receipt))
    return settings.save()


def remove_hooks(settings: SettingsFile) -> bool:
    """Take ours out and save. A file that we made, and that holds nothing else, is deleted."""
    if not our_commands(settings):
        return False
    receipt = _Receipt(path="", existed=True, blank=None, empty=[], added=[], others="")
    with suppress(OSError, msgspec.DecodeError):
        receipt = msgspec.json.decode(_receipt_path(settings.path).read_bytes(), type=_Receipt)
    for event in _events(settings):
        _remove(settings, event, keep=any(keys == ["hooks", event] for keys, _ in receipt.empty))
    if not settings.get("hooks") and not any(keys == ["hooks"] for keys, _ in receipt.empty):
        settings.remove("hooks")
    if not settings.get("hooks") or _checksum(settings) == receipt.others:
        for key in receipt.added:
            if settings.get(key) is not None:
                settings.remove(key)
    for keys, written in receipt.empty:
        if settings.get(*keys) in ([], {}):
            settings.rewrite(tuple(keys), written)
    if not settings.get() and not receipt.existed:
        settings.path.unlink()
        with suppress(OSError):
            settings.path.parent.rmdir()
    elif not settings.get() and receipt.blank is not None:
        write_atomically(settings.path, receipt.blank.encode())
    else:
        settings.save()
    with suppress(OSError):
        _receipt_path(settings.path).unlink()
    return True


def files_hooked() -> list[Path]:
    """The settings files that we have added hooks to on this machine, and not removed them from."""
    files = []
    for receipt in Path(data_home(), "receipts").glob("*.json"):
        with suppress(OSError, msgspec.DecodeError):
            files.append(Path(msgspec.json.decode(receipt.read_bytes(), type=_Receipt).path))
    return files


def our_commands(settings: SettingsFile) -> dict[str, str]:
    """Our command at each event that has one."""
    return {
        event: handler["command"]
        for event in _events(settings)
        for keys in _ours(settings, event)
        for handler in _handlers(settings.get(*keys))
    }


def _events(settings: SettingsFile) -> list[str]:
    table = settings.get("hooks")
    return [event for event in table if isinstance(table[event], list)] if isinstance(table, dict) else []


def _ours(settings: SettingsFile, event: str) -> Iterator[Keys]:
    """Entries that are wholly ours, and our handlers in a group that someone has merged with theirs."""
    for at, entry in enumerate(settings.get("hooks", event) or []):
        handlers = _handlers(entry)
        mine = [number for number, handler in enumerate(handlers) if _is_ours(handler)]
        if mine and len(mine) == len(handlers):
            yield ("hooks", event, at)
        else:
            yield from (("hooks", event, at, "hooks", number) for number in mine)


def _handlers(entry: Any) -> list[Any]:
    return entry["hooks"] if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) else [entry]


def _is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and LAUNCHER_NAME in str(handler.get("command"))


def _remove(settings: SettingsFile, event: str, keep: bool = False) -> None:
    ours = list(_ours(settings, event))
    for keys in reversed(ours):
        settings.remove(*keys)
    if ours and not keep and not settings.get("hooks", event):
        settings.remove("hooks", event)


def _receipt(settings: SettingsFile, added: list[str]) -> _Receipt:
    existed = settings.path.exists()
    text = settings.path.read_bytes().decode() if existed else ""
    containers = [[], ["hooks"], *(["hooks", event] for event in _events(settings))]
    empty = [(keys, settings.written(tuple(keys))) for keys in containers if settings.get(*keys) in ([], {})]
    if settings.get().get("hooks", {}) is None:
        empty.append((["hooks"], "null"))
    blank = None if text == settings.text else text
    return _Receipt(str(settings.path), existed, blank, empty, added, _checksum(settings))


def _checksum(settings: SettingsFile) -> str:
    return stable_id(repr(settings.get("hooks")))


def _receipt_path(path: Path) -> Path:
    return Path(data_home(), "receipts", f"{stable_id(str(path.resolve()))}.json")
