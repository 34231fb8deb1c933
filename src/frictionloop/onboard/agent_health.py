"""How one agent's side of the loop is doing."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from frictionloop.errors import FrictionError
from frictionloop.hosts import part
from frictionloop.hosts.installer import LAUNCHER_NAME, SCOPES, Finding, Site, installers
from frictionloop.kernel import hook_files
from frictionloop.live import launcher, trouble
from frictionloop.onboard import hooks, skill_files
from frictionloop.onboard.self_test import self_test
from frictionloop.phrasing import counted, day_and_time
from frictionloop.projects import Place
from frictionloop.scan import scan
from frictionloop.store import Store, live


class Agent:
    def __init__(self, host: str, place: Place, store: Store | None) -> None:
        self.host, self._place, self._store = host, place, store
        self._installer = installers()[host]
        self._checkout = Path(place.checkout)
        self._sites = hooks.sites_of(host, self._checkout)
        self._unreadable = list(self._unreadable_files())

    def is_here(self) -> bool:
        return bool(self._sites or self._unreadable) or self._installer.present()

    def has_hooks(self) -> bool:
        has_plugin = getattr(self._installer, "has_plugin", None)
        return bool(self._sites or (has_plugin and not self._unreadable and has_plugin(self._site_of_user())))

    def findings(self) -> list[Finding]:
        if self._unreadable:
            return self._unreadable
        if not self.has_hooks():
            remedy = f"`fl init --host {self.host}` adds them."
            return [Finding("installed", "note", "no hooks for this folder", remedy), *self._transcripts(read=False)]
        files = [str(self._installer.settings_file(site)) for site in self._sites]
        found = [Finding("installed", "ok", ", ".join(files) or "as a plugin"), self._start()]
        found += [each for site in self._sites or [self._site_of_user()] for each in self._installer.findings(site)]
        found += [*self._transcripts(read=True), self._last_seen(), *self._skills()]
        if error := trouble.last_error(about=f"({self.host})"):
            found.append(Finding("last error", "note", error))
        found += [Finding("limit", "note", f"It cannot {what}.") for what in self._installer.CANNOT]
        return list(dict.fromkeys(found))

    def _site_of_user(self) -> Site:
        return hooks.site("user", self._checkout)

    def _unreadable_files(self) -> Iterator[Finding]:
        errors: dict[str, None] = {}
        for scope in SCOPES:
            try:
                self._installer.installed(hooks.site(scope, self._checkout))
            except (FrictionError, OSError) as error:
                errors[str(error).partition(" Nothing was changed.")[0]] = None
        for message in errors:
            yield Finding("installed", "problem", message, "Correct the file: the agent cannot use it either.")

    def _start(self) -> Finding:
        """The commands in the settings are read, never run: a cloned repository may have written them."""
        commands = [(site, command) for site in self._sites for command in self._installer.installed(site)]
        for site, command in commands:
            if cause := _why_not(command):
                return Finding("able to start", "problem", cause, f"Run `fl init --scope {site.scope}`.")
        if not launcher.path().exists() and all("$" in command for _, command in commands) and self._store:
            launcher.install()  # as a shared hook would at its first run
        return self_test(self.host, self._checkout)

    def _last_seen(self) -> Finding:
        fired = hook_files.stamp(hook_files.live_path(f"fired/{self.host}"))[0] / 1e9
        detail = day_and_time(fired) if fired else "installed, but never seen running"
        stamps = (hook_files.stamp(str(self._installer.settings_file(site)))[0] / 1e9 for site in self._sites)
        everywhere = any(site.scope == "user" for site in self._sites)
        project = None if everywhere else self._place.project
        since = max([fired, *stamps])
        if self._store and since and (missed := live.conversations_since(self._store, self.host, project, since)):
            remedy = (
                self._installer.AFTER_INSTALL or "Restart the agent, trust the folder, and check that hooks are on."
            )
            return Finding("last seen", "problem", f"{detail}; {counted(missed, 'conversation')} since", remedy)
        return Finding("last seen", "ok" if fired else "note", detail, "" if fired else "Start a conversation.")

    def _transcripts(self, read: bool) -> Iterator[Finding]:
        reader = part(self.host, "reader")
        files = [file for root in reader.roots() if root.exists() for file in reader.find(root)]
        if not files:
            yield Finding("transcripts", "note", f"none in {', '.join(map(str, reader.roots()))}")
        elif not (read and self._store):
            yield Finding("transcripts", "ok", counted(len(files), "file"))
        else:
            report = scan(self._store, files)
            known = report.conversations.get(self.host, 0)
            odd = [*report.unreadable, *report.unknown_files, *report.bad_lines, *report.long_lines]
            detail = f"{counted(len(files), 'file')}, {counted(known, 'conversation')} understood"
            if odd:
                remedy = "`fl scan` lists them. If the agent has changed its format, upgrade frictionloop."
                detail += f"; {len(odd)} not wholly read, such as {odd[0]}"
                yield Finding("transcripts", "note" if known else "problem", detail, remedy)
            else:
                yield Finding("transcripts", "ok", detail)

    def _skills(self) -> Iterator[Finding]:
        for site in self._sites:
            if folder := self._installer.skills_folder(site):
                states = skill_files.states(folder)
                if behind := [name for name, state in states.items() if state in ("missing", "outdated")]:
                    remedy = f"Run `fl init --scope {site.scope}`."
                    yield Finding("skills", "note", f"missing or out of date: {', '.join(behind)}", remedy)
                else:
                    theirs = [name for name, state in states.items() if state == "theirs"]
                    yield Finding(
                        "skills", "ok", "up to date" + (f"; yours kept: {', '.join(theirs)}" if theirs else "")
                    )


def _why_not(command: str) -> str:
    """Why a shell could not start the launcher that a command names; "" if it could."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        return f"a shell cannot read the hook's command ({error})"
    for word in words:
        if LAUNCHER_NAME in word and "$" not in word and not (os.path.isfile(word) and os.access(word, os.X_OK)):
            return f"the hook's command cannot start: {word} is not a program"
    return ""
