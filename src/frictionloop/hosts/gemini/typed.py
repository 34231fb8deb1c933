"""Telling what a person typed, and what a command printed, from what Gemini CLI wraps them in. Hooks import this."""

from frictionloop.hosts.payloads import without_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from frictionloop.model import Outcome

_INJECTED = (
    "<session_context>",
    "<state_snapshot>",
    "This is the Gemini CLI. We are setting up",
    "System: Potential loop detected",
    "System: Please continue",
    "[System: ",
    "### [System Note:",
)
_REFERENCED_FILES = "--- Content from referenced files ---"


def typed_words(message: str) -> str:
    """The person's own part of a user-role message; "" when there is none."""
    first, *rest = message.partition(_REFERENCED_FILES)[0].split("<hook_context>")
    words = (first + "".join(piece.partition("</hook_context>")[2] for piece in rest)).strip()
    return "" if words.startswith(_INJECTED) or words == "Please continue." else without_command(words)


def command_result(told: str) -> "tuple[Outcome, str]":
    """A shell command's outcome and output, from what the model was told. A failed command is no error to Gemini."""
    text = told.partition("<hook_context>")[0].strip()
    text = text.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()
    if text.startswith("Command was cancelled by user"):
        return "interrupted", ""
    if text.startswith(("Command was automatically cancelled", "Command moved to background", "Command is running")):
        return "unknown", ""
    lines = text.split("\n")
    failed = False
    # Only the lines after the output count: a command may print "Exit Code: 1" itself and succeed.
    while lines and lines[-1].startswith(("Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: ")):
        name, _, value = lines.pop().partition(": ")
        failed |= name in ("Exit Code", "Signal") and value not in ("0", "(none)")
    output = "\n".join(lines).removesuffix("\nError: (none)")
    return ("failed" if failed else "ok"), output.partition("Output: ")[2] or output
