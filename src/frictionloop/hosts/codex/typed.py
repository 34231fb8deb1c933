"""Telling what a person typed from what Codex sends in the person's name. Hooks import this."""

_INJECTED = (
    "# AGENTS.md instructions",
    "<environment_context>",
    "<user_instructions>",
    "<hook_prompt",
    "<user_shell_command>",
    "<user_action>",
    "<turn_aborted>",
    "<subagent_notification>",
    "<skill>",
    "Generate a file named AGENTS.md that serves as a contributor guide",  # /init
)
_EDITOR_REQUEST = "\n## My request for Codex:"


def typed_words(message: str) -> str:
    """The person's own part of a user-role message; "" when there is none."""
    words = message.strip()
    if words.startswith(_INJECTED):
        return ""
    # The editor extension puts the open files and the selection first.
    return words.rpartition(_EDITOR_REQUEST)[2].strip() if words.startswith("# ") else words
