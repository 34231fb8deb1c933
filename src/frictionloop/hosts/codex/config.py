"""Codex's config.toml, which we read and never write."""

import tomllib
from pathlib import Path
from typing import Any

from frictionloop.hosts.codex import home
from frictionloop.hosts.instructions import peek


def config_file() -> Path:
    return Path(home(), "config.toml")


def setting(*keys: str, checkout: Path | None = None) -> Any:
    """The value under these keys, or None. Given a checkout, its own file comes first if Codex trusts it."""
    files = [config_file()]
    if checkout and is_trusted(checkout):
        files.insert(0, checkout / ".codex" / "config.toml")
    return next((value for file in files if (value := _value(file, keys)) is not None), None)


def is_trusted(checkout: Path) -> bool:
    """A linked worktree has the trust of its main checkout."""
    git_dir = peek(checkout / ".git").strip().removeprefix("gitdir: ")
    folders = [checkout, *(Path(git_dir).parents[2:3] if git_dir else ())]
    return any(setting("projects", str(folder), "trust_level") == "trusted" for folder in folders)


def syntax_error() -> str:
    """Why the person's file cannot be parsed; "" if it can."""
    try:
        tomllib.loads(peek(config_file()))
    except tomllib.TOMLDecodeError as error:
        return str(error)
    return ""


def _value(file: Path, keys: tuple[str, ...]) -> Any:
    try:
        value: Any = tomllib.loads(peek(file))
    except tomllib.TOMLDecodeError:  # Codex itself reports this, and does not start
        return None
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
