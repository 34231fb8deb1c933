"""SQLite behind one redaction gate. Each feature keeps its queries in its own module here."""

from frictionloop.store.database import Store

__all__ = ["Store"]
