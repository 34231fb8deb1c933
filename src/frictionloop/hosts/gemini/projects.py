"""The folder that a chat took place in. The chat itself holds only that path's SHA-256."""

from hashlib import sha256
from itertools import chain
from pathlib import Path

from frictionloop.hosts.folders import with_parents
from frictionloop.hosts.gemini import home


def project_folder(chat: Path, project_hash: str, named: list[str]) -> str:
    """The folder on record beside the chat, else a folder that we know of and that has the hash, else a stand-in."""
    for parent in chat.parents[1:3]:
        if marked := _marked(parent):
            return marked
    others = map(_marked, Path(home(), "tmp").glob("*/"))
    candidates = chain(named, others, with_parents(str(Path.cwd())))
    stand_in = f"gemini-{(project_hash or chat.parent.parent.name)[:8]}"
    return next((folder for folder in candidates if _hash(folder) == project_hash), stand_in)


def _marked(folder: Path) -> str:
    marker = folder / ".project_root"
    return marker.read_text(encoding="utf-8", errors="replace").strip() if marker.is_file() else ""


def _hash(folder: str) -> str:
    return sha256(folder.encode("utf-8", "replace")).hexdigest()
