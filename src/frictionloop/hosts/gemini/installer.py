"""Our hooks in Gemini CLI's settings.json. A hook that fails with text on stderr blocks the prompt, so ours cannot."""

from pathlib import Path

from frictionloop.hosts.gemini import home
from frictionloop.hosts.gemini.codec import MOMENTS
from frictionloop.hosts.gemini.config import settings_of
from frictionloop.hosts.hook_file import TIMEOUT_SECONDS, HookFile, hook_command
from frictionloop.hosts.installer import Finding, Site
from frictionloop.hosts.settings import SettingsFile

CANNOT = (
    "warn before a tool runs, so a warning comes after it",
    "recall again after compaction, or for a subagent",
)
AFTER_INSTALL = ""
_NAME = "frictionloop"  # without one, Gemini CLI shows the whole command while a hook runs


def _entries(site: Site, settings: SettingsFile) -> dict[str, object]:
    command = hook_command(site, "gemini", otherwise="true")
    handlers = {"hooks": [{"type": "command", "name": _NAME, "command": command, "timeout": TIMEOUT_SECONDS * 1000}]}
    for_tools = {"matcher": "^(run_shell_command|write_file|replace)$", **handlers}
    return {event: for_tools if moment.endswith("_tool") else handlers for event, moment in MOMENTS.items()}


_FILE = HookFile(home, ".gemini/settings.json", _entries, comments=True)
present, settings_file, skills_folder = _FILE.present, _FILE.settings_file, _FILE.skills_folder
install, uninstall, installed = _FILE.install, _FILE.uninstall, _FILE.installed


def findings(site: Site) -> list[Finding]:
    for path, enabled in settings_of(site.checkout, "hooksConfig", "enabled")[:1]:
        if enabled is False:
            return [Finding("hooks on", "problem", "all are switched off", f"Remove hooksConfig.enabled from {path}.")]
    for path, disabled in settings_of(site.checkout, "hooksConfig", "disabled"):
        if isinstance(disabled, list) and _NAME in disabled:
            remedy = f'Remove "{_NAME}" from hooksConfig.disabled in {path}.'
            return [Finding("hooks on", "problem", "ours are switched off", remedy)]
    return []


def sample_prompt(folder: Path, text: str) -> dict[str, object]:
    return {"hook_event_name": "BeforeAgent", "session_id": "self-test", "cwd": str(folder), "prompt": text}
