"""The files of OpenClaw's workspace that enter its system prompt. It reads none in other checkouts."""

import os
from pathlib import Path

from frictionloop.files import is_inside
from frictionloop.hosts.instructions import Budget, InstructionFile, Unread
from frictionloop.hosts.openclaw import config

PROJECT_FILE = "AGENTS.md"
_FILES = (PROJECT_FILE, "SOUL.md", "IDENTITY.md", "USER.md")
_USER_FILE_LIMIT = 4000


def personal_file() -> None:
    """Every sender shares the workspace's files, so none is personal."""


def used_in(checkout: Path) -> bool:
    return os.path.realpath(checkout) == os.path.realpath(config.workspace())


def loaded(checkout: Path) -> list[InstructionFile]:
    paths = [checkout / name for name in _FILES] if used_in(checkout) else []
    return [InstructionFile(path) for path in paths if os.path.isfile(path) and is_inside(path, checkout)]


def unread(checkout: Path) -> list[Unread]:
    path = checkout / "CLAUDE.md"
    if not os.path.isfile(path) or not used_in(checkout) or any(path.samefile(each.path) for each in loaded(checkout)):
        return []
    return [Unread(path, f"OpenClaw does not load it. Move what it should know to {PROJECT_FILE}.")]


def budgets(checkout: Path) -> list[Budget]:
    if not used_in(checkout):
        return []
    each_limit = _limit("bootstrapMaxChars", 20_000)
    paths = tuple(checkout / name for name in _FILES)
    return [
        *(Budget((path,), _USER_FILE_LIMIT if path.name == "USER.md" else each_limit, "characters") for path in paths),
        Budget(paths, _limit("bootstrapTotalMaxChars", 60_000), "characters"),
    ]


def _limit(name: str, usual: int) -> int:
    chosen = config.setting("agents", "defaults", name)
    return chosen if isinstance(chosen, int) else usual
