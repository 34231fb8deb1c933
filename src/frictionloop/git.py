"""Running git."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from frictionloop.errors import FrictionError


class GitError(FrictionError):
    """git refused, or is not installed."""


def git(
    folder: Path | str, *args: str, stdin: str = "", env: Mapping[str, str] | None = None, timeout: float = 120
) -> str:
    """git's output, without its last line end."""
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), "-c", "core.quotePath=false", *args],
            input=stdin.encode("utf-8", "surrogateescape"),
            capture_output=True,
            env={**os.environ, "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", **(env or {})},
            timeout=timeout,
        )
    except FileNotFoundError as error:
        raise GitError("git is not installed, or not on PATH.") from error
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git {args[0]} did not finish in {timeout:.0f} s.") from error
    if done.returncode:
        reason = (done.stderr or done.stdout).decode("utf-8", "replace").strip()
        raise GitError(f"git {args[0]} failed: {reason}")
    return done.stdout.decode("utf-8", "surrogateescape").removesuffix("\n")


def try_git(folder: Path | str, *args: str) -> str | None:
    """For questions whose answer may be "no such thing": None when git fails."""
    try:
        return git(folder, *args)
    except GitError:
        return None


def settings_environment(settings: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Variables that give git these settings, after any that this process was given in the same way."""
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for number, (key, value) in enumerate(settings, first):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables
