"""Codex's instruction files: one for the person, and one from each folder between the repository's root and its own."""

import os
from pathlib import Path

from frictionloop.files import is_inside
from frictionloop.hosts.codex import home
from frictionloop.hosts.codex.config import setting
from frictionloop.hosts.instructions import Budget, InstructionFile, Unread, peek

PROJECT_FILE = "AGENTS.md"
_OVERRIDE = "AGENTS.override.md"
_USUAL_BYTES = 32768


def personal_file() -> Path:
    override = Path(home(), _OVERRIDE)
    return override if peek(override).strip() else override.with_name(PROJECT_FILE)


def used_in(checkout: Path) -> bool:
    return any(os.path.exists(checkout / name) for name in (".codex", _OVERRIDE))


def loaded(checkout: Path) -> list[InstructionFile]:
    """Codex does not expand `@file`."""
    shared = _project_file(checkout)
    files = [InstructionFile(shared)] if is_inside(shared, checkout) else []
    return [file for file in (*files, InstructionFile(personal_file(), personal=True)) if os.path.isfile(file.path)]


def unread(checkout: Path) -> list[Unread]:
    usual, chosen = checkout / PROJECT_FILE, _project_file(checkout)
    if not os.path.isfile(usual) or usual.samefile(chosen):
        return []
    return [Unread(usual, f"Codex loads {_OVERRIDE} in its place. Remove that file, or move these lines into it.")]


def budgets(checkout: Path) -> list[Budget]:
    limit = setting("project_doc_max_bytes", checkout=checkout)
    return [Budget((_project_file(checkout),), limit if isinstance(limit, int) else _USUAL_BYTES, "bytes")]


def _project_file(checkout: Path) -> Path:
    fallbacks = setting("project_doc_fallback_filenames", checkout=checkout)
    names = [_OVERRIDE, PROJECT_FILE, *map(str, fallbacks if isinstance(fallbacks, list) else ())]
    return next((checkout / name for name in names if os.path.isfile(checkout / name)), checkout / PROJECT_FILE)
