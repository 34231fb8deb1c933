"""`fl plant` against a bare interpreter, as whole processes, from a wheel in a clean virtual environment.

    python benchmarks/plant.py [--runs 300]

The installer writes the `fl` program itself, so each one at hand is measured: the environment's own pip, and uv.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import BARE, WARM_UPS, Job, compare, throwaway_home

ROOT = Path(__file__).resolve().parents[1]
CALL = ["plant", "--session-id", "3f2b8c1e-5a47-4d09-9b6e-0c1d2e3f4a5b", "--source", "doc-scan", "--command", "scan"]
CASES = {
    "plant": [*CALL, "--phase", "start"],
    "plant with a payload": [*CALL, "--phase", "end", "--payload", '{"gaps_found": 3, "note": "café"}'],
    "plant with a secret": [*CALL, "--phase", "end", "--payload", '{"note": "API_KEY=not-a-real-key-12345"}'],
}
TARGET = 2.5
PROGRAMS = "Scripts" if os.name == "nt" else "bin"


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def installations(scratch: Path) -> dict[str, Path]:
    """Each installer's folder of programs. Dependencies are left out: `fl plant` needs none."""
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, ROOT)
    (wheel,) = scratch.glob("*.whl")
    found = {"pip": scratch / "pip" / PROGRAMS}
    run(sys.executable, "-m", "venv", scratch / "pip")
    run(found["pip"] / "python", "-m", "pip", "install", "-q", "--no-deps", wheel)
    if uv := shutil.which("uv"):
        found["uv"] = scratch / "uv" / PROGRAMS
        run(uv, "venv", "-q", "--python", sys.executable, scratch / "uv")
        run(uv, "pip", "install", "-q", "--no-deps", "--compile-bytecode", "--python", scratch / "uv", wheel)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=300)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        for installer, programs in installations(Path(folder)).items():
            with throwaway_home() as home:
                jobs = {BARE: Job([programs / "python", "-I", "-S", "-c", "pass"])}
                for name, arguments in CASES.items():
                    jobs[f"{installer}: {name}"] = Job([programs / "fl", *arguments], target=TARGET)
                compare(jobs, runs)
                (crumbs,) = home.glob(".frictionloop/breadcrumbs/*.jsonl")
                if len(crumbs.read_bytes().splitlines()) != (WARM_UPS + runs) * len(CASES):
                    sys.exit("Some calls wrote no line, so these times mean nothing.")


if __name__ == "__main__":
    main()
