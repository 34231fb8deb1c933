"""Stands in for `claude -p`. It records each call, and answers as stub.json in the home folder says."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

home = Path.home()
plan = json.loads((home / "stub.json").read_bytes())
prompt = sys.stdin.buffer.read().decode()
with (home / "stub-calls.jsonl").open("a", encoding="utf-8") as log:
    log.write(json.dumps({"prompt": prompt, "arguments": sys.argv[1:], "pid": os.getpid()}) + "\n")

if "transcript" in plan:
    record = {"type": "user", "uuid": f"own-{os.getpid()}", "sessionId": "own", "cwd": plan["cwd"]}
    record |= {"timestamp": "2026-06-01T00:00:00Z", "message": {"role": "user", "content": prompt}}
    Path(plan["transcript"]).write_text(json.dumps(record) + "\n", encoding="utf-8")
if "hook" in plan and (depth := int(os.environ.get("STUB_DEPTH", 0))) < 3:
    environment = {**os.environ, "STUB_DEPTH": str(depth + 1)}
    subprocess.run(plan["hook"], input=json.dumps(plan["payload"]).encode(), env=environment, capture_output=True)
time.sleep(plan.get("sleep", 0))
if "error" in plan:
    print(json.dumps({"is_error": True, "result": plan["error"]}))
    sys.exit(1)


def labels(kind, words):
    return [label for label, line in re.findall(rf"^({kind}) (.*)$", prompt, re.MULTILINE) if words in line]


items = r"\d+[a-z]+"
if "not_friction" in sys.argv[-1]:
    real = labels(items, plan.get("friction", ""))
    answer = {"friction": real, "not_friction": [label for label in labels(items, "") if label not in real]}
else:
    answer = {"lessons": [], "themes": []}
    for words, theme in plan.get("themes", {}).items():
        links = {"known": r"T\d+", **{field: r"R\d+" for field in ("covered_by", "contradicts") if field in theme}}
        found = {field: next(iter(labels(kind, theme.get(field, words))), "") for field, kind in links.items()}
        if matching := labels(items, words):
            answer["themes"].append({"title": words, "items": matching, **theme, **found})
print(json.dumps({"result": plan.get("text") or json.dumps(answer), "usage": {"input_tokens": 7, "output_tokens": 3}}))
