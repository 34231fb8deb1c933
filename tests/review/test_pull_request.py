import os
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from frictionloop.errors import FrictionError
from frictionloop.git import git
from frictionloop.phrasing import code_span
from frictionloop.review.pull_request import Proposal, open_pull_request
from tests.llm.support import put_on_path
from tests.support import commit


def edit(folder):
    (folder / "NOTES.md").write_text("new\n", encoding="utf-8")
    (folder / "stray.txt").write_text("not ours\n", encoding="utf-8")
    return Proposal(["NOTES.md"], "Add notes", "The body")


@pytest.fixture(autouse=True)
def no_real_forge_client(home, monkeypatch):
    own = put_on_path("git", f'exec "{shutil.which("git")}" "$@"').parent
    rest = [each for each in os.environ["PATH"].split(os.pathsep) if not {"gh", "glab"} & names_in(each)]
    monkeypatch.setenv("PATH", os.pathsep.join([str(own), *rest]))


def names_in(folder):
    return set(os.listdir(folder)) if os.path.isdir(folder) else set()


def known_as(repo, remote, address):
    """The remote gets a forge's address, which git maps back to the local folder."""
    git(repo, "remote", "set-url", "origin", address)
    git(repo, "config", f"url.{remote}.insteadOf", address)


def test_only_our_files_go_onto_the_remotes_newest_default_branch(repo, remote, home):
    git(home, "clone", "-q", str(remote), "teammate")
    commit(home / "teammate", {"later.txt": "x", ".gitignore": "NOTES.md\n"})
    git(home / "teammate", "push", "-q")
    git(repo, "switch", "-q", "-c", "work")
    commit(repo, {"unpushed.txt": "x"})
    (repo / "README.md").write_text("staged", encoding="utf-8")
    git(repo, "add", "README.md")
    before = [git(repo, *question) for question in (["status", "-sb"], ["worktree", "list"], ["branch"])]

    assert [open_pull_request(repo, "topic", edit).branch for _ in range(3)] == ["topic", "topic-2", "topic-3"]
    assert git(remote, "diff", "--name-only", "main", "topic") == "NOTES.md"
    assert [git(repo, *question) for question in (["status", "-sb"], ["worktree", "list"], ["branch"])] == before


def test_a_refused_push_leaves_nothing_behind(repo, remote):
    (remote / "hooks" / "pre-receive").write_text("#!/bin/sh\necho no entry; exit 1\n", encoding="utf-8")
    (remote / "hooks" / "pre-receive").chmod(0o755)
    with pytest.raises(FrictionError, match="no entry"):
        open_pull_request(repo, "topic", edit)
    assert len(git(repo, "worktree", "list").splitlines()) == len(git(repo, "branch").splitlines()) == 1


def test_without_a_remote_the_branch_is_local(repo):
    request = open_pull_request(repo, "topic", edit)
    assert not request.pushed and git(repo, "show", "topic:NOTES.md") == "new"


def test_without_a_remote_it_still_starts_from_the_default_branch(repo):
    git(repo, "branch", "-m", "trunk")
    git(repo, "switch", "-q", "-c", "work")
    commit(repo, {"unfinished.txt": "x"})
    assert open_pull_request(repo, "topic", edit).base == "trunk"
    assert git(repo, "diff", "--name-only", "trunk", "topic") == "NOTES.md"


def test_a_change_that_is_there_already_is_not_proposed(repo):
    commit(repo, {"NOTES.md": "new\n"})
    with pytest.raises(FrictionError, match="nothing to propose"):
        open_pull_request(repo, "topic", edit)


@pytest.mark.parametrize(
    ("address", "link"),
    [
        ("git@github.invalid:ann/shop.git", "https://github.invalid/ann/shop/compare/main...topic?expand=1"),
        ("https://ann:fakepw@github.invalid/ann/shop", "https://github.invalid/ann/shop/compare/"),
        ("ssh://git@gitlab.invalid:2222/a/b/shop.git", "https://gitlab.invalid/a/b/shop/-/merge_requests/new?"),
        ("https://code.invalid:8443/ann/shop.git/", "https://code.invalid:8443/ann/shop/compare/"),
    ],
)
def test_without_a_client_there_is_a_link(repo, remote, address, link):
    known_as(repo, remote, address)
    request = open_pull_request(repo, "topic", edit)
    assert request.pushed and not request.opened and request.url.startswith(link)


@pytest.mark.parametrize(
    ("client", "host", "words"),
    [("gh", "github", "pr create --base main --head topic"), ("glab", "gitlab", "mr create --target-branch main")],
)
def test_the_forges_client_opens_it(repo, remote, client, host, words):
    known_as(repo, remote, f"git@{host}.invalid:ann/shop.git")
    put_on_path(client, 'read -r body; echo "$* $body" > "$HOME/asked"; echo "Creating"; echo https://forge.invalid/7')
    request = open_pull_request(repo, "topic", edit)
    asked = (Path.home() / "asked").read_text(encoding="utf-8")
    assert (request.opened, request.url) == (True, "https://forge.invalid/7")
    assert asked.startswith(words) and "The body" in asked and "--title Add notes" in asked


def test_a_client_that_fails_is_quoted(repo, remote):
    put_on_path("gh", "echo 'please log in' >&2; exit 4")
    request = open_pull_request(repo, "topic", edit)
    assert request.pushed and request.problem == "gh said: please log in"


@pytest.mark.parametrize("text", ["@ann closes #1", "`` <img src=x> `", "a\n\n# b\n/close", "![x](http://x.invalid)"])
def test_peoples_text_stays_text_in_the_body(text):
    [inline] = [token for token in MarkdownIt().parse(f"- {code_span(text)}") if token.type == "inline"]
    assert [(child.type, child.content) for child in inline.children] == [("code_inline", " ".join(text.split()))]
