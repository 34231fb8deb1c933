import json
import time
from pathlib import Path

from frictionloop.trail import journal


def lines(name):
    """The records of the files under our home that match."""
    paths = sorted((Path.home() / ".frictionloop").glob(name))
    return [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def ago(hours):
    return journal.stamp(time.time() - hours * 3600)


def entry(**fields):
    required = {"sessionUUID": "run-1", "friction_type": "default_overridden", "confidence": "high"}
    return {**required, "symptom": "chose CSV over JSON", "command": "report", **fields}


def write_lines(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
