"""Deciding whether a file that changed behind the agent's back was undone by the person."""

from pathlib import Path
from typing import Any

from frictionloop.git import try_git
from frictionloop.kernel.hook_files import stamp
from frictionloop.live.handiwork import marks
from frictionloop.model import Event, stable_id
from frictionloop.rules.history import head_files
from frictionloop.store import Store, events, live

_JUST_AFTER_SECONDS = 30 * 60
_LARGEST_FILE = 2 << 20


def absorb(store: Store, record: dict[str, Any]) -> None:
    path, checkout, since = Path(record["path"]), Path(record["checkout"]), record["since"]
    changed, size = stamp(str(path))
    when = changed / 1e9 if changed else record["time"]
    if when - since > _JUST_AFTER_SECONDS or size > _LARGEST_FILE or not checkout.is_dir():
        return
    if not path.resolve().is_relative_to(checkout) or (changed and not _is_rewritten(path, record["lines"])):
        return
    name = path.resolve().relative_to(checkout).as_posix()
    moved_by_git = any(stamp(str(file))[0] / 1e9 > since for file in head_files(checkout))
    if moved_by_git or try_git(checkout, "check-ignore", "--", name):
        return
    if live.an_agent_may_have_touched(store, record["project"], str(path), path.name, since):
        return
    id = stable_id(record["session"], str(path), repr(since))
    event = Event(
        **{field: record[field] for field in ("session", "project", "host")},
        id=id,
        turn_id=id,
        time=when,
        kind="undo",
        source="person",
        confidence="medium",
        quote=f"{'rewrote' if changed else 'deleted'} {name} by hand",
        action=f"Write: {name}",
        origin="hook",
    )
    events.add(store, [event])


def _is_rewritten(path: Path, written: list[str]) -> bool:
    """Whether less than half of what the agent wrote is left."""
    present = set(marks(path.read_bytes().splitlines()))
    return 2 * sum(mark in present for mark in written) < len(written)
