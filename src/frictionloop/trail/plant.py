"""One breadcrumb per call. Other tools call this in the middle of their work, so it is quick and never fails them."""

import sys

from frictionloop.kernel import hook_json
from frictionloop.kernel.redaction import redact
from frictionloop.trail import journal
from frictionloop.trail.opt_out import is_opted_out

PHASES = ("start", "end", "fire")
OUTCOMES = ("in_progress", "completed", "failed")
ORPHANS = "breadcrumbs/_orphan.jsonl"
_FLAGS = ("--session-id", "--source", "--command", "--phase", "--skill", "--outcome", "--payload")
_PLAIN = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
_NAME_LIMIT = 200


def plant(
    source: str,
    command: str,
    phase: str,
    *,
    session_id: str | None = "",
    skill: str | None = None,
    outcome: str | None = None,
    payload: "dict[str, object] | None" = None,
) -> bool:
    """Leave a breadcrumb for `fl wrap`, and say whether it was written. Never raises: a problem is a line on stderr."""
    try:
        session = session_named(session_id)
        if is_opted_out(session):
            return False
        for name, value in (("source", source), ("command", command), ("phase", phase)):
            if not value.strip():
                raise ValueError(f"--{name} is required")
        if payload is not None and not isinstance(payload, dict):
            raise ValueError("--payload must be a JSON object")
        if phase not in PHASES:
            _warn(f"unknown phase {phase!r} is kept, and read as 'fire'")
        if outcome and outcome not in OUTCOMES:
            _warn(f"unknown outcome {outcome!r} is kept, and read as null")
        crumb: dict[str, object] = {
            "schema_version": journal.SCHEMA_VERSION,
            "ts": journal.stamp(),
            "sessionUUID": session or None,
            "source": source,
            "command": command,
            "phase": phase,
            "outcome": outcome or None,
            "payload": payload,
        }
        if skill:
            crumb["skill"] = skill
        journal.append(file_of(session), crumb)
    except Exception as error:
        _warn(f"nothing written: {error}")
        return False
    return True


def plant_from_arguments(arguments: list[str]) -> None:
    """`fl plant`, parsed by hand because any parser's import costs more than the whole call."""
    try:
        given = _flags(arguments)
        plant(
            given.get("--source", ""),
            given.get("--command", ""),
            given.get("--phase", ""),
            session_id=given.get("--session-id"),
            skill=given.get("--skill"),
            outcome=given.get("--outcome"),
            payload=_payload(given["--payload"]) if given.get("--payload") else None,
        )
    except BaseException as error:
        _warn(f"nothing written: {error}")


def session_named(given: str | None) -> str:
    """The id, or "" when it is blank or a placeholder that the caller's host never filled in."""
    session = str(given or "").strip()
    return "" if session.startswith("${") else session


def file_of(session: str) -> str:
    """Whatever the id holds, the file is directly inside `breadcrumbs/`."""
    raw = redact(session).encode("utf-8", "replace")
    name = "".join(chr(byte) if byte in _PLAIN else f"%{byte:02X}" for byte in raw)
    return f"breadcrumbs/{name[:_NAME_LIMIT]}.jsonl" if name else ORPHANS


def _flags(arguments: list[str]) -> dict[str, str]:
    given = {}
    waiting = arguments[::-1]
    while waiting:
        flag, equals, value = waiting.pop().partition("=")
        if flag not in _FLAGS:
            raise ValueError(f"unknown flag {flag!r}; see `fl plant --help`")
        if not equals and waiting and not waiting[-1].startswith("--"):
            value = waiting.pop()
        elif not equals and flag != "--session-id":  # an empty id vanishes when it is not quoted
            raise ValueError(f"{flag} needs a value")
        given[flag] = value
    return given


def _payload(text: str) -> "dict[str, object]":
    try:
        values = hook_json.loads(f"[{text}]")  # in a list, so that a second value is not overlooked
    except ValueError as error:
        raise ValueError("--payload is not valid JSON") from error
    if len(values) != 1 or not isinstance(values[0], dict):
        raise ValueError("--payload must be one JSON object")
    return values[0]


def _warn(message: str) -> None:
    try:  # noqa: SIM105 (contextlib is slow to import)
        sys.stderr.write(f"fl plant: {redact(message)}\n")
    except Exception:
        pass
