"""What a person typed, out of what Claude Code records as a prompt. The hook uses this too, so it imports nothing."""

# Whole turns that the client, another agent or a hook wrote.
_MACHINE_STARTS = (
    "<task-notification",
    "<local-command-",
    "<bash-",
    "<teammate-message",
    "<user-prompt-submit-hook",
    "<user-memory-input",
    "[Request interrupted",
    "Another Claude session sent",
    "Implement the following plan:",
    "Operation stopped by hook",
    "Stop hook feedback",
    "Caveat: The messages below",
    "This session is being continued from",
    "Base directory for this skill:",
    "Tool loaded.",
    '{"task_id"',
)
# Blocks that editors and front ends put beside the person's words.
_INJECTED_TAGS = (
    "system-reminder",
    "system_instruction",
    "system-instruction",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
)


def typed_words(prompt: str) -> str:
    """The person's words, or "" when no person typed any. Of a slash command, its arguments."""
    text = prompt.strip()
    if "<" in text:
        for tag in _INJECTED_TAGS:
            text = _without(text, tag)
        if text.startswith("<command-"):
            return tagged(text, "command-args")
    return "" if text.startswith(_MACHINE_STARTS) else text


def tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def _without(text: str, tag: str) -> str:
    first, *blocks = text.split(f"<{tag}>")
    closing = f"</{tag}>"
    kept = [block.partition(closing)[2] if closing in block else f"<{tag}>{block}" for block in blocks]
    return "".join([first, *kept]).strip()
