import pytest

from frictionloop.git import git
from tests.support import commit


@pytest.fixture
def remote(repo, home):
    """A bare repository that is the origin of `repo`, whose AGENTS.md it has."""
    commit(repo, {"AGENTS.md": "# Shop\n\n- Keep routes in kebab-case.\n"})
    git(home, "init", "-q", "--bare", "-b", "main", "origin.git")
    git(repo, "remote", "add", "origin", str(home / "origin.git"))
    git(repo, "push", "-q", "origin", "main")
    return home / "origin.git"
