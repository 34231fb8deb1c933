"""Google's Gemini CLI."""

from frictionloop.hosts.folders import agent_home


def home() -> str:
    """Its variable stands for the person's home, not for the folder itself."""
    return agent_home("GEMINI_CLI_HOME", "").rstrip("/\\") + "/.gemini"
