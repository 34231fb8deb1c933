"""How a first scan's time and memory grow with ten times the input, for histories of unusual shapes. Unix only.

    python benchmarks/growth.py [--only TEXT]

The largest input takes 1 GB of disk. Time is that of all processes on their cores; memory is the largest one's.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from timing import throwaway_home

from frictionloop.phrasing import iso

FL = Path(sys.executable).with_name("fl")
SAMPLES = Path(__file__).resolve().parents[1] / "tests" / "samples"
# Of a host: a sample, and where its copies go.
_COPIED = {
    "codex": ("rollout-failed-fixed-correction.jsonl", ".codex/sessions/2026/01/01/rollout-{}.jsonl"),
    "gemini": ("session-failed-fixed-correction.jsonl", ".gemini/tmp/shop/chats/session-{}.jsonl"),
}
_ID = re.compile(r'("(?:id|call_id|turn_id|sessionId|session_id)": ?")')
_OPENINGS = ("no, don't use", "you forgot the", "please stop changing", "that broke the", "always check the")
_START = time.time() - 3e7


def write(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(lines)


def line(session: int, number: int, role: str, content: object, project: int = 0) -> str:
    record = {"parentUuid": None, "type": role, "message": {"role": role, "content": content}}
    record |= {"uuid": f"{session}-{number}-{role}", "sessionId": f"s{session}", "cwd": f"/srv/project{project}"}
    return json.dumps(record | {"timestamp": iso(_START + 100 * session + number)}) + "\n"


def tool_calls(session: int, count: int, project: int = 0) -> Iterator[str]:
    for number in range(count):
        id, given = f"toolu_{session}_{number}", {"command": f"pytest -q tests/test_{number}.py"}
        yield line(
            session, number, "assistant", [{"type": "tool_use", "id": id, "name": "Bash", "input": given}], project
        )
        yield line(session, number, "user", [{"type": "tool_result", "tool_use_id": id, "content": "ok"}], project)


def tiny_transcripts(home: Path, count: int) -> None:
    for session in range(count):
        project = session // 20
        lines = [line(session, -1, "user", f"run test {session}", project), *tool_calls(session, 1, project)]
        write(home / f".claude/projects/project{project}/s{session}.jsonl", lines)


def one_transcript(home: Path, count: int) -> None:
    write(home / ".claude/projects/project0/s0.jsonl", tool_calls(0, count))


def corrections(home: Path, count: int) -> None:
    """All in one project, with words as unevenly common as a language's."""
    chance = random.Random(1)
    words = ["".join(chance.choices("aeioubdklmnprst", k=7)) for _ in range(5000)]
    for session in range(count // 10):
        subjects = (" ".join(words[int(len(words) ** chance.random()) - 1] for _ in range(8)) for _ in range(10))
        said = (f"no, that's wrong. {chance.choice(_OPENINGS)} {subject}" for subject in subjects)
        write(home / f".claude/projects/p/s{session}.jsonl", (line(session, n, "user", s) for n, s in enumerate(said)))


def copies(host: str, in_one_file: bool, home: Path, count: int) -> None:
    name, place = _COPIED[host]
    sample = (SAMPLES / host / name).read_text(encoding="utf-8")
    if in_one_file:
        header, body = sample.split("\n", 1)
        write(home / place.format(0), [f"{header}\n", *(_ID.sub(rf"\g<1>{n}-", body) for n in range(count))])
    else:
        for number in range(count):
            write(home / place.format(number), [_ID.sub(rf"\g<1>{number}-", sample)])


SHAPES: dict[str, tuple[Callable[[Path, int], None], int]] = {
    "tiny transcripts": (tiny_transcripts, 20_000),
    "small tool calls in one transcript": (one_transcript, 1_600_000),
    "corrections in one project": (corrections, 20_000),
    "Codex conversations": (partial(copies, "codex", False), 10_000),
    "copies in one Codex conversation": (partial(copies, "codex", True), 3000),
    "Gemini conversations": (partial(copies, "gemini", False), 10_000),
    "copies in one Gemini conversation": (partial(copies, "gemini", True), 3000),
}


def first_scan(build: Callable[[Path, int], None], count: int) -> tuple[float, str]:
    with throwaway_home() as home:
        if not os.fork():  # so that the scan does not inherit the builder's peak of memory
            build(home, count)
            os._exit(0)
        os.wait()
        size = sum(path.stat().st_size for path in home.rglob("*.jsonl"))
        with subprocess.Popen([FL, "scan", "--json"], stdout=subprocess.PIPE) as scan:
            events = json.load(scan.stdout)["new_events"]
            usage = os.wait4(scan.pid, 0)[2]
    seconds, memory = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return seconds, f"{size / 1e6:6.0f} MB read {events:7,} events {seconds:6.2f} s {memory:5.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="", help="run the shapes that have this text in their name")
    only = parser.parse_args().only
    for name, (build, count) in SHAPES.items():
        if only in name:
            (small, first), (large, second) = (first_scan(build, each) for each in (count // 10, count))
            print(f"{name}\n{count // 10:>11,} {first}\n{count:>11,} {second}  {large / small:.1f}x the time")


if __name__ == "__main__":
    main()
