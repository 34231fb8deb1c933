from tests.clients.harness import claude_code
from tests.live.support import settle


def test_a_style_request_reaches_a_coding_agents_model_until_it_is_lifted(repo, fl):
    fl("init", "--host", "claude-code", "--yes")
    with claude_code(repo) as claude:
        claude.ask("stop with the bullet points")
        assert "DEFAULT_PROSE" in claude.sent()
        assert fl.json("tone")[0]["constraints"][0]["replies"] == 1
        claude.ask("bullet points are fine again")
        assert "DEFAULT_PROSE" not in claude.sent()
    settle()
