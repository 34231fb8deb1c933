import codecs

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from frictionloop.rules import splice
from frictionloop.rules.document import Document
from frictionloop.rules.markdown import leads_an_entry, outline

RULE = "Use uv, not pip."
LINES = [
    *("", "", "", " ", "\t", "# Title", "## Rules", "## Never", "### uv", "## Learned rules", "Title", "=====", "---"),
    *("- Always test first", "* Keep it short", "+ Run the linter", "1. Run the tests", "9) Keep going", "-", "10. x"),
    *("  - Keep it nested", "   * Keep it indented", "-\tKeep tabs", "- [ ] a task", "  continued", "    code"),
    *("```", "```sh", "~~~", "> quoted", "> - Keep it quoted", "<!--", "-->", "<!-- BEGIN x -->", "<!-- END x -->"),
    *("<div>", "<pre>", "| a | b |", "|---|---|", "[ref]: https://example.invalid", "Some prose.", "Rules:", "* * *"),
    *("paths: x", "@AGENTS.md", "用中文回答", "form\x0cfeed\u2028", "trailing  "),
]
lines = st.one_of(
    st.sampled_from(LINES), st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=8)
)


@st.composite
def markdown(draw):
    ends = draw(st.sampled_from([["\n"], ["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]]))
    text = "".join(line + draw(st.sampled_from(ends)) for line in draw(st.lists(lines, max_size=12)))
    return text + draw(st.one_of(st.just(""), lines))


def without(text, wording):
    (block,) = [block for block in outline(text).paragraphs() if block.text == wording]
    assert leads_an_entry(block)
    return splice.remove(text, block)


@settings(max_examples=600)
@given(markdown(), st.sampled_from(["", "`uv add httpx`"]))
@example("", "")
@example("---\na: b\n---", "")
@example("# Learned rules\n", "")
@example("```\nnever closed\n", "")
@example("---\n---\n\n\n```\n", "")
def test_add_then_retire_restores_any_markdown(text, sample):
    assert without(splice.insert(text, RULE, sample), RULE) == text


@settings(max_examples=200)
@given(markdown(), st.permutations([RULE, "Never push to main.", "Name tests after behaviour."]))
def test_several_rules_can_be_retired_in_any_order(text, order):
    edited = text
    for wording in sorted(order):
        edited = splice.insert(edited, wording)
    for wording in order:
        edited = without(edited, wording)
    assert edited == text


@given(markdown(), st.sampled_from([(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]))
def test_the_encoding_is_kept(text, encoding):
    mark, codec = encoding
    document = Document.decode(mark + text.encode(codec), "AGENTS.md")
    edited = document.encode(splice.insert(document.text, "用 uv。"))
    assert edited.startswith(mark) and "用 uv。".encode(codec) in edited
    assert document.encode(without(Document.decode(edited, "AGENTS.md").text, "用 uv。")) == mark + text.encode(codec)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Shop\n\n* Keep it short\n", "# Shop\n\n* Keep it short\n* {}\n"),
        ("- Keep it short\r\n- Test it", "- Keep it short\r\n- Test it\r\n- {}"),
        ("- Keep it short\n\n- Test it\n\nEnd.\n", "- Keep it short\n\n- Test it\n\n- {}\n\nEnd.\n"),
        ("## Rules\n1. Keep it short\n   - very\n", "## Rules\n1. Keep it short\n   - very\n2. {}\n"),
        (
            "# A\n## Rules\n- Test it\n## uv\n- Pin it\n## Z\n",
            "# A\n## Rules\n- Test it\n## uv\n- Pin it\n- {}\n## Z\n",
        ),
        ("Shop\n====\n\nProse.\n", "Shop\n====\n\nProse.\n\nLearned rules\n-------------\n\n- {}\n"),
    ],
)
def test_the_item_follows_the_files_own_manner(before, after):
    assert splice.insert(before, RULE) == after.format(RULE)


@pytest.mark.parametrize(
    "text",
    [
        "# Shop\n\n## Never\n\n- Use pip\n",
        "# Shop\n\nDo not:\n\n- Use pip\n",
        "# Shop\n\n## Frontend\n\n### Conventions\n\n- Use hooks\n",
        "# Shop\n\n1. Run the tests\n2. Tag the release\n",
        "# Shop\n\n- `src/`: the code\n- `docs/`: the manual\n",
        "# Shop\n\n<!-- BEGIN tool -->\n- Keep it short\n<!-- END tool -->\n",
        "# Shop\n\n```\n- Keep it short\n```\n",
    ],
)
def test_a_list_that_would_change_the_rules_meaning_is_left_alone(text):
    assert splice.insert(text, RULE) == f"{text}\n## Learned rules\n\n- {RULE}\n"


def test_removing_a_hand_written_first_item_keeps_the_gap_under_its_heading():
    assert without("# Shop\n\n- Keep it\n  short\n  - very\n- Test it\n", "Keep it short") == "# Shop\n\n- Test it\n"
