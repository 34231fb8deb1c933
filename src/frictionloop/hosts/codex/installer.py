"""Our hooks in Codex's hooks.json. Each runs only once the person has approved it there, which we never do for them."""

from pathlib import Path

from frictionloop.hosts.codex import home, trust
from frictionloop.hosts.codex.codec import MOMENTS
from frictionloop.hosts.codex.config import config_file, is_trusted, setting, syntax_error
from frictionloop.hosts.hook_file import TIMEOUT_SECONDS, HookFile, hook_command
from frictionloop.hosts.installer import Finding, Site
from frictionloop.hosts.settings import SettingsFile
from frictionloop.hosts.settings_hooks import our_commands

CANNOT = ("show a nudge or reminder under `codex exec`",)
AFTER_INSTALL = 'Start `codex` and trust our hooks on its "Hooks need review" screen. Until you do, it skips them.'
_UNAPPROVED = {
    "untrusted": ("you have not trusted {} yet", AFTER_INSTALL),
    "modified": ("{} changed since you trusted them", AFTER_INSTALL),
    "disabled": ("you switched off {}", "Switch them on with /hooks in Codex."),
}
_CLOSING_SECONDS = 3  # the most that Codex allows while it stops


def _entries(site: Site, settings: SettingsFile) -> dict[str, object]:
    command = hook_command(site, "codex", otherwise="true")
    entries: dict[str, object] = {}
    for event, moment in MOMENTS.items():
        timeout = _CLOSING_SECONDS if event in ("Interrupt", "SessionEnd") else TIMEOUT_SECONDS
        matcher = {"matcher": "Bash|apply_patch"} if moment.endswith("_tool") else {}
        entries[event] = {**matcher, "hooks": [{"type": "command", "command": command, "timeout": timeout}]}
        # Any change withdraws an approval, so an entry that runs the right command stays as it is.
        if found := trust.position(settings, event, command):
            entries[event] = settings.get("hooks", event, found[0])
    return entries


_FILE = HookFile(home, ".codex/hooks.json", _entries)
present, settings_file, skills_folder = _FILE.present, _FILE.settings_file, _FILE.skills_folder
install, uninstall, installed = _FILE.install, _FILE.uninstall, _FILE.installed


def findings(site: Site) -> list[Finding]:
    settings = _FILE.settings(site)
    statuses = {event: trust.status(settings, event, command) for event, command in our_commands(settings).items()}
    if not statuses:
        return []
    if error := syntax_error():
        return [Finding("settings", "problem", f"{config_file()}: {error}", "Correct it. Codex cannot start on it.")]
    if setting("features", "hooks", checkout=site.checkout) is False:
        return [Finding("hooks on", "problem", "switched off", f"Remove `hooks = false` from {config_file()}.")]
    if site.scope != "user" and not is_trusted(site.checkout):
        remedy = f"Start `codex` in {site.checkout}, trust the folder, then trust our hooks."
        return [Finding("approved", "problem", "Codex does not trust this folder, so it skips its hooks", remedy)]
    problems = []
    for status, (detail, remedy) in _UNAPPROVED.items():
        if events := [event for event in statuses if statuses[event] == status]:
            which = "our hooks" if len(events) == len(statuses) else ", ".join(events)
            problems.append(Finding("approved", "problem", detail.format(which), remedy))
    return problems or [Finding("approved", "ok", "you have trusted our hooks")]


def sample_prompt(folder: Path, text: str) -> dict[str, object]:
    return {"hook_event_name": "UserPromptSubmit", "session_id": "self-test", "cwd": str(folder), "prompt": text}
