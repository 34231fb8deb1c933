"""Claude Code's history: one JSON-lines file per conversation, and one per subagent."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.json import Decoder

from frictionloop.hosts.claude_code.config import home
from frictionloop.hosts.claude_code.records import Block, Message, Record
from frictionloop.hosts.claude_code.steps import action_of, text_of, user_steps
from frictionloop.hosts.claude_code.typed import typed_words
from frictionloop.hosts.lines import records, runs_of_records, seconds
from frictionloop.hosts.protocol import STEPS_PER_BATCH, Bookmark
from frictionloop.model import Conversation, Reply, Step, Turn, stable_id

_RECORD = Decoder(Record)
_OURS = re.compile(
    rb'"(?:isSidechain|leafUuid)"|"message": ?\{"role": ?"(?:user|assistant)".*"sessionId"'
    rb'|"type": ?"(?:queue-operation|file-history-snapshot|permission-mode|last-prompt|ai-title|custom-title)"'
    rb'|"type": ?"(?:user|assistant)",[^\n]{0,600}"message": ?\{'
)
# Before this version, a message absorbed into a running turn left only its queue operations.
_FIRST_WITH_QUEUED_ATTACHMENTS = (2, 1, 93)


def roots() -> list[Path]:
    return [home() / "projects"]


def find(root: Path) -> Iterator[Path]:
    for folder, _, names in os.walk(root, followlinks=True):
        parent = Path(folder)
        yield from (parent / name for name in names if name.endswith(".jsonl"))


def recognises(path: Path, head: bytes) -> bool:
    return path.suffix != ".json" and b"\0" not in head[:100] and (b'"parentUuid"' in head or bool(_OURS.search(head)))


def read(path: Path, bookmark: Bookmark) -> Iterator[Conversation]:
    steps: list[Step] = []
    notes = bookmark.notes
    for run in runs_of_records(path, bookmark, _RECORD):
        for record in run:
            kind = record.type
            if kind == "assistant" or kind == "user":
                _add_message(record, steps, bookmark)
            elif kind == "attachment":
                steps += _absorbed_message(record)
            elif kind == "queue-operation":
                steps += _queue_steps(record, run, path, bookmark)
        notes["run"] = str(bookmark.offset)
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


def _add_message(record: Record, steps: list[Step], bookmark: Bookmark) -> None:
    message, notes = record.message, bookmark.notes
    if type(message) is not Message:
        bookmark.bad_lines += 1
        return
    if not notes.get("cwd"):
        notes.update(cwd=record.cwd or "", branch=record.git_branch or "", version=record.version or "")
        notes.update(session=record.session_id or "", subagent="yes" if record.is_sidechain else "")
    content = message.content or []
    blocks = [Block("text", content)] if isinstance(content, str) else content
    id = record.uuid or stable_id(
        notes["session"], record.timestamp or "", *(block.text + block.tool_use_id for block in blocks)
    )
    if record.type == "user":
        steps += user_steps(record, blocks, id, seconds(record.timestamp))
        return
    for block in blocks:
        if block.type == "tool_use":
            steps.append(action_of(record, block, seconds(record.timestamp)))
        elif block.text and not record.is_api_error_message:
            steps.append(Reply(id, seconds(record.timestamp), block.text))
            if message.model and message.model != "<synthetic>":
                notes["model"] = message.model


def _absorbed_message(record: Record) -> list[Step]:
    queued = record.attachment
    if not queued or queued.type != "queued_command" or queued.command_mode not in (None, "prompt"):
        return []
    if record.is_sidechain or (queued.origin and queued.origin.kind != "human"):
        return []
    words = typed_words(text_of(queued.prompt))
    id = record.uuid or f"queued:{record.timestamp}"
    return [Turn(id, seconds(record.timestamp), words, "queued")] if words else []


def _queue_steps(record: Record, run: list[Record], path: Path, bookmark: Bookmark) -> list[Step]:
    """Follows an old client's queue by where its entries stand in the file, so the bookmark holds no text."""
    version = tuple(map(int, re.findall(r"\d{1,6}", bookmark.notes.get("version", ""))))
    if not version or version >= _FIRST_WITH_QUEUED_ATTACHMENTS:
        return []
    queue = bookmark.notes.get("queue", "").split()
    oldest = queue[:1]
    if record.operation == "enqueue":
        is_typed = memoryview(record.queued)[:2].tobytes() not in (b'"<', b'"{', b"nu")
        queue.append(f"{bookmark.notes.get('run', 0)}@{record.timestamp}" if is_typed else "-")
    else:
        queue = [] if record.operation == "popAll" else queue[1:]
    bookmark.notes["queue"] = " ".join(queue)
    if record.operation != "remove" or oldest in ([], ["-"]):
        return []
    offset, _, timestamp = oldest[0].partition("@")
    later = run if offset == bookmark.notes.get("run", "0") else records(path, Bookmark(int(offset)), _RECORD)
    entry = next((each for each in later if each.operation == "enqueue" and str(each.timestamp) == timestamp), None)
    words = typed_words(text_of(entry.queued)) if entry else ""
    if not entry or not words or words.startswith("/"):
        return []
    return [Turn(f"queued:{entry.timestamp}", seconds(entry.timestamp), words, "queued")]
