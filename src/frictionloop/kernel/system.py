"""The environment and the data folder, without importing `os`, which costs a fifth of an interpreter's start."""

import sys

if sys.platform == "win32":
    import nt as native

    WINDOWS = True
else:
    import posix as native

    WINDOWS = False

__all__ = ["WINDOWS", "capture_is_off", "data_home", "environment", "native", "user_home"]


def environment(name: str) -> str:
    """A variable's value, or "" when it is not set."""
    if WINDOWS or "os" in sys.modules:
        import os

        return os.environ.get(name, "")
    value: bytes = native.environ.get(name.encode(), b"")
    return value.decode(sys.getfilesystemencoding(), "surrogateescape")


def capture_is_off() -> bool:
    """Whether this process is part of a conversation that the person has opted out."""
    return environment("FRICTION_CAPTURE") not in ("", "1")


def user_home() -> str:
    home = environment("USERPROFILE" if WINDOWS else "HOME")
    if home:
        return home
    import os.path

    return os.path.expanduser("~")


def data_home() -> str:
    chosen = environment("FRICTIONLOOP_HOME") or "~/.frictionloop"
    return user_home() + chosen[1:] if chosen.startswith("~/") else chosen
