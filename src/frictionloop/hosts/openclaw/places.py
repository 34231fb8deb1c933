"""Where OpenClaw keeps its things. Hooks import this."""

from frictionloop.kernel.hook_files import stamp
from frictionloop.kernel.system import environment, user_home


def expanded(path: str) -> str:
    """A path in which `~` is OpenClaw's idea of the home folder."""
    home = environment("OPENCLAW_HOME") or "~"
    home = user_home() + home[1:] if home.startswith("~") else home
    return home + path[1:] if path.startswith("~") else path


def _profile_suffix() -> str:
    profile = environment("OPENCLAW_PROFILE")
    return f"-{profile}" if profile and profile != "default" else ""


def state_folder() -> str:
    return expanded(environment("OPENCLAW_STATE_DIR") or f"~/.openclaw{_profile_suffix()}")


def config_file() -> str:
    return expanded(environment("OPENCLAW_CONFIG_PATH") or f"{state_folder()}/openclaw.json")


def transcript_of(agent: str, session: str) -> str:
    """The file that holds a session: its own in older releases, else the agent's database."""
    folder = f"{state_folder()}/agents/{agent}"
    own = f"{folder}/sessions/{session}.jsonl"
    return own if stamp(own)[1] else f"{folder}/agent/openclaw-agent.sqlite"


def usual_workspace() -> str:
    return expanded(environment("OPENCLAW_WORKSPACE_DIR") or f"{state_folder()}/workspace")
