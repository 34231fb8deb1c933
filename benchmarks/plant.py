"""`fl plant` against a bare interpreter, as whole processes, from a wheel in a clean virtual environment.

    python benchmarks/plant.py [--runs 300]

The installer writes the `fl` program itself, so each one at hand is measured: the environment's own pip, and uv.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CALL = ["plant", "--session-id", "3f2b8c1e-5a47-4d09-9b6e-0c1d2e3f4a5b", "--source", "doc-scan", "--command", "scan"]
CASES = {
    "plant": [*CALL, "--phase", "start"],
    "plant with a payload": [*CALL, "--phase", "end", "--payload", '{"gaps_found": 3, "note": "café"}'],
    "plant with a secret": [*CALL, "--phase", "end", "--payload", '{"note": "API_KEY=not-a-real-key-12345"}'],
}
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


def medians(commands: dict[str, list[str | Path]], home: Path, runs: int) -> dict[str, float]:
    """The commands take turns, so that a busy moment slows all of them."""
    environment = {"HOME": str(home), "USERPROFILE": str(home), "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            started = time.perf_counter()
            subprocess.run(command, env=environment, check=True)
            times[name].append(time.perf_counter() - started)
    return {name: statistics.median(each) for name, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=300)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        for installer, programs in installations(Path(folder)).items():
            home = Path(folder, f"home-{installer}")
            commands: dict[str, list[str | Path]] = {"bare": [programs / "python", "-I", "-S", "-c", "pass"]}
            commands |= {name: [programs / "fl", *arguments] for name, arguments in CASES.items()}
            results = medians(commands, home, runs)
            (crumbs,) = home.glob(".frictionloop/breadcrumbs/*.jsonl")
            if len(crumbs.read_bytes().splitlines()) != runs * len(CASES):
                sys.exit("Some calls wrote no line, so these times mean nothing.")
            for name, seconds in results.items():
                print(f"{installer:4} {name:22} {seconds * 1000:6.1f} ms  {seconds / results['bare']:.2f}x bare")


if __name__ == "__main__":
    main()
