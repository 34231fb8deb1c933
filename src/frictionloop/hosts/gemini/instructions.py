"""Gemini CLI's instruction files. It sets no limit on their size."""

import os
from pathlib import Path

from frictionloop.hosts.gemini import home
from frictionloop.hosts.gemini.config import settings_of
from frictionloop.hosts.imports import with_imports
from frictionloop.hosts.instructions import Budget, InstructionFile, Unread

PROJECT_FILE = "GEMINI.md"
_SHARED_FILE = "AGENTS.md"


def personal_file() -> Path:
    return Path(home(), PROJECT_FILE)


def used_in(checkout: Path) -> bool:
    return any(os.path.exists(checkout / name) for name in (".gemini", PROJECT_FILE))


def loaded(checkout: Path) -> list[InstructionFile]:
    chosen = next((value for _, value in settings_of(checkout, "context", "fileName")), None)
    # The setting adds to GEMINI.md. A cloned repository can write it, so it may name a file but not a path.
    names = [name for name in (chosen if isinstance(chosen, list) else [chosen]) if isinstance(name, str)]
    names = [*(name for name in names if name == Path(name).name), PROJECT_FILE]
    files = [InstructionFile(checkout / name) for name in names]
    files += [InstructionFile(Path(home(), name), personal=True) for name in names if name.endswith(".md")]
    return with_imports(files, checkout)


def unread(checkout: Path) -> list[Unread]:
    shared = checkout / _SHARED_FILE
    if not os.path.isfile(shared) or any(shared.samefile(file.path) for file in loaded(checkout)):
        return []
    return [Unread(shared, f"Gemini CLI does not load it. Add the line `@./{_SHARED_FILE}` to {PROJECT_FILE}.")]


def budgets(checkout: Path) -> list[Budget]:
    return []
