import subprocess
import sys
import time

import httpx
import pytest

from frictionloop.rules import registry
from frictionloop.store import checks, events
from tests.support import commit, event


def get(url, **options):
    return httpx.get(url, trust_env=False, timeout=60, **options)


def test_only_the_token_at_our_own_address_gets_in(serve):
    server = serve()
    origin = server.url.rsplit("/", 2)[0]
    assert origin.startswith("http://127.0.0.1:")
    allowed = get(server.url)
    assert allowed.status_code == 200
    assert "script-src 'self';" in allowed.headers["Content-Security-Policy"]
    assert allowed.headers["Cache-Control"] == "no-store"
    for path in ("/", "/events", "/static/keys.js", "/é/", serve().url.split("/")[3].join("//")):
        assert get(origin + path).status_code == 403
    assert get(server.url, headers={"Host": "rebound.invalid"}).status_code == 403
    assert get(server.url, headers={"Origin": "http://other.invalid"}).status_code == 403


def test_the_browsers_link_works_once(serve):
    server = serve()
    link = server.one_time_url()
    assert get(link, follow_redirects=True).url == server.url
    assert get(link).status_code == 403


@pytest.mark.parametrize("origin", [None, "null", "http://127.0.0.1:1"])
def test_a_change_must_come_from_our_own_page(client, store, repo, origin):
    events.add(store, [unsure := event(repo, confidence="low")])
    address, form = f"{client.base_url}pending/{unsure.id}", {"verdict": "yes"}
    refused = httpx.post(address, data=form, headers={"Origin": origin} if origin else {}, trust_env=False)
    assert (refused.status_code, events.find(store, unsure.id).verdict) == (403, None)
    assert (client.post(address, data=form).status_code, events.find(store, unsure.id).verdict) == (200, "yes")


def test_with_no_history_every_page_says_what_to_do(client):
    for name in ("", "review", "pending", "rules", "events", "team", "tone"):
        assert 'class="empty"' in client.get(name).text, name
    assert client.post("scan").status_code == 204
    assert "No transcripts found" in client.get("").text


def test_bad_input_gets_a_message(client, repo):
    for address, message in {
        "?days=soon": "whole number",
        "events?words=" + "a+" * 20: "at most 12 words",
        "rules/one/nothing": "no such rule",
        f"review/nothing/draft?of={repo}": "not a known project",
        "nowhere": "not found",
    }.items():
        answer = client.get(address)
        assert answer.is_client_error and message in answer.text, address


def test_a_rule_cannot_be_written_outside_the_checkout(client, store, repo, home):
    events.add(store, [confirmed := event(repo, verdict="yes")])
    form = {"text": "Use uv.", "document": "../elsewhere.md", "create": "yes"}
    client.get("review/queue")
    theme = events.find(store, confirmed.id).theme_id or confirmed.id
    refused = client.post(f"review/{theme}/accept", params={"of": repo}, data=form)
    assert refused.status_code == 422 and "elsewhere.md" in refused.text
    assert not (home / "elsewhere.md").exists()
    form["document"] = "AGENTS.md"
    assert client.post(f"review/{theme}/accept", params={"of": repo}, data=form).status_code == 204


def test_the_doctors_page_opens_on_a_broken_store(client, home):
    (home / ".frictionloop").mkdir()
    (home / ".frictionloop" / "store.sqlite").write_bytes(b"not a database" * 100)
    assert "The Doctor page says what to do" in client.get("").text
    assert client.get("doctor").status_code == 200
    assert "needs your attention" in client.get("doctor/findings").text


def test_the_demo_needs_no_history_and_leaves_nothing_behind(home, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    command = [sys.executable, "-m", "frictionloop", "web", "--demo"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            assert "Made-up history" in get(process.stdout.readline().split()[-1]).text
        finally:
            process.terminate()
    assert not list(scratch.iterdir()) and not list(home.rglob("*.sqlite"))


def test_a_rules_effect_is_measured_anew_once_the_store_changes(client, store, repo):
    commit(repo, {"AGENTS.md": "- Never push to main.\n"})
    [rule] = registry.listed(store, str(repo))
    assert "has not come up" in client.get("rules/effects").text
    checks.add_firing(store, checks.Firing("one", rule.project, rule.id, "session", time.time(), "blocked"))
    assert "blocked once" in client.get("rules/effects").text
