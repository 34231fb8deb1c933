"""Putting a plan on disk: all of its files or none, even when the process is killed between two of them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from frictionloop.errors import FrictionError
from frictionloop.files import discard_drafts, write_atomically
from frictionloop.kernel import hook_files
from frictionloop.rules import UNFINISHED_EDIT
from frictionloop.rules.document import read_bytes
from frictionloop.rules.plans import Change, Plan
from frictionloop.store import Store


def write(planned: Plan) -> None:
    """Change the files, all or none."""
    for change in planned.changes:
        if read_bytes(change.path, change.name) != change.before:
            raise FrictionError(f"{change.name} has changed since this edit was planned. Nothing was written.")
        if change.before is not None and not os.access(change.path, os.W_OK):
            raise FrictionError(f"{change.name} is read-only. Nothing was written.")
    done: list[Change] = []
    try:
        for change in planned.changes:
            _put(planned, change, change.after)
            done.append(change)
    except BaseException:
        for change in done:
            _put(planned, change, change.before)
        raise


@contextmanager
def noted(store: Store, planned: Plan) -> Iterator[None]:
    """Keep the plan in the data folder while it is carried out. Only a kill leaves it there."""
    note = str(store.folder / UNFINISHED_EDIT)
    hook_files.save(note, msgspec.to_builtins(planned, builtin_types=[bytes], enc_hook=str))
    try:
        yield
    finally:
        hook_files.discard(note)


def interrupted(store: Store) -> Plan | None:
    note = str(store.folder / UNFINISHED_EDIT)
    try:
        return msgspec.convert(hook_files.load(note), Plan, dec_hook=lambda _, path: Path(path))
    except msgspec.ValidationError:  # there is none, or another version wrote it
        hook_files.discard(note)
        return None


def resume(planned: Plan) -> bool:
    """Write the rest, and say whether the plan now stands. A file that has been edited since is never touched."""
    for change in planned.changes:
        discard_drafts(change.path)
        discard_drafts(change.path, _drafts(planned))
    left = [change for change in planned.changes if read_bytes(change.path, change.name) != change.after]
    begun = len(left) < len(planned.changes) or not planned.changes
    if not begun or any(read_bytes(change.path, change.name) != change.before for change in left):
        return False
    for change in left:
        _put(planned, change, change.after)
    return True


def _drafts(planned: Plan) -> Path:
    """Where a draft that a kill leaves can never be committed."""
    return Path(planned.place.project, ".git")


def _put(planned: Plan, change: Change, data: bytes | None) -> None:
    if data is not None:
        in_checkout = not os.path.isabs(change.name)
        try:
            write_atomically(change.path, data, drafts=_drafts(planned) if in_checkout else None)
        except OSError:  # git's folder is missing, read-only or on another file system
            write_atomically(change.path, data)
        return
    change.path.unlink(missing_ok=True)
    if change.is_rule_file:
        with suppress(OSError):  # they still hold something
            change.path.parent.rmdir()
            change.path.parent.parent.rmdir()
