"""Running the real launcher on a made-up prompt, as a host would. Nothing is stored."""

import json
import os
import subprocess
import time
from pathlib import Path

from frictionloop.hosts import OWN_CALL_VARIABLE
from frictionloop.hosts.installer import Finding, installers
from frictionloop.kernel import hook_files
from frictionloop.kernel.system import WINDOWS
from frictionloop.live import handoff, launcher, trouble
from frictionloop.live.entry import SELF_TEST

_CHECK = "able to start"
_WORKER_SECONDS = 20


def self_test(host: str, checkout: Path) -> Finding:
    program = launcher.path().with_suffix(".cmd") if WINDOWS else launcher.path()
    payload = json.dumps(installers()[host].sample_prompt(checkout, "no, use uv, not pip")).encode()
    variables = {name: value for name, value in os.environ.items() if name != OWN_CALL_VARIABLE}
    before = trouble.last_error()
    hook_files.discard(handoff.pong())
    for _ in range(2):  # the first run may have a snapshot to build
        started = time.perf_counter()
        try:
            done = subprocess.run(
                [program, host, SELF_TEST], input=payload, capture_output=True, env=variables, timeout=20
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return Finding(_CHECK, "problem", f"{program} cannot start: {error}", "Run `fl init`.")
    milliseconds = (time.perf_counter() - started) * 1000
    answered = b'"self-test": "passed"' in done.stdout
    if not (answered and _worker_answers()):
        cause = trouble.last_error()
        cause = cause if cause != before else "its worker gave no answer" if answered else "it gave no answer"
        return Finding(_CHECK, "problem", f"the hook failed its self-test: {cause}", "Run `fl init`.")
    return Finding(_CHECK, "ok", f"it recognised a test correction in {milliseconds:.0f} ms")


def _worker_answers() -> bool:
    deadline = time.monotonic() + _WORKER_SECONDS
    while not os.path.exists(handoff.pong()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return os.path.exists(handoff.pong())
