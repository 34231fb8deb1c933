"""Fuzz a reader, a hook decoder or an importer with atheris.

    python -m fuzz reader|hook HOST [LIBFUZZER OPTION...]
    python -m fuzz import TOOL|export [LIBFUZZER OPTION...]

It runs for a minute unless given -max_total_time, in a throwaway home. An input that fails is saved in the current
folder as crash-*; give that file as an option to run it again.
"""

import os
import random
import sys
import tempfile
from pathlib import Path

import atheris

if len(sys.argv) < 3 or sys.argv[1] not in ("reader", "hook", "import"):
    sys.exit(__doc__)
kind, name, *options = sys.argv[1:]
home = Path(tempfile.mkdtemp(prefix="frictionloop-fuzz-"))
environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
os.environ.clear()
os.environ.update(environment)

with atheris.instrument_imports(include=["frictionloop"]):
    from frictionloop import hosts

    hosts.parts("reader")
    hosts.parts("codec")
    import frictionloop.importers.backup
    import frictionloop.scan.reading  # noqa: F401 (a scan imports it only when it has work)

from tests.hard import mutation, targets  # noqa: E402 (the package must be instrumented first)


def mutate(data, max_size, seed):
    rng = random.Random(seed)
    if rng.random() < 0.15:
        return atheris.Mutate(data, max_size)
    choice, newline, content = data.partition(b"\n") if kind != "hook" else (b"", b"", data)
    return (choice + newline + mutation.mutated(content, rng))[:max_size]


target = {"reader": targets.Transcripts, "hook": targets.Payloads, "import": targets.Imports}[kind](name)
seeds = home / "seeds"
seeds.mkdir()
for number, seed in enumerate(target.seeds):
    (seeds / str(number)).write_bytes(seed)
corpus = [] if any(os.path.isfile(option) for option in options) else [str(seeds)]
usual = ["-max_total_time=60", "-max_len=200000", "-len_control=0", "-timeout=20"]
atheris.Setup([sys.argv[0], *usual, *options, *corpus], target.check, custom_mutator=mutate)
atheris.Fuzz()
