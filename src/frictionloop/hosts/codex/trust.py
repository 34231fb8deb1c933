"""Whether the person has approved a hook. Codex records that by the hook's place in its file and a hash of it."""

import json
import re
from typing import Literal

from frictionloop.hosts.codex.config import setting
from frictionloop.hosts.payloads import text_at
from frictionloop.hosts.settings import SettingsFile

Status = Literal["trusted", "untrusted", "modified", "disabled"]


def position(settings: SettingsFile, event: str, command: str) -> tuple[int, int] | None:
    """The group that holds the handler with this command, and the handler's place in it."""
    groups = settings.get("hooks", event)
    for group in range(len(groups) if isinstance(groups, list) else 0):
        handlers = settings.get("hooks", event, group, "hooks")
        for place, handler in enumerate(handlers if isinstance(handlers, list) else ()):
            if text_at(handler, "command") == command:
                return group, place
    return None


def status(settings: SettingsFile, event: str, command: str) -> Status:
    if not (found := position(settings, event, command)):
        return "untrusted"
    group, place = found
    name = re.sub(r"\B([A-Z])", r"_\1", event).lower()
    paths = (settings.path, settings.path.parent.resolve() / settings.path.name)
    records = (setting("hooks", "state", f"{path}:{name}:{group}:{place}") for path in paths)
    record = next((record for record in records if isinstance(record, dict)), {})
    if record.get("enabled") is False:
        return "disabled"
    if not record.get("trusted_hash"):
        return "untrusted"
    from hashlib import sha256  # it loads OpenSSL, and every report asks whether hooks are installed

    entry = settings.get("hooks", event, group)
    identity = {**entry, "event_name": name, "hooks": [{"async": False, **entry["hooks"][place]}]}
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    current = f"sha256:{sha256(canonical.encode('utf-8', 'replace')).hexdigest()}"
    return "trusted" if record["trusted_hash"] == current else "modified"
