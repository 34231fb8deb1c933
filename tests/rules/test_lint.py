import json

import pytest

from frictionloop.git import git
from frictionloop.projects import locate
from frictionloop.rules.lint import lint, stale_references
from tests.rules.support import add, commit_all, rewrite
from tests.support import commit

FILES = {
    "src/old name.py": "print('spaces')\n",
    "src/app.py": "print('app')\n",
    "src/gone.py": "print('gone')\n",
    "lib/util/a.py": "print('a')\n",
    "scripts/build.sh": "echo build\n",
    "web/src/main.ts": "main()\n",
    "web/package.json": json.dumps({"scripts": {"dev": "vite", "test:unit": "vitest", "tidy": "biome"}}),
    "Makefile": ".PHONY: lint\nlint check: deps\n\truff\ndocs-html:\n\tsphinx\n",
    "justfile": "version := '1'\nalias b := build\nbuild arg='x':\n  cc\n",
    "Taskfile.yml": "tasks:\n  serve:\n    aliases: [s]\n",
    ".gitignore": "dist/\n.env\n",
}


@pytest.fixture
def project(repo):
    """A repository in which things have been renamed and deleted."""
    commit(repo, FILES)
    git(repo, "mv", "src/app.py", "src/step.py")
    git(repo, "mv", "lib/util", "lib/tools")
    git(repo, "rm", "-q", "src/gone.py", "src/old name.py")
    rewrite(repo / "web/package.json", '"test:unit": "vitest", "tidy": "biome"', '"test:units": "vitest"')
    rewrite(repo / "Makefile", "docs-html:\n\tsphinx\n", "")
    commit_all(repo)
    git(repo, "mv", "src/step.py", "src/server.py")
    commit_all(repo)
    return repo


def found(repo, text=None, name="AGENTS.md"):
    if text is not None:
        (repo / name).write_bytes(text.encode())
    return [(each.line, each.kind, each.message) for each in lint(locate(repo)).findings]


def test_what_is_gone_is_found_with_its_new_name(project):
    text = """\
- The entry point is `src/app.py:12`.
- Helpers live in `lib/util/`.
- Never edit src/gone.py by hand.
- See `src/old name.py`.
- Read [the guide](docs/guide.md).
- Deploy with `./scripts/deploy.sh prod`.
- Run `npm run test:unit` and `pnpm tidy`.

```sh
make docs-html  # the manual
just fly
task sail
```

@docs/style.md
"""
    assert [(line, message) for line, _, message in found(project, text)] == [
        (1, "`src/app.py` is now `src/server.py`."),
        (2, "`lib/util/` is now `lib/tools/`."),
        (3, "`src/gone.py` was deleted."),
        (4, "`src/old name.py` was deleted."),
        (5, "`docs/guide.md` does not exist."),
        (6, "`./scripts/deploy.sh` does not exist."),
        (7, "`npm run test:unit`: there is no script `test:unit` any more. Is it `test:units`?"),
        (7, "`pnpm tidy`: there is no script `tidy` any more."),
        (10, "`make docs-html`: there is no make target `docs-html` any more."),
        (11, "`just fly`: there is no recipe `fly`."),
        (12, "`task sail`: there is no task `sail`."),
        (15, "`docs/style.md` does not exist."),
    ]
    assert found(project, "\ufeff" + text.replace("\n", "\r\n")) == found(project, text)


def test_nothing_that_is_right_is_reported(project):
    text = """\
# Shop

- Start at `src/server.py`, `src/main.ts` (in web), `main.ts` or `./scripts/build.sh`.
- The build is in `dist/app.js`; secrets are in `.env`; settings are in `~/.shop/config.json` and `/etc/shop.conf`.
- `src/gone.py` was removed. Do not recreate `src/app.py`.
- Use `lib/tools/` instead of `lib/util/`.
- Name tests after their module, e.g. `src/test_orders.py`.
- Create `src/settings.py` first.
- Handlers are in `src/<name>.py`, `src/*.py`, `src/foo.py` and `src/MyHandler.py`.
- We use `Next.js`, `application/json`, `origin/main`, `@scope/pkg`, `os.path` and `github.com/a/b.git`.
- Ask @alice, and see [the site](https://example.invalid/a.md), [above](#shop) and [issues](../../issues).
- Run `make lint`, `make check V=1`, `make -C sub all`, `just b`, `task s`, `npm run dev` and `npm run <script>`.
- Run `pnpm install`, `pnpm vitest`, `yarn run tsc`, `bun test`, `bun run src/server.py` and `npm run dev -w web`.
- Make sure to just run it; make nothing up.
- Never run `make deploy`.
- `src/gone.py` is fine here. <!-- fl-lint: ignore -->

<!-- see `src/gone.py` -->

```python
open("src/gone.py")
```

```
make sure that this is prose
```

```sh
cd ../another && make release
```

## Go

- Always use tabs
- Run the tests first

## Python

- Never use tabs
- Run the tests first

## Don't

- Use tabs
"""
    assert found(project, text) == []


def test_a_staged_rename_is_found_before_it_is_committed(project):
    git(project, "mv", "scripts/build.sh", "scripts/make.sh")
    assert found(project, "Run `bash scripts/build.sh`.\n") == [
        (1, "missing-path", "`scripts/build.sh` is now `scripts/make.sh`.")
    ]


def test_a_makefile_that_includes_others_is_given_the_benefit_of_the_doubt(project):
    commit(project, {"Makefile": "include $(SDK)/rules\n"})
    assert found(project, "Run `make flash`.\n") == []


def test_a_subfolders_file_names_paths_from_there(project):
    git(project, "mv", "web/src/main.ts", "web/src/index.ts")
    assert found(project, "See `src/main.ts`.\n", "web/AGENTS.md")[0][2] == "`src/main.ts` is now `web/src/index.ts`."


def test_duplicates_and_conflicts_across_an_import(repo):
    commit(repo, {"CLAUDE.md": "@AGENTS.md\n\n- Use `pip`, not `uv`.\n- **Keep functions short**\n- Never squash.\n"})
    text = "# Shop\n\n## Rules\n\n- Use uv instead of pip\n- Keep functions short.\n- Always squash\n"
    assert [kind for _, kind, _ in found(repo, text)] == ["conflict", "duplicate", "conflict"]


def test_a_file_that_an_agent_skips_unless_it_is_copied_or_pointed_to(repo):
    commit(repo, {"AGENTS.md": "- Keep functions short.\n"})
    assert [kind for _, kind, _ in found(repo, "- Test it all.\n", "CLAUDE.md")] == ["not-loaded"]
    assert found(repo, "- Keep functions short.\n", "CLAUDE.md") == []
    assert found(repo, "Read AGENTS.md first.\n", "CLAUDE.md") == []


def test_misnamed_dangling_and_unreadable_files(repo):
    (repo / "gemini.md").write_text("- Keep it short.\n", encoding="utf-8")
    (repo / "CLAUDE.md").symlink_to("nowhere.md")
    (repo / "AGENTS.md").write_text("- Keep it tidy.\n", encoding="utf-16")
    findings = {each.file: each.message for each in lint(locate(repo)).findings}
    assert "UTF-8" in findings["AGENTS.md"] and "nowhere.md" in findings["CLAUDE.md"]
    assert "GEMINI.md" in findings["gemini.md"]


def test_files_over_a_cap(repo):
    assert [message for *_, message in found(repo, ("x" * 200 + "\n") * 201)] == [
        "Codex loads 32,768 bytes and cuts the rest; it is given 40,401.",
        "It has 201 lines, and the cap is 200.",
    ]


def test_rule_files_without_a_line_and_rules_about_what_is_gone(store, project):
    rule = add(store, project, "Keep `src/gone.py` small.")
    assert stale_references(locate(project), [rule]) == {rule.id: "`src/gone.py` was deleted."}
    ((_, kind, message),) = found(project, "# Shop\n")
    assert kind == "rule-file" and f"fl rule retire {rule.id}" in message


def test_a_folder_that_is_no_repository(home):
    (home / "plain").mkdir()
    (home / "plain" / "Makefile").write_text("lint:\n", encoding="utf-8")
    assert [kind for _, kind, _ in found(home / "plain", "Run `make lint`, then `make ship`.\n")] == ["missing-script"]


def test_a_path_written_from_inside_a_package_is_followed(project):
    git(project, "mv", "web/src/main.ts", "web/src/index.ts")
    commit_all(project)
    assert found(project, "The web app starts in src/main.ts.\n")[0][2] == "`src/main.ts` is now `web/src/index.ts`."


def test_a_lone_name_among_names_from_elsewhere_is_not_the_deleted_file(project):
    git(project, "rm", "-q", "Taskfile.yml")
    assert found(project, "- On the device: `Taskfile.yml`, `boot.json`.\n") == []
    assert found(project, "- Tasks are in `Taskfile.yml`.\n") == [(1, "missing-path", "`Taskfile.yml` was deleted.")]
