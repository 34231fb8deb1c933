"""Matching the notes of a conversation's journal to the steps of its transcript."""

from typing import Any

from frictionloop.hosts.cursor import journal
from frictionloop.model import Outcome


class Outcomes:
    """Hands out each note once, as the transcript comes to the step that it is about."""

    def __init__(self, session: str) -> None:
        notes = journal.notes(session)
        self.folder: str = next((note["folder"] for note in notes if note.get("folder")), "")
        self._prompts = [note for note in notes if "prompt" in note]
        prompted = {note["turn"] for note in self._prompts}
        # Without a terminal Cursor fires no prompt hook, so its calls belong to no turn that we know.
        self._by_turn: dict[str | None, list[dict[str, Any]]] = {None: []}
        for note in notes:
            self._by_turn.setdefault(note["turn"] if note["turn"] in prompted else None, []).append(note)
        self._current = self._by_turn[None]

    def start_turn(self, words: str) -> float:
        """When the person said this; 0 if no hook saw it."""
        note = _take(self._prompts, "prompt", words)
        self._current = self._by_turn[note.get("turn")]
        return float(note.get("time", 0))

    def ending(self, command_or_path: str) -> tuple[Outcome, str]:
        note = _take(self._current, "call", command_or_path)
        outcome: Outcome = note.get("outcome", "unknown")
        printed = _take(self._current, "printed", command_or_path)
        return outcome, (printed or note).get("error", "") if outcome == "failed" else ""


def _take(notes: list[dict[str, Any]], key: str, text: str) -> dict[str, Any]:
    wanted = journal.checksum(text)
    position = next((position for position, note in enumerate(notes) if note.get(key) == wanted), None)
    return {} if position is None else notes.pop(position)
