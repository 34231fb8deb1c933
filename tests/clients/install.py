"""Install the agent clients that the tests drive into .clients/, at the versions that the adapters were written for.

python tests/clients/install.py [NAME...]
"""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

CLIENTS = Path(__file__).resolve().parents[2] / ".clients"
PACKAGES = {
    "claude-code": ("@anthropic-ai/claude-code", "2.1.358"),
    "codex": ("@openai/codex", "0.177.4"),
    "gemini": ("@google/gemini-cli", "0.72.0"),
    "opencode": ("opencode-ai", "1.19.5"),
    "openclaw": ("openclaw", "2026.9.6"),
    "promptfoo": ("promptfoo", "0.121.20"),
}
# From conda-forge, into the client's folder `node`. libfaketime lets a test move the hook's clock.
CONDA_PACKAGES = {"openclaw": ["nodejs=26", *(["libfaketime"] if sys.platform == "linux" else [])]}


def is_installed(name):
    package, version = PACKAGES[name]
    manifest = CLIENTS / name / "node_modules" / package / "package.json"
    return manifest.is_file() and json.loads(manifest.read_bytes())["version"] == version


def install(name):
    package, version = PACKAGES[name]
    print(f"Installing {package} {version}", flush=True)
    (CLIENTS / name).mkdir(parents=True, exist_ok=True)
    if name in CONDA_PACKAGES:
        if not shutil.which("micromamba"):
            sys.exit(f"{package} needs a newer Node, which micromamba fetches from conda-forge. Install micromamba.")
        prefix = ["--prefix", CLIENTS / name / "node", "--channel", "conda-forge"]
        subprocess.run(["micromamba", "create", "--yes", "--quiet", *prefix, *CONDA_PACKAGES[name]], check=True)
    options = ["--prefix", CLIENTS / name, "--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error"]
    if name == "promptfoo" and (sys.platform, platform.machine()) == ("linux", "x86_64"):
        options += ["--omit=optional", "@libsql/linux-x64-gnu@0.5.29"]  # spares over a gigabyte of vendors' SDKs
    # A client that needs a newer Node than the system's has its own.
    path = os.pathsep.join([str(CLIENTS / name / "node" / "bin"), os.environ["PATH"]])
    command = [shutil.which("npm", path=path) or "npm", "install", *options, f"{package}@{version}"]
    subprocess.run(command, check=True, env={**os.environ, "PATH": path})


if __name__ == "__main__":
    for wanted in sys.argv[1:] or PACKAGES:
        if not is_installed(wanted):
            install(wanted)
