"""Our hooks in Claude Code's settings."""

import json
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path

from frictionloop.hosts.claude_code.codec import MOMENTS, TOOLS
from frictionloop.hosts.claude_code.config import home
from frictionloop.hosts.hook_file import TIMEOUT_SECONDS
from frictionloop.hosts.installer import SCOPES, Finding, Site
from frictionloop.hosts.settings import SettingsFile
from frictionloop.hosts.settings_hooks import add_hooks, our_commands, remove_hooks

CANNOT = ()
AFTER_INSTALL = ""
# What a team shares from the project's settings folder. The rest of it is each person's own.
SHARED_ENTRIES = ("settings.json", "skills/", "CLAUDE.md", "rules/", "commands/", "agents/", "hooks/")

_MISSING = json.dumps({"systemMessage": "frictionloop cannot start. Run `fl doctor`, or remove its hooks with /hooks."})


def present() -> bool:
    return home().is_dir() or shutil.which("claude") is not None


def settings_file(site: Site) -> Path:
    return _folder(site) / ("settings.local.json" if site.scope == "project" else "settings.json")


def skills_folder(site: Site) -> Path:
    return _folder(site) / "skills"


def entries(command_at: Callable[[str], str]) -> dict[str, object]:
    """One entry an event, as both the settings and the plugin have them."""
    return {
        event: {
            **({"matcher": "|".join(TOOLS)} if moment.endswith("_tool") else {}),
            "hooks": [{"type": "command", "command": command_at(event), "timeout": TIMEOUT_SECONDS}],
        }
        for event, moment in MOMENTS.items()
    }


def install(site: Site) -> bool:
    def command_at(event: str) -> str:
        if site.scope == "project-shared":
            return site.command("claude-code")
        # If the data folder has gone, say so once a conversation rather than at every step.
        # A file in its place is nobody's way of leaving, so that is worth saying at a prompt too.
        tell = f"echo {shlex.quote(_MISSING)}"
        folder = shlex.quote(site.launcher.parent.as_posix())
        otherwise = {"SessionStart": tell, "UserPromptSubmit": f"test ! -f {folder} || {tell}"}.get(event, "true")
        return f"{site.command('claude-code')} || {otherwise}"

    return add_hooks(SettingsFile(settings_file(site)), entries(command_at))


def uninstall(site: Site) -> bool:
    return remove_hooks(SettingsFile(settings_file(site)))


def installed(site: Site) -> list[str]:
    return list(dict.fromkeys(our_commands(SettingsFile(settings_file(site))).values()))


def has_plugin(site: Site) -> bool:
    plugins = _setting(site, "enabledPlugins")[0]
    return isinstance(plugins, dict) and any(name.startswith("frictionloop@") and on for name, on in plugins.items())


def opt_out(site: Site) -> Path | None:
    """The settings file that switches capture off through the environment, if one does."""
    capture, file = _setting(site, "env", "FRICTION_CAPTURE")
    return file if capture is not None and str(capture) not in ("", "1") else None


def findings(site: Site) -> list[Finding]:
    found = []
    ours = our_commands(SettingsFile(settings_file(site)))
    if ours and (missing := [event for event in MOMENTS if event not in ours]):
        remedy = f"Run `fl init --scope {site.scope}`."
        found.append(Finding("events", "problem", f"no hook for {', '.join(missing)}", remedy))
    switched_off, file = _setting(site, "disableAllHooks")
    if switched_off:
        found.append(Finding("hooks on", "problem", "all hooks are off", f"Remove `disableAllHooks` from {file}."))
    if opted_out := opt_out(site):
        found.append(Finding("capture", "note", f"off, by FRICTION_CAPTURE in {opted_out}"))
    return found


def sample_prompt(folder: Path, text: str) -> dict[str, object]:
    return {"hook_event_name": "UserPromptSubmit", "session_id": "self-test", "cwd": str(folder), "prompt": text}


def _folder(site: Site) -> Path:
    return home() if site.scope == "user" else site.checkout / ".claude"


def _setting(site: Site, *keys: str) -> tuple[object, Path | None]:
    """The value that wins, and the file that it is in."""
    for scope in sorted(SCOPES, key=lambda scope: scope == "user"):
        file = settings_file(Site(scope, site.checkout, site.launcher))
        if (value := SettingsFile(file).get(*keys)) is not None:
            return value, file
    return None, None
