"""Copying our skills to where a host looks for them. A skill that someone else wrote or edited is never touched."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from frictionloop.files import write_atomically
from frictionloop.model import stable_id

FOLDER = Path(__file__).with_name("skills")
State = Literal["current", "outdated", "missing", "theirs"]
_MARK = "<!-- frictionloop "


def names() -> list[str]:
    return sorted(path.parent.name for path in FOLDER.glob("*/SKILL.md"))


def states(folder: Path) -> dict[str, State]:
    return {name: _state(folder / name / "SKILL.md", name) for name in names()}


def install(folder: Path) -> list[Path]:
    """Returns the files that are ours."""
    for name, state in states(folder).items():
        if state in ("missing", "outdated"):
            write_atomically(folder / name / "SKILL.md", _marked(_text(FOLDER / name / "SKILL.md")).encode())
    return [folder / name / "SKILL.md" for name, state in states(folder).items() if state == "current"]


def uninstall(folder: Path) -> bool:
    ours = [file for file in folder.glob("*/SKILL.md") if _is_ours(_text(file))]
    for file in ours:
        file.unlink()
        with suppress(OSError):  # each folder goes only if that left it empty
            for emptied in (file.parent, folder, folder.parent):
                emptied.rmdir()
    return bool(ours)


def _state(file: Path, name: str) -> State:
    if not file.exists():
        return "missing"
    text = _text(file)
    if not _is_ours(text):
        return "theirs"
    return "current" if text == _marked(_text(FOLDER / name / "SKILL.md")) else "outdated"


def _marked(text: str) -> str:
    """The last line holds a checksum of the rest, which tells an old copy of ours from an edited one."""
    return f"{text}\n{_MARK}{stable_id(text)} -->\n"


def _is_ours(text: str) -> bool:
    return text == _marked(text.rpartition(f"\n{_MARK}")[0])


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")
