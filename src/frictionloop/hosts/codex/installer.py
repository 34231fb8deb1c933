"""Our hooks in Codex's hooks.json. Each runs only once the person has approved it there, which we never do for them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from frictionloop.hosts.codex import home
from frictionloop.hosts.codex.codec import MOMENTS
from frictionloop.hosts.codex.config import config_file, is_trusted, setting
from frictionloop.hosts.hook_file import TIMEOUT_SECONDS, HookFile, hook_command
from frictionloop.hosts.installer import Finding, Site
from frictionloop.hosts.payloads import text_at
from frictionloop.hosts.settings import SettingsFile
from frictionloop.hosts.settings_hooks import our_commands

CANNOT = ("show a nudge or reminder under `codex exec`",)
AFTER_INSTALL = 'Start `codex` and trust our hooks on its "Hooks need review" screen. Until you do, it skips them.'
_CLOSING_SECONDS = 3  # the most that Codex allows while it stops


def _entries(site: Site, settings: SettingsFile) -> dict[str, object]:
    command = hook_command(site, "codex", otherwise="true")
    entries: dict[str, object] = {}
    for event, moment in MOMENTS.items():
        timeout = _CLOSING_SECONDS if event in ("Interrupt", "SessionEnd") else TIMEOUT_SECONDS
        matcher = {"matcher": "Bash|apply_patch"} if moment.endswith("_tool") else {}
        entries[event] = {**matcher, "hooks": [{"type": "command", "command": command, "timeout": timeout}]}
        # Any change withdraws an approval, so an entry that runs the right command stays as it is.
        for group, _ in _positions(settings, event, command):
            entries[event] = settings.get("hooks", event, group)
    return entries


_FILE = HookFile(home, ".codex/hooks.json", _entries)
present, settings_file, skills_folder = _FILE.present, _FILE.settings_file, _FILE.skills_folder
install, uninstall, installed = _FILE.install, _FILE.uninstall, _FILE.installed


def findings(site: Site) -> list[Finding]:
    settings = _FILE.settings(site)
    records = {event: _trust_record(settings, event, command) for event, command in our_commands(settings).items()}
    if not records:
        return []
    if setting("features", "hooks", checkout=site.checkout) is False:
        return [Finding("hooks on", "problem", "switched off", f"Remove `hooks = false` from {config_file()}.")]
    if site.scope != "user" and not is_trusted(site.checkout):
        remedy = f"Start `codex` in {site.checkout}, trust the folder, then trust our hooks."
        return [Finding("approved", "problem", "Codex does not trust this folder, so it skips its hooks", remedy)]
    if waiting := [event for event, record in records.items() if not text_at(record, "trusted_hash")]:
        which = "our hooks" if len(waiting) == len(records) else ", ".join(waiting)
        return [Finding("approved", "problem", f"you have not trusted {which} yet", AFTER_INSTALL)]
    if disabled := [event for event, record in records.items() if record.get("enabled") is False]:
        return [
            Finding("approved", "problem", f"{', '.join(disabled)} switched off", "Switch on with /hooks in Codex.")
        ]
    return [Finding("approved", "ok", "Codex has a trust record for each hook")]


def sample_prompt(folder: Path, text: str) -> dict[str, object]:
    return {"hook_event_name": "UserPromptSubmit", "session_id": "self-test", "cwd": str(folder), "prompt": text}


def _trust_record(settings: SettingsFile, event: str, command: str) -> Any:
    name = re.sub(r"\B([A-Z])", r"_\1", event).lower()
    keys = (
        f"{path}:{name}:{group}:{handler}"
        for path in (settings.path, settings.path.parent.resolve() / settings.path.name)
        for group, handler in _positions(settings, event, command)
    )
    return next((record for key in keys if (record := setting("hooks", "state", key))), None)


def _positions(settings: SettingsFile, event: str, command: str) -> Iterator[tuple[int, int]]:
    """The group and the place in it of each handler that runs the command."""
    groups = settings.get("hooks", event)
    for group in range(len(groups) if isinstance(groups, list) else 0):
        handlers = settings.get("hooks", event, group, "hooks")
        for handler, entry in enumerate(handlers if isinstance(handlers, list) else ()):
            if text_at(entry, "command") == command:
                yield group, handler
