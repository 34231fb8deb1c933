"""Installing for a host that has one hooks file in the person's home, and one in a project, which may be committed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from frictionloop.hosts.installer import Site, portable_command
from frictionloop.hosts.settings import SettingsFile
from frictionloop.hosts.settings_hooks import add_hooks, our_commands, remove_hooks

TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class HookFile:
    """Its methods are those of an Installer."""

    home: Callable[[], str]
    in_project: str
    entries: Callable[[Site, SettingsFile], Mapping[str, object]]  # by event
    needs: Mapping[str, object] = field(default_factory=dict)
    comments: bool = False

    def present(self) -> bool:
        return Path(self.home()).is_dir()

    def settings_file(self, site: Site) -> Path:
        shared = site.checkout / self.in_project
        return Path(self.home(), shared.name) if site.scope == "user" else shared

    def settings(self, site: Site) -> SettingsFile:
        return SettingsFile(self.settings_file(site), comments=self.comments)

    def install(self, site: Site) -> bool:
        settings = self.settings(site)
        return add_hooks(settings, self.entries(site, settings), self.needs)

    def uninstall(self, site: Site) -> bool:
        return remove_hooks(self.settings(site))

    def installed(self, site: Site) -> list[str]:
        return list(dict.fromkeys(our_commands(self.settings(site)).values()))

    def skills_folder(self, site: Site) -> Path:
        """These hosts all look in one place, so a skill is listed once however many of them there are."""
        return (Path.home() if site.scope == "user" else site.checkout) / ".agents" / "skills"


def hook_command(site: Site, host: str, otherwise: str) -> str:
    """A command that runs our hook, or else the shell command `otherwise`. It never fails, and has no stderr."""
    if isinstance(site.launcher, PureWindowsPath) and site.scope != "project-shared":
        return f'cmd /d /c "{site.launcher}.cmd" {host}'  # the same to cmd and to PowerShell
    if site.scope == "user":
        return f"{site.command(host)} 2>/dev/null || {otherwise}"
    found = portable_command(host, "shared").removesuffix("fi")
    return f"{found}else false; fi 2>/dev/null || {otherwise}"
