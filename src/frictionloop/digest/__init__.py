"""The weekly digest: its data, its Markdown, its files and the reading streak."""

from frictionloop.digest.files import forget, write_if_due

__all__ = ["forget", "write_if_due"]
