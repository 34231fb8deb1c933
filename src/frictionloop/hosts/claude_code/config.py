"""Where Claude Code keeps the person's own settings and history."""

from pathlib import Path

from frictionloop.hosts.folders import agent_home


def home() -> Path:
    return Path(agent_home("CLAUDE_CONFIG_DIR", ".claude")).expanduser().absolute()
