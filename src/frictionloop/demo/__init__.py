"""A throwaway home with made-up history, for people who have none yet."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from frictionloop import themes
from frictionloop.demo.history import conversations
from frictionloop.git import try_git
from frictionloop.phrasing import DAY
from frictionloop.scan import ingest
from frictionloop.store import Store

_INSTRUCTIONS = """# Instructions

## Working here

- Prices are integers, in cents.
- Run `make test` before you commit.
"""


class Demo(NamedTuple):
    home: Path
    project: Path


@contextmanager
def demo_home(lived_in: bool = False) -> Iterator[Demo]:
    """Within it, this process's home and data folder are the demo's, so nothing of the person's is touched.

    `lived_in` gives months of use, with rules, a team and tone profiles, in place of a first day.
    """
    outside = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="frictionloop-demo-", ignore_cleanup_errors=True) as folder:
        home = Path(folder).resolve()
        # Agents' folders can be moved by variables of their own, so only what programs need to start is kept.
        for name in set(outside) - {"PATH", "SYSTEMROOT", "TERM", "COLUMNS", "LANG", "NO_COLOR", "TEMP", "TMP"}:
            del os.environ[name]
        os.environ.update(HOME=str(home), USERPROFILE=str(home))
        try:
            project = _repository(home / "shop")
            with Store() as store:
                if lived_in:
                    from frictionloop.demo.months import live_in

                    live_in(store, project, _repository(home / "billing"))
                else:
                    for conversation in conversations(str(project)):
                        ingest(store, conversation)
                themes.refresh(store)
            yield Demo(home, project)
        finally:
            os.environ.clear()
            os.environ.update(outside)


def _repository(folder: Path) -> Path:
    folder.mkdir()
    (folder / "AGENTS.md").write_text(_INSTRUCTIONS, encoding="utf-8")
    try_git(folder, "init", "--initial-branch", "main")
    try_git(folder, "add", "AGENTS.md")
    started = f"--date={int(time.time() - 120 * DAY)} +0000"
    try_git(folder, "-c", "user.name=Demo", "-c", "user.email=demo@example.invalid", "commit", "-m", "Start", started)
    return folder
