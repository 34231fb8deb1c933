"""The two questions that we ask. Their wording is in the Markdown files beside this one."""

from pathlib import Path
from typing import Any

from frictionloop.hosts import OWN_CALL_MARK
from frictionloop.hosts.headless import Question

TYPES = ("correction", "clarification", "mistake", "denial")
SEVERITIES = ("low", "medium", "high")


def _record(**fields: Any) -> dict[str, Any]:
    """Strict structured output wants every field required, and no others allowed."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _list_of(item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


def _one_of(*choices: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(choices)}


_TEXT = {"type": "string"}
_CHECK = _record(
    kind=_one_of("command", "path", "content", "before"),
    commands=_list_of(_TEXT),
    instead=_TEXT,
    paths=_list_of(_TEXT),
    texts=_list_of(_TEXT),
    on=_TEXT,
)
# The order matters: a model that states each lesson first, and a rule before its items, groups by rule, not by topic.
_GROUPING = _record(
    lessons=_list_of(_record(item=_TEXT, rule=_TEXT)),
    themes=_list_of(
        _record(
            known=_TEXT,
            title=_TEXT,
            rule=_TEXT,
            items=_list_of(_TEXT),
            type=_one_of(*TYPES),
            severity=_one_of(*SEVERITIES),
            example=_TEXT,
            document=_TEXT,
            covered_by=_TEXT,
            contradicts=_TEXT,
            check={"anyOf": [{"type": "null"}, _CHECK]},
        )
    ),
)
_SETTLING = _record(friction=_list_of(_TEXT), not_friction=_list_of(_TEXT))


def grouping(pack: str) -> Question:
    return Question(purpose="draft", instructions=_read("grouping.md"), text=_marked(pack), schema=_GROUPING)


def settling(pack: str) -> Question:
    return Question(purpose="classify", instructions=_read("settling.md"), text=_marked(pack), schema=_SETTLING)


def _marked(pack: str) -> str:
    return f"{OWN_CALL_MARK}\n{pack}"


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
