"""What an installer provides: it puts our hook into one host's settings, takes it out, and says how it is doing."""

import shlex
from pathlib import Path, PurePath
from typing import Literal, Protocol

from msgspec import Struct

from frictionloop.hosts import parts

Scope = Literal["project", "user", "project-shared"]
SCOPES: tuple[Scope, ...] = ("project", "user", "project-shared")
# The launcher's name is in every command that we write, and is how we know our own entries.
LAUNCHER_NAME = "frictionloop-hook"


class Site(Struct, frozen=True):
    """Where hooks go, and what they run."""

    scope: Scope
    checkout: Path
    launcher: PurePath

    def command(self, host: str) -> str:
        """A POSIX shell command that runs the hook. Its status is not 0 only if the launcher itself is missing.

        A file that a team shares names no path of this machine, and does nothing where frictionloop is not installed.
        """
        if self.scope == "project-shared":
            return portable_command(host, "shared")
        return f"{shlex.quote(self.launcher.as_posix())} {host}"


class Finding(Struct, frozen=True):
    """One line of `fl doctor`."""

    check: str
    state: Literal["ok", "note", "problem"]
    detail: str
    remedy: str = ""


class Installer(Protocol):
    """It may also have `SHARED_ENTRIES`, what a team commits from a folder that otherwise holds each person's own
    files; `has_plugin(site)`, whether our hooks come from the host's plugin system; and `opt_out(site)`, the settings
    file that sets FRICTION_CAPTURE off.
    """

    CANNOT: tuple[str, ...]  # what this host cannot do, each as the end of "It cannot ..."
    AFTER_INSTALL: str  # what the person must still do, or ""

    def present(self) -> bool:
        """Whether the agent is on this machine. Never runs it."""

    def settings_file(self, site: Site) -> Path:
        """Where the hooks go. A host without that scope uses its nearest one."""

    def install(self, site: Site) -> bool:
        """Add our hooks, and say whether anything changed. Raises FrictionError on a file that it cannot parse."""

    def uninstall(self, site: Site) -> bool:
        """Remove ours alone, and say whether there were any."""

    def installed(self, site: Site) -> list[str]:
        """The shell commands of ours that the settings hold. `fl doctor` checks that they can start."""

    def findings(self, site: Site) -> list[Finding]:
        """What only this host can get wrong, such as hooks switched off or not yet approved."""

    def skills_folder(self, site: Site) -> Path | None:
        """The folder in which the host looks for `<name>/SKILL.md`."""

    def sample_prompt(self, folder: Path, text: str) -> dict[str, object]:
        """A payload as the host would send it for a typed prompt, for the self-test."""


def installers() -> dict[str, Installer]:
    return parts("installer")


def portable_command(host: str, route: str) -> str:
    """For files that are the same on every machine. The route lets a hook that is installed twice answer once."""
    launcher = f"${{FRICTIONLOOP_HOME:-$HOME/.frictionloop}}/{LAUNCHER_NAME}"
    return (
        f'h="{launcher}"; if [ -x "$h" ]; then "$h" {host} {route}; '
        f"elif command -v frictionloop >/dev/null; then frictionloop hook {host} {route}; fi"
    )
