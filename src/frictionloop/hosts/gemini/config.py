"""Gemini CLI's settings as it would see them in a checkout."""

from pathlib import Path
from typing import Any

from frictionloop.errors import FrictionError
from frictionloop.hosts.gemini import home
from frictionloop.hosts.settings import SettingsFile


def settings_of(checkout: Path, *keys: str) -> list[tuple[Path, Any]]:
    """Each file that has a value under these keys, and the value. The one that wins comes first."""
    found = []
    for path in (checkout / ".gemini" / "settings.json", Path(home(), "settings.json")):
        try:
            value = SettingsFile(path, comments=True).get(*keys)
        except (FrictionError, OSError):  # Gemini CLI itself reports this, and does not start
            continue
        if value is not None:
            found.append((path, value))
    return found
