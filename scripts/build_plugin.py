"""Write the Claude Code plugin's files from the package. Its validator accepts no links, so skills are copied."""

import json
from pathlib import Path

from frictionloop import __version__
from frictionloop.hosts.claude_code.installer import entries
from frictionloop.hosts.installer import portable_command
from frictionloop.onboard import skill_files

PLUGIN = Path(__file__).resolve().parents[1] / "plugin"
SKILLS = ("disable-friction-capture", "setup-friction-capture", "update-context-docs")


def generated() -> dict[str, str]:
    hooks = entries(lambda event: portable_command("claude-code", "plugin"))
    manifest = {
        "name": "frictionloop",
        "version": __version__,
        "description": "Hooks and skills for frictionloop (fl). They do nothing until fl is installed.",
        "author": {"name": "frictionloop"},
        "license": "MIT",
    }
    return {
        ".claude-plugin/plugin.json": json.dumps(manifest, indent=2) + "\n",
        "hooks/hooks.json": json.dumps({"hooks": {event: [entry] for event, entry in hooks.items()}}, indent=2) + "\n",
        **{f"skills/{name}/SKILL.md": (skill_files.FOLDER / name / "SKILL.md").read_text("utf-8") for name in SKILLS},
    }


if __name__ == "__main__":
    for name, text in generated().items():
        (PLUGIN / name).parent.mkdir(parents=True, exist_ok=True)
        (PLUGIN / name).write_bytes(text.encode())
