"""Whose words a user-role message holds: the owner's, another person's, or nobody's. Hooks import this."""

from frictionloop.hosts import OWN_TEXT_MARK
from frictionloop.kernel.hook_json import loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_BLOCK = "):\n```json\n"
_MACHINE_STARTS = (
    OWN_TEXT_MARK,
    "[OpenClaw ",
    "[Subagent ",
    "[cron:",
    "[Inter-session message]",
    "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT",
    "Before accepting the previous final answer",
    "Read HEARTBEAT.md",
    "A new session was started via /new",
    "Pre-compaction memory flush",
)


class Said:
    """A message without the blocks of metadata that older releases put before it."""

    def __init__(self, text: str) -> None:
        self.sender = ""
        self.in_group = False
        first = True
        while (block := _next_block(text, first)) is not None:
            fields, text = block
            if first:
                self.sender, self.in_group = str(fields.get("sender_id") or ""), fields.get("is_group_chat") is True
            first = False
        self.text = "" if text.lstrip().startswith(_MACHINE_STARTS) else text.strip()


def _next_block(text: str, first: bool) -> "tuple[dict[str, Any], str] | None":
    """A block's fields and the text after it. Other plugins may have put their own text before the first."""
    before, found, rest = text.partition(_BLOCK)
    body, closed, after = rest.partition("\n```")
    above, _, heading = before.rpartition("\n")
    if not found or not closed or "(untrusted" not in heading:
        return None
    if above.strip() and not (first and heading.startswith("Conversation info")):
        return None
    try:
        fields = loads(body)
    except ValueError:
        return None
    return (fields if isinstance(fields, dict) else {}), after


def text_of(content: "Any") -> str:
    """A message's content is a string or a list of parts."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    texts = [part.get("text") for part in content if isinstance(part, dict) and part.get("type") == "text"]
    return "\n".join(text for text in texts if isinstance(text, str))


def is_incognito(session_key: str) -> bool:
    return "incognito-" in session_key


def is_automatic(session_key: str) -> bool:
    """Whether a job or another agent writes this session's prompts."""
    return any(kind in session_key for kind in (":subagent:", ":cron:", ":hook:"))


def is_relayed(provenance: "Any") -> bool:
    return isinstance(provenance, dict) and provenance.get("kind") != "external_user"


def is_listed(owners: "Sequence[Any]", channel: str, sender: str) -> bool:
    """Whether `commands.ownerAllowFrom` names the sender. Without a channel, the id alone decides."""
    for owner in map(str, owners):
        listed_channel, _, listed = owner.partition(":")
        if owner == sender or (listed == sender and channel in ("", listed_channel)):
            return True
    return False


def is_presumed_owner(said: Said, owners: "Sequence[Any]", first_sender: str) -> bool:
    """For releases that mark no owner. Where none is configured either, it is whoever began the direct chat."""
    if not said.sender:
        return not said.in_group
    if owners:
        return is_listed(owners, "", said.sender)
    return not said.in_group and first_sender in ("", said.sender)
