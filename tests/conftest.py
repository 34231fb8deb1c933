"""Every test gets a throwaway home and a clean environment."""

import os
import tarfile
import tempfile
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from frictionloop.store import Store
from tests.support import Fl, init_repository

SHARED = Path(__file__).resolve().parents[2] / "shared"
_KEPT = ("PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP", "TMPDIR", "CI")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    for name in list(os.environ):
        if name not in _KEPT and not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    for name, value in {
        "HOME": str(folder),
        "USERPROFILE": str(folder),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Dev",
        "GIT_AUTHOR_EMAIL": "dev@example.invalid",
        "GIT_COMMITTER_NAME": "Dev",
        "GIT_COMMITTER_EMAIL": "dev@example.invalid",
    }.items():
        monkeypatch.setenv(name, value)
    # An agent client on the developer's PATH must never be found, let alone run.
    tools = tmp_path / "bin"
    monkeypatch.setenv("PATH", _path_without_agents(tools))
    monkeypatch.chdir(folder)
    return folder


def _path_without_agents(first):
    """PATH with `first` in front, for a test's own programs, and without any folder that holds an agent client."""
    first.mkdir()
    clients = ("claude", "codex", "gemini", "cursor", "cursor-agent", "openclaw", "opencode")
    folders = []
    for folder in map(Path, os.environ["PATH"].split(os.pathsep)):
        if not any((folder / client).exists() for client in clients):
            folders.append(folder)
        elif (folder / "git").exists():  # a system folder: keep its other programs
            stand_in = Path(tempfile.mkdtemp(dir=first.parent))
            for program in folder.iterdir():
                if program.name not in clients:
                    (stand_in / program.name).symlink_to(program)
            folders.append(stand_in)
    return os.pathsep.join(map(str, [first, *folders]))


@pytest.fixture
def repo(home, monkeypatch):
    """A git repository called shop, with one commit on main, as the working folder."""
    folder = init_repository(home / "shop")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def store(home):
    with Store() as opened:
        yield opened


@pytest.fixture
def fl(home):
    """Runs the real program: `fl("scan")`, `fl.json("recent")`, `fl("confirm", "x", "y", code=1)`."""
    return Fl()


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "corpus").is_dir():
        pytest.skip("the labelled corpus is not beside this checkout")
    return SHARED


@pytest.fixture(scope="session")
def corpus_history(shared, tmp_path_factory):
    """The corpus's `projects` folder, unpacked once for all test processes."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "corpus"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            with tarfile.open(shared / "corpus" / "history.tar.xz") as archive:
                archive.extractall(folder, filter="data")
    return folder / "projects"


@pytest.fixture
def corpus_home(home, corpus_history):
    """A home whose Claude Code history is the corpus, not scanned yet."""
    (home / ".claude").mkdir()
    (home / ".claude" / "projects").symlink_to(corpus_history)
    return home
