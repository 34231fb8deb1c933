"""One event as one short line for a model: redacted, with base names, and nothing that a client acts on."""

import re
from pathlib import Path

from frictionloop.kernel.redaction import redact
from frictionloop.kernel.typed_text import typed_text
from frictionloop.model import Event
from frictionloop.phrasing import one_line

QUOTE_BYTES = 220
CONTEXT_BYTES = 80
ANSWER_BYTES = 50
TERSE_BYTES = 40
SELF_EXPLAINING_BYTES = 100
# Agent clients upload the file that "@path" names, so an at sign travels as its full-width twin.
AT_SIGN = "＠"

_LABELS = {"denial": "[refused] ", "undo": "[undone] ", "mistake": "[own mistake] "}
_LINK = re.compile(r"\b[a-z][a-z0-9+]{1,15}://[^\s`)\"']+")
_MENTION = re.compile(r"(?<!\w)@(?=[.~/]|[\w/-]{1,200}\.\w|[\w-]{1,200}/[\w-]{1,200}/)")  # a path, not "@scope/package"
_FOLDERS = re.compile(
    r"""(?<![\w.~/\\-])(?:
        (?:[A-Za-z]:|~|\.\.?)?[/\\]+(?:[\w.@()\[\]<>-]+[/\\]+)+  # absolute
      | (?:[\w.@()\[\]-]+[/\\]){2,}                              # relative, but not "and/or"
      | [\w.-]+[/\\](?=[\w.-]*\.[A-Za-z])                        # one folder before a file's name,
        (?!README|SKILL\.md|index\.|__init__|package\.json)      # unless the name says nothing without it
    )(?=[\w.*\[])""",
    re.VERBOSE | re.ASCII,
)
_DECORATION = re.compile(r"\*\*|\[Image #\d+\]")
_PILED_MARKS = re.compile(r"([^\w\s])\1{2,}")
_COURTESY = re.compile(
    r"""^(?:(?:ah|oh|yes|ok(?:ay)?|sure|right|got\ it|understood|agreed|sorry|(?:good|great|fair)\ \w+
        |you(?:'re|\ are)\ (?:\w+\ )?right)\ ?[,.!:—–-]+\ ?)+""",
    re.VERBOSE | re.IGNORECASE,
)


def excerpt(event: Event) -> str:
    """The words, and as much of what surrounded them as it takes to understand them."""
    if event.kind == "clarification":  # the question says what the instructions lack
        answer, question = shortened(event.quote, ANSWER_BYTES, event.project), event.action
        return f"[answer] {answer} << {shortened(question, CONTEXT_BYTES, event.project)}"
    label = _LABELS.get(event.kind, "")
    words = event.quote
    if len(words.encode()) > QUOTE_BYTES:
        words = typed_text(words, keep_quoted=True) or words
    quote = shortened(words, QUOTE_BYTES, event.project)
    line, size = label + quote, len(quote.encode())
    # A long message explains itself. A terse one ("no, not that") means nothing without its context.
    if ": " in event.action and event.action not in event.quote and (label or size < TERSE_BYTES):
        line += " << " + shortened(event.action, CONTEXT_BYTES if label else TERSE_BYTES, event.project)
    if size < SELF_EXPLAINING_BYTES and (
        reply := shortened(_COURTESY.sub("", event.reply), CONTEXT_BYTES, event.project)
    ):
        line += " >> " + reply
    return line


def shortened(text: str, limit: int, project: str = "") -> str:
    """The text on one line of at most `limit` bytes."""
    text = redact(text)[: 8 * limit]
    # These two may hold spaces, which would hide the rest of them from the pattern for folders.
    for folder in (project, str(Path.home())):
        if len(folder) > 1:
            text = text.replace(folder, "~/_")
    text = _FOLDERS.sub("", _MENTION.sub("", _LINK.sub("(link)", text))).replace("~/_", ".")
    return fitted(_PILED_MARKS.sub(r"\1\1", _DECORATION.sub(" ", text)), limit)


def fitted(text: str, limit: int) -> str:
    line = one_line(text).replace("@", AT_SIGN)
    data = line.encode("utf-8", "replace")
    if len(data) <= limit:
        return data.decode()
    start = data[:limit].decode("utf-8", "ignore")
    whole_words = start.rpartition(" ")[0]
    return whole_words if len(whole_words) > len(start) - 15 > 0 else start
