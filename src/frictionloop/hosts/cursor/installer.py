"""Our hooks in Cursor's hooks.json. One event name that its command-line agent does not know voids the whole file."""

from pathlib import Path

from frictionloop.hosts.cursor import home
from frictionloop.hosts.cursor.codec import MOMENTS
from frictionloop.hosts.hook_file import TIMEOUT_SECONDS, HookFile, hook_command
from frictionloop.hosts.installer import Finding, Site
from frictionloop.hosts.settings import SettingsFile

CANNOT = (
    "show you a nudge or reminder, so use `fl pending` or `remember: ...`",
    "warn before a tool runs, so a warning comes after it",
    "recall again after compaction, or for a subagent",
    "report that you refused a command",
)
AFTER_INSTALL = ""


def _entries(site: Site, settings: SettingsFile) -> dict[str, object]:
    handler = {"command": hook_command(site, "cursor", otherwise="echo '{}'"), "timeout": TIMEOUT_SECONDS}
    for_tools = {**handler, "matcher": "Shell|Write|Delete"}
    return {event: for_tools if moment.endswith("_tool") else handler for event, moment in MOMENTS.items()}


_FILE = HookFile(home, ".cursor/hooks.json", _entries, needs={"version": 1})
present, settings_file, skills_folder = _FILE.present, _FILE.settings_file, _FILE.skills_folder
install, uninstall, installed = _FILE.install, _FILE.uninstall, _FILE.installed


def findings(site: Site) -> list[Finding]:
    return []


def sample_prompt(folder: Path, text: str) -> dict[str, object]:
    return {
        "hook_event_name": "beforeSubmitPrompt",
        "conversation_id": "self-test",
        "cursor_version": "self-test",
        "workspace_roots": [str(folder)],
        "prompt": text,
    }
