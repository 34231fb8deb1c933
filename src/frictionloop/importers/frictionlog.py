"""frictionlog's database, its queue of unjudged prompts, and its settings."""

import os
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from frictionloop.config import Behavior, load_config, save_setting
from frictionloop.errors import FrictionError
from frictionloop.files import read_as
from frictionloop.hosts.claude_code.typed import typed_words
from frictionloop.hosts.lines import seconds
from frictionloop.importers.loading import MALFORMED, Report, judged, made_event, store_events
from frictionloop.kernel.scoring import judge
from frictionloop.model import Event, Verdict
from frictionloop.store import Store, events
from frictionloop.trail.logs import parse, text_of

_UNDONE = {"delete_new_file": "A new file was deleted at once", "rollback": "An edit was rolled back"}
_VERDICT_NOTE = re.compile(r"\s*\((rejected|ignored) by user\)$")
_LABELLED_PROMPT = re.compile(r"[\u4e00-\u9fff][^:\n]*: (.+)", re.DOTALL)
_LLM_DEFAULTS = {
    "provider": "deepseek",
    "base_url": "https://api.deepseek.com",
    "api_key": "",
    "classify_model": "deepseek-chat",
    "draft_model": "deepseek-reasoner",
}


class _Row(NamedTuple):
    id: str
    created_at: str
    project_path: str
    tool_name: str | None
    category: str | None
    summary: str | None
    human_confirmed: int | None

    @property
    def verdict(self) -> Verdict | None:
        if self.human_confirmed is None:
            return None
        if self.human_confirmed:
            return "yes"
        return "ignore" if (self.summary or "").endswith("(ignored by user)") else "no"


def folder() -> Path:
    return Path(os.environ.get("FRICTIONLOG_HOME") or "~/.frictionlog").expanduser()


def sources(checkouts: list[Path]) -> list[Path]:
    return list(folder().glob("db.sqlite"))


def take(store: Store, source: Path, report: Report) -> None:
    queue = source.parent / "queue" / "pending_llm.jsonl"
    waiting, broken = parse(queue.read_bytes() if queue.is_file() else b"")
    report.skip(MALFORMED, broken)
    prompts = {text_of(item, "event_id"): text_of(item, "user_message") for item in waiting}
    found = []
    for row in _rows(source):
        event = _event(store, row, prompts.get(row.id, "")) if row else MALFORMED
        if isinstance(event, str):
            report.skip(event)
        elif event.kind == "undo" and (twin := _undo_in_transcript(store, event)):
            report.count("event", 0, 1)
            if event.verdict and not twin.verdict:
                events.set_verdict(store, [twin.id], event.verdict)
        else:
            found.append(event)
    store_events(store, found, report)
    _take_behavior(report)
    if _settings().get("llm", {}).get("api_key") and not load_config().llm.provider:
        report.notes.append("Its model settings were left: `fl import frictionlog --llm-settings` takes them.")


def take_llm_settings() -> str:
    """Copy `[llm]`, which lets `fl review` use that server. Returns the server's address."""
    given = _settings().get("llm", {})
    if not given.get("api_key"):
        raise FrictionError(f"{folder() / 'config.toml'} sets no api_key under [llm], so frictionlog used no model.")
    for key, default in _LLM_DEFAULTS.items():
        save_setting("llm", key, str(given.get(key) or default))
    return load_config().llm.base_url


def _take_behavior(report: Report) -> None:
    """Someone who silenced frictionlog wants silence here too. What they have set here stays."""
    given, ours, defaults = _settings().get("behavior", {}), load_config().behavior, Behavior()
    for key, kinds in (("silent_mode", (bool,)), ("notification_cooldown_minutes", (int, float))):
        if type(given.get(key)) in kinds:
            is_new = given[key] != getattr(ours, key) == getattr(defaults, key)
            if is_new:
                save_setting("behavior", key, given[key])
            report.count("setting", is_new, 1)


def _settings() -> dict[str, dict[str, Any]]:
    path = folder() / "config.toml"
    return read_as(path, dict[str, dict[str, Any]]) if path.is_file() else {}


def _rows(database: Path) -> list[_Row | None]:
    """From a copy, because even reading a database in WAL mode writes beside it."""
    with tempfile.TemporaryDirectory() as scratch:
        for part in (database, *database.parent.glob(f"{database.name}-wal")):
            shutil.copyfile(part, Path(scratch, part.name))
        with closing(sqlite3.connect(Path(scratch, database.name))) as copy:
            return list(map(_checked, copy.execute(f"SELECT {', '.join(_Row._fields)} FROM events")))


def _checked(cells: tuple[object, ...]) -> _Row | None:
    """SQLite lets any column hold anything."""
    try:
        return msgspec.convert(cells, _Row)
    except msgspec.ValidationError:
        return None


def _event(store: Store, row: _Row, queued_prompt: str) -> Event | str:
    """The row's event, or the reason to skip it."""
    summary = _VERDICT_NOTE.sub("", row.summary or "")
    category = summary.partition("heuristic=")[2].strip() if row.category == "needs_review" else row.category
    labelled = _LABELLED_PROMPT.match(summary)
    if not (time := seconds(row.created_at)):
        return MALFORMED
    if category is None and not queued_prompt:
        return "a plain tool call"
    if category == "not_friction":
        return "judged not to be friction"
    if category == "rollback" and row.verdict != "yes":
        return "two edits close together, taken for a rollback"

    fields: dict[str, Any]
    if category in _UNDONE:
        quote, fields = _UNDONE[category], {"kind": "undo", "source": "tool", "confidence": "low"}
    elif prompt := queued_prompt or (labelled and labelled[1]):
        if not (quote := typed_words(prompt)):
            return "text that no person typed"
        if category and row.verdict is None and not judge(quote).likely:
            return "a keyword in a calm message"
        fields = judged(quote)
    elif row.category == "needs_review" or not summary:
        return "its words were not kept"
    else:  # a model's summary of the words
        quote, fields = summary, {"kind": "correction", "confidence": "medium"}
    return made_event(
        store,
        "frictionlog",
        row.id,
        row.project_path,
        time,
        quote,
        action=row.tool_name or "",
        verdict=row.verdict,
        **fields,
    )


def _undo_in_transcript(store: Store, event: Event) -> Event | None:
    where = "project = ? AND kind = 'undo' AND origin = 'transcript' AND abs(time - ?) < ?"
    return next(iter(events.select(store, where, event.project, event.time, events.SAME_MESSAGE_SECONDS)), None)
