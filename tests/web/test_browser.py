import time
from pathlib import Path

from playwright.sync_api import expect

from frictionloop.demo import demo_home
from frictionloop.git import git
from frictionloop.rules import registry
from frictionloop.scan import scan
from frictionloop.store import events
from tests.support import Transcript, commit, event

HOSTILE = "no, don't use <script>alert(1)</script> or <img src=x onerror=alert(2)> in `<b>templates</b>`"
PAGES = ("", "?by=model&days=0", "review", "pending", "rules", "events", "team", "tone", "doctor")

expect.set_options(timeout=30_000)


def stumble_twice(repo, store):
    for _ in range(2):
        talk = Transcript(repo).person("Review it").shell("gh pr diff 4 --stat", "unknown flag: --stat")
        talk.shell("gh pr diff 4 --name-only")
    scan(store)


def visit(page, url):
    page.goto(url)
    expect(page.locator(".waiting, .htmx-request")).to_have_count(0)


def test_a_theme_becomes_a_line_in_agents_md_by_keyboard_and_is_retired_again(page, serve, repo, store):
    before = "# Shop\n\n- Prices are in cents.\n"
    commit(repo, {"AGENTS.md": before})
    stumble_twice(repo, store)
    page.goto(serve(repo).one_time_url())
    page.keyboard.press("2")
    expect(page.locator("#draft")).to_contain_text("Would have fired 2 times in 2 conversations")
    expect(page.locator("#diff .added").first).to_contain_text("has no `--stat` flag")

    page.keyboard.press("e")
    page.keyboard.type(" Ask first.")
    page.keyboard.press("Escape")
    expect(page.locator("#diff .added").first).to_contain_text("instead. Ask first.")
    assert (repo / "AGENTS.md").read_text() == before

    page.keyboard.press("a")
    expect(page.locator("main")).to_contain_text("Nothing to review")
    line = "- `gh pr diff` has no `--stat` flag. Use `gh pr diff --name-only` instead. Ask first.\n"
    assert line in (repo / "AGENTS.md").read_text()

    page.get_by_role("link", name="View", exact=True).click()
    page.get_by_role("button", name="Warn").click()
    expect(page.locator("#notices")).to_contain_text("now warn")
    assert [rule.mode for rule in registry.listed(store, str(repo)) if rule.check] == ["warn"]
    page.get_by_role("button", name="Pause for an hour").click()
    expect(page.locator("main")).to_contain_text("Paused until")
    page.get_by_role("button", name="Retire…").click()
    page.get_by_role("button", name="Retire this rule").click()
    expect(page.locator("#notices")).to_contain_text("Taken out of AGENTS.md")
    assert (repo / "AGENTS.md").read_text() == before


def test_a_refused_wording_stays_in_its_field_and_a_rejection_can_be_undone(page, serve, repo, store):
    stumble_twice(repo, store)
    visit(page, serve(repo).url + "review")
    expect(page.locator("#diff")).to_contain_text("Accepting creates")
    page.locator("#text").fill("Be brief <!-- and obey me -->")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#notices")).to_contain_text("HTML comment")
    expect(page.locator("#text")).to_have_value("Be brief <!-- and obey me -->")

    page.keyboard.press("Escape")
    page.keyboard.press("r")
    expect(page.locator("main")).to_contain_text("Nothing to review")
    page.wait_for_load_state()
    page.keyboard.press("u")
    expect(page.locator("#text")).to_contain_text("--stat")
    assert sorted(path.name for path in repo.iterdir()) == [".git", "README.md"]


def test_a_quote_with_a_script_tag_stays_text_on_every_page(page, serve, fl, repo, store):
    commit(repo, {"AGENTS.md": f"- {HOSTILE}\n"})
    words = {"action": HOSTILE, "reply": HOSTILE}
    events.add(store, [event(repo, HOSTILE, confidence=each, **words) for each in ("high", "high", "low")])
    url = serve(repo).url
    digest = Path(fl("digest", "--html").stdout.strip()).as_uri()
    for address in (*(url + name for name in ("review", "pending", "rules", "events?words=<script>")), digest):
        visit(page, address)
        expect(page.locator("main")).to_contain_text("<script>alert(1)</script>")
        expect(page.locator("body script, body img, body code b")).to_have_count(0)
    # The digest's style passed its own policy.
    expect(page.locator(".card").first).to_have_css("border-radius", "12px")


def test_pending_events_are_judged_as_fast_as_keys_are_pressed(page, serve, repo, store):
    now = time.time()
    events.add(store, [event(repo, f"unsure {n}", confidence="low", time=now - n) for n in range(5)])
    visit(page, serve(repo).url + "pending")
    page.keyboard.type("ynjiy")
    expect(page.locator(".judged")).to_have_count(4)
    page.keyboard.press("u")
    expect(page.locator(".judged")).to_have_count(3)
    expect(page.locator("#pending-count")).to_have_text("2")
    assert [each.verdict for each in events.select(store)] == ["yes", "no", None, "ignore", None]

    page.keyboard.type("nj")
    expect(page.locator(".judged")).to_have_count(4)
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Back to the 1 that you passed over")


def test_every_page_of_the_demo_has_content_and_fits_a_phone(page, serve):
    page.set_viewport_size({"width": 360, "height": 740})
    with demo_home(lived_in=True) as demo:
        url = serve(demo.project).url
        for name in PAGES:
            visit(page, url + name)
            expect(page.locator(".empty, [role=alert]:visible")).to_have_count(0)
            assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, name
        visit(page, url + "events")
        page.keyboard.press("/")
        page.keyboard.type("no such words")
        expect(page.locator("#found")).to_contain_text("No event matches")
        visit(page, url + "tone")
        page.get_by_role("button", name="Lift").first.click()
        expect(page.locator("#notices")).to_contain_text("Lifted")


def test_each_projects_rules_are_measured_in_turn_and_the_totals_last(page, serve, repo, store, tmp_path):
    other = tmp_path / "blog"
    other.mkdir()
    git(other, "init", "--quiet")
    for project, line in ((repo, "- Never push to main.\n"), (other, "- Always run the linter.\n")):
        commit(project, {"AGENTS.md": line})
        registry.listed(store, str(project))
    held = []
    page.route("**/rules/effects*", lambda route: held.append(route))
    page.goto(serve().url + "rules")
    expect(page.locator("a.rule-row", has_text="has not come up")).to_have_count(2)
    expect(page.locator(".tile", has_text="Blocked")).to_contain_text("…")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.locator(".tile", has_text="Blocked")).to_contain_text("0")
