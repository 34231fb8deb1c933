"""Claude Code's instruction files."""

import os
import re
from pathlib import Path

from frictionloop.hosts.claude_code.config import home
from frictionloop.hosts.imports import with_imports
from frictionloop.hosts.instructions import Budget, InstructionFile, Unread, front_matter, peek

PROJECT_FILE = "CLAUDE.md"
_SHARED_FILE = "AGENTS.md"
_LOCAL_FILE = "CLAUDE.local.md"
_OWN_FILES = (PROJECT_FILE, f".claude/{PROJECT_FILE}", _LOCAL_FILE)


def personal_file() -> Path:
    return home() / PROJECT_FILE


def used_in(checkout: Path) -> bool:
    return any(os.path.exists(checkout / name) for name in (".claude", *_OWN_FILES))


def loaded(checkout: Path) -> list[InstructionFile]:
    # The team's files come first, so that one which a personal file also imports still counts as the team's.
    files = [InstructionFile(checkout / name) for name in _OWN_FILES if name != _LOCAL_FILE]
    if not _displacing(checkout):
        files.append(InstructionFile(checkout / _SHARED_FILE))
    files += _rule_folder(checkout / ".claude", personal=False)
    files += [InstructionFile(path, personal=True) for path in (checkout / _LOCAL_FILE, personal_file())]
    files += _rule_folder(home(), personal=True)
    return with_imports(files, checkout)


def unread(checkout: Path) -> list[Unread]:
    shared, displacing = checkout / _SHARED_FILE, _displacing(checkout)
    if not displacing or not os.path.isfile(shared) or any(shared.samefile(file.path) for file in loaded(checkout)):
        return []
    line = "@" + Path(os.path.relpath(shared, (checkout / displacing).parent)).as_posix()
    why = f"Claude Code does not load it, because {displacing} exists. Add the line `{line}` to {displacing}."
    return [Unread(shared, why)]


def budgets(checkout: Path) -> list[Budget]:
    return []


def _displacing(checkout: Path) -> str:
    """The file, if any, that keeps Claude Code from falling back on AGENTS.md."""
    return next((name for name in _OWN_FILES if os.path.isfile(checkout / name)), "")


def _rule_folder(parent: Path, personal: bool) -> list[InstructionFile]:
    return [
        InstructionFile(path, personal, always=not re.search(r"^paths\s*:", front_matter(peek(path)), re.MULTILINE))
        for path in sorted((parent / "rules").rglob("*.md"))
    ]
