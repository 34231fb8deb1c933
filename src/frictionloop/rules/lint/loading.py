"""Files that an agent will not load, or not in full."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from frictionloop.errors import FrictionError
from frictionloop.files import is_inside
from frictionloop.hosts.instructions import instruction_hosts, peek
from frictionloop.rules.caps import overruns
from frictionloop.rules.instructions import read_items
from frictionloop.rules.lint.findings import Finding, Page
from frictionloop.rules.wording import key


def over_caps(checkout: Path, pages: Sequence[Page], agents: Collection[str], max_lines: int) -> Iterator[Finding]:
    for page in pages:
        if page.source.always and (lines := len(page.outline.lines)) > max_lines:
            yield Finding(page.name, 0, "over-cap", f"It has {lines:,} lines, and the cap is {max_lines:,}.")
    for overrun in overruns(checkout, {}):
        files = [path for path in overrun.budget.paths if path.is_relative_to(checkout) and os.path.isfile(path)]
        if files and (overrun.host in agents or not agents):
            message = f"{overrun}; it is given {overrun.size:,}."
            yield Finding(files[-1].relative_to(checkout).as_posix(), 0, "over-cap", message)


def not_loaded(checkout: Path, pages: Sequence[Page], agents: Collection[str]) -> Iterator[Finding]:
    hosts = instruction_hosts()
    for host in agents:
        loaded = [page for page in pages if host in page.source.hosts]
        for unread in hosts[host].unread(checkout):
            if is_inside(unread.path, checkout) and not _reaches_anyway(unread.path, loaded):
                yield Finding(unread.path.relative_to(checkout).as_posix(), 0, "not-loaded", unread.why)
    present = os.listdir(checkout)
    for proper in {host.PROJECT_FILE for host in hosts.values()}:
        path = checkout / proper
        if path.is_symlink() and not os.path.exists(path):
            yield Finding(proper, 0, "not-loaded", f"It is a link to {os.readlink(path)}, which does not exist.")
        for name in present if proper not in present else ():
            if name.lower() == proper.lower() and not _reaches_anyway(checkout / name, pages):
                message = f"Agents look for {proper}, so on Linux none loads this. Rename it."
                yield Finding(name, 0, "not-loaded", message)


def _reaches_anyway(path: Path, loaded: Sequence[Page]) -> bool:
    """Whether a loaded file sends the agent to this one, or says all that it says."""
    if any(path.name in peek(page.source.path) for page in loaded):
        return True
    said = {key(block.text) for page in loaded for block in page.outline.paragraphs()}
    try:
        items = read_items(path, path.name)
    except FrictionError:
        return False
    # A copy that is kept for another agent differs in a line or two, such as the agent's name.
    return sum(key(item.text) in said for item in items) >= 0.8 * len(items)
