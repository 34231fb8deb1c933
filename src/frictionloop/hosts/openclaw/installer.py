"""Our plugin in OpenClaw's extensions folder, and its entry in openclaw.json. There is one gateway, so one scope."""

import json
import re
import shlex
import shutil
from pathlib import Path

from frictionloop.errors import FrictionError
from frictionloop.files import read_text, write_atomically
from frictionloop.hosts.installer import Finding, Site
from frictionloop.hosts.openclaw import config
from frictionloop.hosts.openclaw.places import config_file, state_folder
from frictionloop.hosts.settings import SettingsFile
from frictionloop.kernel.system import WINDOWS

CANNOT = (
    "show you a notice, so new corrections wait in `fl pending`",
    "send a reply back once a tool with side effects has run",
)
AFTER_INSTALL = "Restart the gateway, so that it loads the plugin. It then holds for all of the gateway's chats."

_ID = "frictionloop"
_ENTRY = ("plugins", "entries", _ID)
_ACCESS = (*_ENTRY, "hooks", "allowConversationAccess")
_ACCESS_SINCE = (2026, 4, 24)  # Earlier releases refuse to start on a file that has the key.
_SOURCE = Path(__file__).with_name("plugin")
_COMMAND_FILE = "command.js"
_EXPORT = "export default "
_INIT = "fl init --host openclaw"


def present() -> bool:
    return Path(state_folder()).is_dir() or shutil.which("openclaw") is not None


def settings_file(site: Site) -> Path:
    return Path(config_file())


def install(site: Site) -> bool:
    settings = config.open_config()
    _refuse_unless_ours_to_edit(settings)
    settings.set((*_ENTRY, "enabled"), True)
    if _needs_access(settings) and settings.get(*_ACCESS) is None:
        settings.set(_ACCESS, True)
    if (allowed := settings.get("plugins", "allow")) and _ID not in allowed:
        settings.append(("plugins", "allow"), _ID)
    Path(state_folder()).mkdir(mode=0o700, parents=True, exist_ok=True)
    stale = _stale_files(site)
    for name, data in stale.items():
        write_atomically(_folder() / name, data, mode=0o644)
    if stale:
        _folder().chmod(0o755)  # OpenClaw refuses a plugin that others can write to.
    if not settings.path.exists():
        write_atomically(settings.path, b"", mode=0o600)  # It will come to hold the gateway's tokens.
    return settings.save() or bool(stale)


def uninstall(site: Site) -> bool:
    settings = config.open_config()
    allowed = settings.get("plugins", "allow")
    # An empty list allows every plugin, so ours stays where it is the only one.
    if isinstance(allowed, list) and _ID in allowed and len(allowed) > 1:
        settings.remove("plugins", "allow", allowed.index(_ID))
    if settings.get(*_ENTRY) is not None:
        settings.remove(*_ENTRY)
        for keys in (_ENTRY[:2], _ENTRY[:1]):
            if settings.get(*keys) == {}:
                settings.remove(*keys)
    changed = settings.save()
    if not (_folder() / _COMMAND_FILE).is_file():
        return changed
    shutil.rmtree(_folder())
    return True


def installed(site: Site) -> list[str]:
    path = _folder() / _COMMAND_FILE
    if not path.is_file() or config.open_config().get(*_ENTRY) is None:
        return []
    try:
        return [shlex.join(json.loads(read_text(path).removeprefix(_EXPORT).rstrip(";\n")))]
    except (ValueError, TypeError) as error:
        raise FrictionError(f"{path} has been changed. Run `{_INIT}` to write it again.") from error


def findings(site: Site) -> list[Finding]:
    if not installed(site):
        return []
    settings = config.open_config()
    switches = [("plugins", "enabled"), (*_ENTRY, "enabled"), (*_ENTRY, "hooks", "allowPromptInjection")]
    off = [keys for keys in switches if settings.get(*keys) is False]
    if _needs_access(settings) and settings.get(*_ACCESS) is not True:
        off.append(_ACCESS)
    found = [
        Finding("plugin", "problem", f"{name} is not on, so the plugin cannot work", f"openclaw config set {name} true")
        for name in map(".".join, off)
    ]
    if _ID not in (settings.get("plugins", "allow") or [_ID]):
        found.append(Finding("plugin", "problem", "plugins.allow leaves the plugin out", _INIT))
    if _ID in (settings.get("plugins", "deny") or []):
        found.append(Finding("plugin", "problem", "plugins.deny names the plugin", f"Remove it in {settings.path}"))
    if _stale_files(site):
        found.append(Finding("plugin", "problem", "the plugin's files are not those of this version", _INIT))
    if settings.get("plugins", "entries", "friction-guard", "enabled"):
        detail = "friction-guard is on too, so the model gets two sets of style rules"
        found.append(Finding("plugin", "note", detail, "openclaw plugins disable friction-guard"))
    return found


def skills_folder(site: Site) -> None:
    """Every sender can call a skill, and ours show the owner's history."""


def sample_prompt(folder: Path, text: str) -> dict[str, object]:
    context = {"sessionId": "self-test", "runId": "self-test", "workspaceDir": str(folder), "trigger": "user"}
    return {"hook": "before_prompt_build", "event": {"prompt": text, "messages": []}, "ctx": context}


def _folder() -> Path:
    return Path(state_folder(), "extensions", _ID)


def _stale_files(site: Site) -> dict[str, bytes]:
    """What each of the plugin's files should hold, for those that do not."""
    command = [site.launcher.as_posix() + (".cmd" if WINDOWS else ""), "openclaw"]
    wanted = {path.name: path.read_bytes() for path in _SOURCE.iterdir()}
    wanted[_COMMAND_FILE] = f"{_EXPORT}{json.dumps(command)};\n".encode()
    present = {path.name: path.read_bytes() for name in wanted if (path := _folder() / name).is_file()}
    return {name: data for name, data in wanted.items() if present.get(name) != data}


def _refuse_unless_ours_to_edit(settings: SettingsFile) -> None:
    if settings.get("security", "installPolicy", "enabled") and not _folder().is_dir():
        raise FrictionError(
            f"{settings.path} has an install policy, which `fl init` would go around. Nothing was changed. "
            f"Run `openclaw plugins install {shlex.quote(str(_SOURCE))} --force --accept-capabilities` first."
        )
    own_plugins = settings.get("plugins") is not None
    included = settings.get("plugins", "$include") or settings.get("plugins", "entries", "$include")
    if included or (settings.get("$include") and not own_plugins):
        raise FrictionError(
            f"{settings.path} may take its plugins from another file, through $include. Nothing was changed. "
            "Give it a `plugins` section of its own, with your `allow` list if you have one, and try again."
        )


def _needs_access(settings: SettingsFile) -> bool:
    version = _installed_version() or str(settings.get("meta", "lastTouchedVersion") or "")
    numbers = tuple(map(int, re.findall(r"\d+", version)[:3]))
    return not numbers or numbers >= _ACCESS_SINCE


def _installed_version() -> str:
    """From the npm package behind the command, which is quicker than running it."""
    command = shutil.which("openclaw")
    manifest = Path(command).resolve().with_name("package.json") if command else None
    return str(SettingsFile(manifest).get("version") or "") if manifest and manifest.is_file() else ""
