"""What a feature is given while a hook runs. Like all of the hot path, it imports only what the kernel may."""

import marshal
import time

from frictionloop.kernel import hook_files
from frictionloop.kernel.hook_call import Answer, Call
from frictionloop.kernel.system import environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from frictionloop.kernel.scoring import Judgement
    from frictionloop.live.snapshot import Snapshot

_SILENCERS = ("FRICTIONLOOP_SILENT", "FRICTIONLOG_SILENT")


class Hook:
    """One call, the answer so far, and what is known about its project."""

    capturing = True  # False once the person has opted out: nothing is then recorded or handed over
    wakes_worker = False
    away = False  # the call is made from inside another repository than this project's
    changes_recall = False  # the next conversation should wait for the worker to take this in

    def __init__(self, call: Call, snapshot: "Snapshot") -> None:
        self.call = call
        self.answer = Answer()
        self.now = time.time()
        self.facts: dict[str, Any] = snapshot.facts
        self.project: str = self.facts["project"]
        self.checkout: str = self.facts["checkout"]
        self.records: list[dict[str, Any]] = []
        self.messages: list[dict[str, Any]] = []
        self._snapshot = snapshot
        self._notes: dict[str, tuple[dict[str, Any], bytes]] = {}
        self._judged: dict[tuple[object, ...], Judgement] = {}

    def at_home(self, snapshot: "Snapshot") -> "Hook":
        """The same call, answer and notes, for the project that the agent has stepped out of."""
        home = Hook(self.call, snapshot)
        home.answer, home.records, home._notes = self.answer, self.records, self._notes
        home.capturing, home.away = self.capturing and not home.facts["disabled"], True
        return home

    def part(self, name: str) -> "Any":
        """A feature's share of the snapshot, or None. Each call decodes it afresh."""
        return self._snapshot.part(name)

    def judge(self, text: str, *, prev_assistant: str, n: int = 1, usual: "Collection[str]" = ()) -> "Judgement":
        """As `scoring.judge`. In a chat two features ask, and mostly the same."""
        from frictionloop.kernel.scoring import judge

        asked = (text, prev_assistant, n, *sorted(usual))
        if asked not in self._judged:
            self._judged[asked] = judge(text, prev_assistant=prev_assistant, n=n, usual=usual)
        return self._judged[asked]

    @property
    def may_speak(self) -> bool:
        """Whether to say what nobody asked for, such as a nudge."""
        silenced = any(environment(name).lower() in ("1", "true", "yes", "on") for name in _SILENCERS)
        return self.call.shows_notices and not (silenced or self.facts["silent"])

    def has_part(self, name: str) -> bool:
        return self._snapshot.has(name)

    @property
    def memory(self) -> "dict[str, Any]":
        """This conversation's notes."""
        return self.notes(f"conversation {self.call.session}")

    def notes(self, name: str) -> "dict[str, Any]":
        """Plain values that outlast the call, saved if they were changed. No text of anyone's belongs here.

        Of two hooks that change the same notes at once, the later wins. Notes unchanged for 30 days are dropped.
        """
        if name not in self._notes:
            found = hook_files.load(_notes_path(name))
            notes = found if isinstance(found, dict) else {}
            self._notes[name] = (notes, _fingerprint(notes))
        return self._notes[name][0]

    def record(self, feature: str, **fields: "Any") -> None:
        """Spool ids, counts and verdicts, never text, for the feature's `absorb` when the worker next runs."""
        if self.capturing:
            self.records.append(self.envelope(feature, fields))

    def hand_over(self, feature: str, **fields: "Any") -> None:
        """Send JSON values to the feature's `absorb` at once, through a pipe. This is the only way out for text."""
        if self.capturing:
            self.messages.append(self.envelope(feature, fields))

    def envelope(self, feature: str, fields: "dict[str, Any]") -> "dict[str, Any]":
        call = self.call
        where = {"project": self.project, "checkout": self.checkout}
        return {"feature": feature, "host": call.host, "session": call.session, "time": self.now, **where, **fields}

    def save_notes(self) -> None:
        for name, (notes, before) in self._notes.items():
            if _fingerprint(notes) != before:
                hook_files.save(_notes_path(name), notes)


def _notes_path(name: str) -> str:
    return hook_files.live_path(f"notes/{hook_files.key(name)}")


def _fingerprint(notes: "dict[str, Any]") -> bytes:
    return marshal.dumps(notes, 2)  # later versions write equal values differently, by their reference counts
