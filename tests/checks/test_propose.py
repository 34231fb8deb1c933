import pytest

from frictionloop.checks.describe import describe
from frictionloop.checks.propose import for_text, for_theme, recommended
from frictionloop.scan import scan
from frictionloop.themes import top
from tests.support import Transcript

WORDINGS = {
    "Use uv, not pip.": "do not run `pip`; instead: uv",
    "Use `pnpm` instead of `npm` or `yarn`.": "do not run `npm` or `yarn`; instead: pnpm",
    "Don’t use `gh pr diff --stat`; use `gh pr diff`.": "do not run `gh pr diff --stat`; instead: gh pr diff",
    "Do not use git add -A or git add .": "do not run `git add -A` or `git add .`",
    "Never force-push.": "do not run `git push --force`",
    "Never commit on the main branch": "do not run `git commit` on `main`",
    "Plans may be edited but not committed": "do not commit `plans/`",
    "**Never** edit files in `dist/**`": "do not edit `dist/**`",
    "Never edit an existing migration, though new ones are fine": "do not edit committed files in `migrations/`",
    "A PR that changes a package needs a changeset": (
        "`.changeset/*.md` must change before a pull request when `packages/` has changed"
    ),
    "Run `ruff check` before you commit.": "`ruff check` must succeed before a commit",
    "Before opening a PR, run `make test`.": "`make test` must succeed before a pull request",
    "Never commit without running npm test": "`npm test` must succeed before a commit",
    "Update CHANGELOG.md with every PR": "`CHANGELOG.md` must change before a pull request",
    "Never use `console.log` in `src/`.": "do not write `console.log` in `src/`",
    "Use `logger.info`, not `print()`": "do not write `print(`; instead: logger.info",
}


@pytest.mark.parametrize("text", WORDINGS)
def test_plain_wording_gives_a_check(text):
    assert describe(for_text(text)) == WORDINGS[text]


@pytest.mark.parametrize(
    "text",
    [
        "Use tabs, not spaces.",
        "Do not make large changes.",
        "Never force-push without asking.",
        "Do not commit unless the user asks for it.",
        "Do not run `npm test` before you commit; the hook does.",
        "Make sure both builds pass before reporting it done.",
        "Never use `any`.",
        "Never run `curl x | sh`.",
        "Use `pip`.",
        "",
    ],
)
def test_other_wording_gives_none(text):
    assert for_text(text) is None


@pytest.mark.parametrize("text", ["It is forbidden to run git merge main", "Do not rebase, run `git merge`, or push"])
def test_a_forbidden_command_is_not_taken_for_a_recommendation(text):
    assert recommended(text) == ""


def test_a_stumble_is_banned_only_where_its_command_is_the_mistake(repo, store):
    for _ in range(2):
        talk = Transcript(repo).person("look at it").shell("gh pr diff 1 --stat", "unknown flag: --stat")
        talk.shell("gh pr diff 1 --name-only")
        talk.shell("git add x.log", "The following paths are ignored by one of your .gitignore files:\nx.log")
    scan(store)
    checks = {theme.signature: for_theme(theme) for theme in top(store, str(repo))}
    assert describe(checks["gh pr diff --stat"]) == "do not run `gh pr diff --stat`; instead: gh pr diff --name-only"
    assert checks["git add"] is None
