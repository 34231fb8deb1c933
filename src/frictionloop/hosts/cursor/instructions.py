"""Cursor's instruction files. It documents no limit on their size, and keeps a person's own rules in no file."""

import os
import re
from pathlib import Path

from frictionloop.files import is_inside
from frictionloop.hosts.instructions import Budget, InstructionFile, Unread, front_matter, peek

PROJECT_FILE = "AGENTS.md"
_LEGACY_FILE = ".cursorrules"
_ALWAYS = re.compile(r"^alwaysApply\s*:\s*true\b", re.MULTILINE | re.IGNORECASE)


def personal_file() -> None:
    return None


def used_in(checkout: Path) -> bool:
    return any(os.path.exists(checkout / name) for name in (".cursor", _LEGACY_FILE))


def loaded(checkout: Path) -> list[InstructionFile]:
    """The command-line agent reads CLAUDE.md too, but a rule written there would not reach the editor."""
    files = [InstructionFile(checkout / name) for name in (PROJECT_FILE, _LEGACY_FILE)]
    files += [
        InstructionFile(path, always=bool(_ALWAYS.search(front_matter(peek(path))))) for path in _rules(checkout, "mdc")
    ]
    return [file for file in files if os.path.isfile(file.path) and is_inside(file.path, checkout)]


def unread(checkout: Path) -> list[Unread]:
    why = "Cursor loads only .mdc files from .cursor/rules. Rename it, and give it `alwaysApply: true` or `globs`."
    return [Unread(path, why) for path in _rules(checkout, "md") if path.name != "README.md"]


def budgets(checkout: Path) -> list[Budget]:
    return []


def _rules(checkout: Path, extension: str) -> list[Path]:
    return sorted((checkout / ".cursor" / "rules").rglob(f"*.{extension}"))
