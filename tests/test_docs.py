import re
from pathlib import Path

import pytest

from frictionloop.config import Config
from scripts.build_commands_page import PAGE, page

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def test_the_commands_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run scripts/build_commands_page.py"


def test_every_setting_is_documented():
    text = (ROOT / "docs" / "configuration.md").read_text(encoding="utf-8")
    config = Config()
    keys = [key for name in config.__struct_fields__ for key in getattr(config, name).__struct_encode_fields__]
    assert [key for key in keys if f"`{key}`" not in text] == []


@pytest.mark.parametrize("document", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(document):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", document.read_text(encoding="utf-8"))
    assert [target for target in targets if not (document.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [path.name for path in ROOT.glob("docs/*.md") if f"docs/{path.name}" not in readme] == []


def test_our_own_instructions_pass_lint(fl):
    fl("lint", cwd=ROOT)
