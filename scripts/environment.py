"""A virtual environment in the checkout, made with nothing but Python."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(extras: str = "") -> Path:
    """Install the checkout there, unless that was done since pyproject.toml last changed. Returns its Python."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can say so)
        sys.exit("frictionloop needs Python 3.11 or newer.")
    done = FOLDER / f"installed{extras}"
    if not done.exists() or done.stat().st_mtime < (ROOT / "pyproject.toml").stat().st_mtime:
        print(f"Installing into {FOLDER}", file=sys.stderr)
        if not PYTHON.exists():
            venv.create(FOLDER, with_pip=True, symlinks=os.name != "nt")
        install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}"]
        if failure := subprocess.run(install, cwd=ROOT, stdout=sys.stderr).returncode:
            sys.exit(failure)
        done.touch()
    return PYTHON
