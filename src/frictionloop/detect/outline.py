"""The outline of a conversation: what backtests need once its transcript has expired."""

import re

from frictionloop.detect.findings import Findings
from frictionloop.model import INVOKING_TOOLS, Action, Result, stable_id
from frictionloop.phrasing import clipped

COMMAND_CHARS = 2000

_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-? ?\\?["']?([A-Za-z_]\w*)[^\n]*\n""")
_FED_TO_A_SHELL = re.compile(r"\b(?:ba|z|da)?sh(?: -\w+)* ?$")


def compact(command: str) -> str:
    """The command without the bodies of its here-documents, which are a file's or a message's text."""
    kept, position = "", 0
    while "<<" in command and len(kept) < COMMAND_CHARS and (start := _HERE_DOCUMENT.search(command, position)):
        end = command.find(f"\n{start[1]}", start.end() - 1)
        if end < 0 or _FED_TO_A_SHELL.search(command, max(start.start() - 20, 0), start.start()):
            break
        kept += command[position : start.end()]
        position = end + 1
    return clipped(kept + command[position:], COMMAND_CHARS)


def record(action: Action, result: Result | None, findings: Findings) -> None:
    if action.kind == "read" or (action.kind == "other" and action.tool not in INVOKING_TOOLS):
        return
    id = stable_id(findings.host, action.id)
    findings.outline[id] = (
        id,
        findings.session,
        findings.project,
        action.time,
        action.kind,
        action.tool,
        action.command,
        action.path,
        action.cwd,
        action.branch,
        int(action.by_person),  # SQLite takes a bool ten times as slowly
        result.outcome if result else "unknown",
        int(result.created) if result else 0,
    )
