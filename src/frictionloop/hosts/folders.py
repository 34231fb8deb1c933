"""Folders as transcripts record them, which may be in another system's notation. Hooks import this."""

from frictionloop.kernel.system import environment, user_home


def agent_home(variable: str, usual: str) -> str:
    """The folder that an environment variable names, else the usual one in the person's home."""
    return environment(variable) or f"{user_home()}/{usual}"


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "\\")) or path[1:3] in (":\\", ":/")


def absolute(folder: str, path: str) -> str:
    """A path that was given relative to a folder. An empty path is the folder itself."""
    if not folder or is_absolute(path):
        return path
    if path in ("", "."):
        return folder
    separator = "/" if folder.startswith("/") else "\\"
    return folder.rstrip(separator) + separator + path.removeprefix("./")


def with_parents(path: str) -> list[str]:
    """An absolute path, then each folder above it but the root."""
    ends = [index for index, character in enumerate(path) if character in "/\\" and index]
    return [path, *(path[:end] for end in reversed(ends))] if is_absolute(path) else []
