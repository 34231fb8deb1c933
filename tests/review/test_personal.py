import json

from tests.support import Transcript, commit


def test_what_was_marked_personal_goes_to_the_persons_own_file(fl, repo, home):
    commit(repo, {"AGENTS.md": "# Rules\n"})
    Transcript(repo).person("add it").agent("Done.").person("remember: personal: always call me Sam")
    fl("scan")
    [draft] = fl.json("review", "--no-model")
    fl("review", "--decide", "-", "--create", stdin=json.dumps([{"id": draft["id"], "action": "accept"}]))
    assert (repo / "AGENTS.md").read_bytes() == b"# Rules\n"
    assert "- Always call me Sam." in (home / ".claude" / "CLAUDE.md").read_text(encoding="utf-8")
