"""A project's past, read once and shared by every backtest and measure that needs it."""

import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from frictionloop.git import GitError, git
from frictionloop.hosts.protocol import Bookmark, readers
from frictionloop.model import Action, Event, Result
from frictionloop.store import Store, events, exclusions

_SESSION_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Step(NamedTuple):
    """A row of the outline."""

    session: str
    project: str
    time: float
    kind: str
    command: str
    path: str
    cwd: str
    branch: str
    by_person: bool
    outcome: str
    created: bool
    old: str = ""  # these two come only from a transcript
    new: str = ""


class Span(NamedTuple):
    project: str
    checkout: str
    started: float
    ended: float


class History:
    def __init__(self, store: Store, project: str | None) -> None:
        self.store = store
        self._where, self._values = ("project = ?", [project]) if project else ("1", [])

    @cached_property
    def conversations(self) -> dict[str, Span]:
        """By session, oldest first."""
        query = f"SELECT session, {', '.join(Span._fields)} FROM conversations WHERE {self._where} ORDER BY started"
        return {session: Span(*rest) for session, *rest in self.store.rows(query, *self._values)}

    @cached_property
    def steps(self) -> list[Step]:
        """Oldest first."""
        columns = ", ".join(Step._fields[:-2])
        query = f"SELECT {columns} FROM actions WHERE {self._where} AND kind != 'other' ORDER BY time"
        return [Step(*row) for row in self.store.rows(query, *self._values)]

    @cached_property
    def turn_times(self) -> dict[str, list[float]]:
        times = defaultdict(list)
        query = f"SELECT session, time FROM turns WHERE {self._where} ORDER BY time"
        for session, time in self.store.rows(query, *self._values):
            times[session].append(time)
        return dict(times)

    @cached_property
    def events(self) -> dict[str, list[Event]]:
        """By session, oldest first."""
        found = defaultdict(list)
        for event in reversed(events.select(self.store, f"{self._where} AND {events.NOT_DISMISSED}", *self._values)):
            found[event.session].append(event)
        return dict(found)

    def turn_of(self, step: Step) -> int:
        """How many messages the person had typed by then."""
        return bisect_right(self.turn_times.get(step.session, []), step.time)

    @cached_property
    def transcripts(self) -> list[tuple[str, Path]]:
        """Those that are still on this disk, with their hosts."""
        # Most hosts name a transcript after its conversation, which spares reading other projects'.
        others = set(self.store.column("SELECT session FROM conversations")) - set(self.conversations)
        rows = self.store.rows("SELECT host, path FROM sources WHERE host != ''")
        paths = [(host, Path(path)) for host, path in rows if others.isdisjoint(_SESSION_ID.findall(path))]
        return [(host, path) for host, path in paths if path.is_file()]

    @cached_property
    def ignored(self) -> set[tuple[str, str]]:
        """The edited files that git ignores today, as project and path, in projects that are still on this disk."""
        edited = defaultdict(set)
        for step in self.steps:
            span = self.conversations.get(step.session)
            if span and step.path and Path(step.path).is_relative_to(span.checkout) and ".." not in step.path:
                edited[step.project].add(Path(step.path).relative_to(span.checkout).as_posix())
        found = set()
        for project in filter(os.path.isdir, edited):
            with suppress(GitError):  # as when none is ignored
                listed = git(project, "check-ignore", "-z", "--stdin", stdin="\0".join(edited[project]))
                found |= {(project, path) for path in listed.split("\0")}
        return found

    def steps_with_text(self, sessions: set[str]) -> Iterator[Step]:
        """Actions with the text that they wrote, which the outline leaves out. Adds the sessions read to the set."""
        excluded, known, seen = exclusions.load(self.store), readers(), set()
        for host, path in self.transcripts:
            waiting: dict[str, list[Step]] = {}
            for batch in known[host].read(path, Bookmark()):
                if not (span := self.conversations.get(batch.session)):
                    continue
                sessions.add(batch.session)
                for item in batch.steps:
                    if isinstance(item, Result):
                        for step in waiting.pop(item.action_id, ()):
                            yield step._replace(outcome=item.outcome, created=item.created)
                    elif isinstance(item, Action) and (item.new or item.kind == "shell") and item.id not in seen:
                        seen.add(item.id)  # a fork copies its parent's records
                        if not excluded.covers(span.project, batch.session, item.time):
                            waiting.setdefault(item.id.partition("#")[0], []).append(_step(batch.session, span, item))
            yield from (step for steps in waiting.values() for step in steps)


def _step(session: str, span: Span, action: Action) -> Step:
    done = (action.kind, action.command, action.path, action.cwd, action.branch, action.by_person)
    return Step(session, span.project, action.time, *done, "unknown", False, action.old, action.new)
