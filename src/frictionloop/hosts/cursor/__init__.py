"""Cursor, the editor and its command-line agent."""

from frictionloop.kernel.system import user_home


def home() -> str:
    return f"{user_home()}/.cursor"
