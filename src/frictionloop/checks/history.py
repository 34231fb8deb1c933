"""A project's past, for backtests and measures. Each asks for its own part, since the whole may be very large."""

import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import json

from frictionloop.git import GitError, git
from frictionloop.hosts.protocol import Bookmark, readers
from frictionloop.kernel.check_triggers import concerned
from frictionloop.model import Action, Event, Result
from frictionloop.parallel import meanwhile
from frictionloop.store import Store, events, exclusions
from frictionloop.store.gate import Value

if TYPE_CHECKING:
    from frictionloop.kernel.check_triggers import Trigger

ANY: "tuple[Trigger]" = ((),)  # a trigger without conditions holds for every text
OBJECTION = "source = 'person' AND kind != 'clarification'"
BETWEEN_QUOTES = b"\xff"  # which UTF-8 never holds
_AMONG = "rowid IN (SELECT value FROM json_each(?))"
_ENOUGH_LETTERS = 20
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


_STEP_COLUMNS = ", ".join(Step._fields[:-2])


class Span(NamedTuple):
    project: str
    checkout: str
    started: float
    ended: float


class Runs(NamedTuple):
    """Commands that were run, by column."""

    rows: list[int]
    sessions: list[str]
    by_person: list[int]
    commands: list[str]


class History:
    def __init__(self, store: Store, project: str | None) -> None:
        self.store, self.project = store, project
        self._where, self._values = ("project = ?", [project]) if project else ("1", [])
        self._turn_times: dict[str, list[float]] = {}
        self._runs: dict[frozenset[tuple[str, ...]], Callable[[], Runs]] = {}

    @cached_property
    def conversations(self) -> dict[str, Span]:
        """By session, oldest first."""
        query = f"SELECT session, {', '.join(Span._fields)} FROM conversations WHERE {self._where} ORDER BY started"
        return {session: Span(*rest) for session, *rest in self.store.rows(query, *self._values)}

    def steps(self, commands: "Sequence[Trigger]", paths: "Sequence[Trigger]", with_cwd: bool = False) -> list[Step]:
        """Oldest first: the commands and the edits that these triggers hold for, and some others."""
        of_command, values = _may_hold(commands, "(command || cwd)" if with_cwd else "command")
        of_path, more = _may_hold(paths, "path")
        wanted = f"CASE kind WHEN 'shell' THEN {of_command} WHEN 'other' THEN 0 ELSE {of_path} END ORDER BY time, rowid"
        return [Step(*row) for row in self._rows(_STEP_COLUMNS, "actions", wanted, *values, *more)]

    def commands(
        self, triggers: "Sequence[Trigger]", sift: Callable[[set[str]], set[str]], is_wanted: Callable[[str], bool]
    ) -> list[Step]:
        """Oldest first: the commands that a trigger holds for and that pass the sieve and the test, once each."""
        rows: list[int] = []
        for trigger in triggers:
            runs = self.search_for(trigger)()
            likely = sift(set(runs.commands))
            passed = {each for each in likely if concerned([(0, trigger)], f"{each} ") and is_wanted(each)}
            rows += compress(runs.rows, map(passed.__contains__, runs.commands))
        wanted = f"{_AMONG} ORDER BY time, rowid"
        return [Step(*row) for row in self._rows(_STEP_COLUMNS, "actions", wanted, _listed(rows), narrow=True)]

    def sessions_that(self, condition: str) -> set[str]:
        """Those with an action that meets an SQL condition."""
        return {session for (session,) in self._rows("DISTINCT session", "actions", condition)}

    def sessions_that_ran(self, commands: "Sequence[Trigger]") -> set[str]:
        """Those in which the agent ran a command that one of these triggers holds for."""
        if () in commands:
            return self.sessions_that("kind = 'shell' AND NOT by_person")
        found = set()
        for trigger in commands:
            runs, holds = self.search_for(trigger)(), cache(partial(concerned, [(0, trigger)]))
            for session, by_person, command in zip(runs.sessions, runs.by_person, runs.commands, strict=True):
                if session not in found and not by_person and holds(command):
                    found.add(session)
        return found

    def search_for(self, trigger: "Trigger") -> Callable[[], Runs]:
        """Start looking for commands. That reads every action, so a search for `git push` serves `git push -f` too."""
        groups = frozenset(trigger)
        if not (wider := [searched for searched in self._runs if searched <= groups]):
            self._runs[groups] = meanwhile(partial(self._search, trigger))
        return self._runs[max(wider, key=len, default=groups)]

    def _search(self, trigger: "Trigger") -> Runs:
        """As one row of lists, so that SQLite works to the end without the interpreter."""
        columns = ", ".join(f"json_group_array({name})" for name in ("rowid", "session", "by_person", "command"))
        likely, values = _may_hold([trigger], "command")
        with Store(self.store.folder) as store:
            lists = History(store, self.project)._rows(columns, "actions", f"{likely} AND kind = 'shell'", *values)
        return Runs(*map(json.decode, lists[0]))

    @cached_property
    def sessions_with_turns(self) -> set[str]:
        typed = f"EXISTS (SELECT 1 FROM turns WHERE session = conversations.session AND +{self._where})"
        return {session for (session,) in self._rows("session", "conversations", typed, *self._values)}

    def turn_times(self, session: str) -> list[float]:
        if session not in self._turn_times:
            rows = self._rows("time", "turns", "session = ? ORDER BY time", session, narrow=True)
            self._turn_times[session] = [time for (time,) in rows]
        return self._turn_times[session]

    def turn_of(self, step: Step) -> int:
        """How many messages the person had typed by then."""
        return bisect_right(self.turn_times(step.session), step.time)

    def events(self, condition: str, *values: Value, narrow: bool = True) -> list[Event]:
        """Those that meet an SQL condition and were not dismissed, oldest first."""
        wanted = f"{condition} AND {events.NOT_DISMISSED} ORDER BY time, rowid"
        return [Event(*row) for row in self._rows(", ".join(events.FIELDS), "events", wanted, *values, narrow=narrow)]

    def objections(self) -> tuple[list[int], bytes]:
        """Their rowids, and their quotes in UTF-8 with `BETWEEN_QUOTES` between them."""
        columns = f"json_group_array(rowid), CAST(group_concat(quote, x'{BETWEEN_QUOTES.hex()}') AS BLOB)"
        rows, quotes = self._rows(columns, "events INDEXED BY objections", OBJECTION)[0]
        return json.decode(rows), quotes or b""

    def events_at(self, rows: list[int]) -> list[Event]:
        return self.events(_AMONG, _listed(rows))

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
        rows = self._rows("DISTINCT session, project, path", "actions", "path != '' AND kind != 'other'")
        for session, project, path in rows:
            span = self.conversations.get(session)
            if span and Path(path).is_relative_to(span.checkout) and ".." not in path:
                edited[project].add(Path(path).relative_to(span.checkout).as_posix())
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

    def _rows(self, columns: str, table: str, condition: str, *values: Value, narrow: bool = False) -> list[Any]:
        """A `narrow` condition has a better index than the project's, which a plus sign keeps SQLite from choosing."""
        query = f"SELECT {columns} FROM {table} WHERE {'+' if narrow else ''}{self._where} AND {condition}"
        return self.store.rows(query, *self._values, *values)


def _listed(rows: list[int]) -> str:
    return json.encode(rows).decode()


def _may_hold(triggers: "Sequence[Trigger]", text: str) -> tuple[str, list[str]]:
    """An SQL condition that is true wherever `concerned` finds a trigger, and its values."""
    # Quotes may split a word. Taking them out is slow, so it is done only where its letters come in order.
    unquoted = rf"""replace(replace(replace(replace({text}, '\' || char(10), ''), '\', ''), '"', ''), '''', '')"""
    holds = f"({text} GLOB ? AND (instr({text}, ?) OR instr({unquoted}, ?)))"
    either = [
        " AND ".join(f"({' OR '.join([holds] * len(group)) or '0'})" for group in trigger) or "1"
        for trigger in triggers
    ]
    needles = (needle for trigger in triggers for group in trigger for needle in group)
    words = (max(needle.split(" "), key=len)[:_ENOUGH_LETTERS] for needle in needles)
    return f"({' OR '.join(either) or '0'})", [value for word in words for value in (_in_order(word), word, word)]


def _in_order(word: str) -> str:
    """A GLOB pattern for the word, however it is quoted: after a letter comes the next, or else a quote."""
    pairs = (word[at : at + 2] for at in range(0, len(word), 2))
    pieces = (
        rf"""{pair[0]}[{pair[1]}"'\]""" if pair[1:] and pair.isalnum() else "*".join(re.sub(r"[*?\[]", "", pair))
        for pair in pairs
    )
    return f"*{'*'.join(pieces)}*"


def _step(session: str, span: Span, action: Action) -> Step:
    done = (action.kind, action.command, action.path, action.cwd, action.branch, action.by_person)
    return Step(session, span.project, action.time, *done, "unknown", False, action.old, action.new)
