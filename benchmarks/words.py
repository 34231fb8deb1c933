"""`python benchmarks/words.py CORPUS`: what a judgement costs, cold beside a bare interpreter, and warm."""

import compileall
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from frictionloop.kernel import scoring

CONTEXT = ("prev_assistant", "prev_tools", "after_interrupt", "via", "n", "next_assistant")
COLD = """
import sys, time
sys.path.insert(0, sys.argv[1])
import frictionloop.kernel
start = time.perf_counter()
from frictionloop.kernel.scoring import judge
judge("no, use uv, not pip, and run the tests first", prev_assistant="I installed it with pip and it works. " * 8)
print(time.perf_counter() - start)
"""


def isolated(script: str, *arguments: Path) -> tuple[float, str]:
    start = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-I", "-S", "-c", script, *arguments], encoding="utf-8")
    return time.perf_counter() - start, printed


def main(corpus: Path) -> None:
    kernel = Path(scoring.__file__).parent
    compileall.compile_dir(kernel, quiet=1)
    bare = statistics.median(isolated("pass")[0] for _ in range(41))
    cold = statistics.median(float(isolated(COLD, kernel.parents[1])[1]) for _ in range(41))
    print(f"cold (import, load, judge): {cold * 1e3:.2f} ms, {cold / bare:.2f}x a bare interpreter")

    with (corpus / "train.jsonl").open(encoding="utf-8") as file:
        turns = [(turn["text"], {key: turn[key] for key in CONTEXT}) for turn in map(json.loads, file)]
    start = time.process_time()
    for text, context in turns:
        scoring.judge(text, **context)
    print(f"warm: {(time.process_time() - start) / len(turns) * 1e6:.0f} microseconds of CPU a turn")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
