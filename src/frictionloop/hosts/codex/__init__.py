"""OpenAI's Codex CLI."""

from frictionloop.hosts.folders import agent_home


def home() -> str:
    return agent_home("CODEX_HOME", ".codex")
