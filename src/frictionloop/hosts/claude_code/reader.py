"""Claude Code's history: one JSON-lines file per conversation, and one per subagent."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.json import Decoder

from frictionloop.hosts.claude_code.records import Block, Message, Record
from frictionloop.hosts.claude_code.steps import agent_steps, text_of, user_steps
from frictionloop.hosts.claude_code.typed import typed_words
from frictionloop.hosts.lines import records, seconds
from frictionloop.hosts.protocol import STEPS_PER_BATCH, Bookmark
from frictionloop.model import Conversation, Step, Turn

_RECORD = Decoder(Record)
_OURS = re.compile(
    rb'"(?:parentUuid|isSidechain|leafUuid)"|"message": ?\{"role": ?"(?:user|assistant)".*"sessionId"'
    rb'|"type": ?"(?:queue-operation|file-history-snapshot|permission-mode|last-prompt|ai-title|custom-title)"'
    rb'|"type": ?"(?:user|assistant)",[^\n]{0,600}"message": ?\{'
)
# Before this version, a message absorbed into a running turn left only its queue operations.
_FIRST_WITH_QUEUED_ATTACHMENTS = (2, 1, 93)


def roots() -> list[Path]:
    chosen = os.environ.get("CLAUDE_CONFIG_DIR")
    return [(Path(chosen).expanduser() if chosen else Path.home() / ".claude") / "projects"]


def find(root: Path) -> Iterator[Path]:
    for folder, _, names in os.walk(root, followlinks=True):
        parent = Path(folder)
        yield from (parent / name for name in names if name.endswith(".jsonl"))


def recognises(path: Path, head: bytes) -> bool:
    return path.suffix != ".json" and _OURS.search(head) is not None


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    steps: list[Step] = []
    notes = bookmark.notes
    for record in records(path, bookmark, _RECORD):
        kind = record.type
        if kind == "assistant" or kind == "user":
            steps += _message_steps(record, path, bookmark)
        elif kind == "attachment":
            steps += _absorbed_message(record)
        elif kind == "queue-operation":
            steps += _queue_steps(record, path, bookmark)
        if len(steps) >= STEPS_PER_BATCH:
            yield _conversation(path, notes, steps)
            steps = []
    if steps:
        yield _conversation(path, notes, steps)


def _conversation(path: Path, notes: dict[str, str], steps: list[Step]) -> Conversation:
    return Conversation(
        host="claude-code",
        session=notes.get("session") or path.stem,
        cwd=notes.get("cwd", ""),
        steps=steps,
        branch=notes.get("branch", ""),
        model=notes.get("model", ""),
        subagent=notes.get("subagent") == "yes",
    )


def _message_steps(record: Record, path: Path, bookmark: Bookmark) -> list[Step]:
    message, notes = record.message, bookmark.notes
    if not isinstance(message, Message):
        bookmark.bad_lines += 1
        return []
    if not notes.get("cwd"):
        notes.update(cwd=record.cwd or "", branch=record.git_branch or "", version=record.version or "")
        notes.update(session=record.session_id or "", subagent="yes" if record.is_sidechain else "")
    content = message.content or []
    blocks = [Block("text", content)] if isinstance(content, str) else content
    id, time = record.uuid or f"{path.stem}:{bookmark.offset}", seconds(record.timestamp)
    if record.type == "user":
        return user_steps(record, blocks, id, time)
    if message.model and message.model != "<synthetic>":
        notes["model"] = message.model
    return agent_steps(record, blocks, id, time)


def _absorbed_message(record: Record) -> list[Step]:
    queued = record.attachment
    if not queued or queued.type != "queued_command" or queued.command_mode not in (None, "prompt"):
        return []
    if record.is_sidechain or (queued.origin and queued.origin.kind != "human"):
        return []
    words = typed_words(text_of(queued.prompt))
    id = record.uuid or f"queued:{record.timestamp}"
    return [Turn(id, seconds(record.timestamp), words, "queued")] if words else []


def _queue_steps(record: Record, path: Path, bookmark: Bookmark) -> list[Step]:
    """Follows an old client's queue by where its entries stand in the file, so the bookmark holds no text."""
    version = tuple(map(int, re.findall(r"\d{1,6}", bookmark.notes.get("version", ""))))
    if not version or version >= _FIRST_WITH_QUEUED_ATTACHMENTS:
        return []
    queue = bookmark.notes.get("queue", "").split()
    oldest = queue[:1]
    if record.operation == "enqueue":
        queue.append(str(bookmark.line_start))
    else:
        queue = [] if record.operation == "popAll" else queue[1:]
    bookmark.notes["queue"] = " ".join(queue)
    if record.operation != "remove" or not oldest:
        return []
    entry = next(records(path, Bookmark(int(oldest[0])), _RECORD), None)
    words = typed_words(text_of(entry.queued)) if entry else ""
    if not entry or not words or words.startswith("/"):
        return []
    return [Turn(f"queued:{entry.timestamp}", seconds(entry.timestamp), words, "queued")]
