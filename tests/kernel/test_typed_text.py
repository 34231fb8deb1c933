import pytest
from hypothesis import given
from hypothesis import strategies as st

from frictionloop.kernel.typed_text import LIMIT, typed_text


@pytest.mark.parametrize(
    "pasted",
    [
        "```python\nno, wrong\n```",
        '<pasted_content id="1">\nno, wrong\n</pasted_content>',
        "> no, wrong\n> stop it",
        'Traceback (most recent call last):\n  File "a.py", line 1\n    wrong()\nValueError: no, wrong',
        "$ make test\n2026-01-02 10:11:12 pid=41 wrong",
        "const wrong = () => {\n  stop now\n}",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_pasted_text_is_dropped(pasted, newline):
    assert typed_text(f"look at this\n{pasted}\nwhat is it?".replace("\n", newline)) == "look at this\nwhat is it?"


@pytest.mark.parametrize(
    "text",
    [
        "no, use `uv`, not pip",
        "no, use DEMO_API_KEY=not-a-real-key-12345",
        'call it "Save", not "Submit"',
        'the 27" screen is cut off',
        "<Button> should come from the kit",
        "at least run the tests",
        "let me decide",
        "1. yes\n2. no, keep it\n- and the docs",
        "不对，要用 uv",
    ],
)
def test_typed_words_stay(text):
    assert typed_text(text) == text


def test_a_long_quotation_goes_unless_asked_for():
    text = 'stop saying "you are absolutely right"'
    assert "absolutely" not in typed_text(text)
    assert typed_text(text, keep_quoted=True) == text


@pytest.mark.parametrize(("opening", "closing"), [("```", "```"), ("<pasted_content>", "</pasted_content>")])
def test_the_comment_after_a_long_paste_is_read(opening, closing):
    assert (
        typed_text(f"see:\n{opening}\n" + "some words\n" * 100_000 + f"{closing}\nstill broken") == "see:\nstill broken"
    )


def test_a_paste_that_starts_or_ends_in_the_unread_middle_is_still_dropped():
    typed, pasted = "my words\n" * 400, "their text\n" * 400
    assert "their" not in typed_text(f"{typed}<pasted_content>\n{pasted}</pasted_content>")
    assert "their" not in typed_text(f"<pasted_content>\n{pasted}</pasted_content>\n{typed}")


@given(
    st.lists(st.sampled_from(["```", '"', "`", "<pasted_content", "</pasted_content>", "\n", "a b c ", "“", "x" * 900]))
)
def test_any_nesting_ends_within_the_limit(pieces):
    assert len(typed_text("".join(pieces))) <= LIMIT
