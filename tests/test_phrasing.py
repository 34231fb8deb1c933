import itertools

import pytest
from markdown_it import MarkdownIt

from frictionloop.phrasing import code_span, numbered, one_line


@pytest.mark.parametrize("hidden", ["\x1b", "\x9b", "\u202e", "\ufeff", "\U000e0041", "\ud83d", "\r\n\t"])
def test_nothing_unseen_stays_in_a_line(hidden):
    assert one_line(f" use{hidden}uv  不要 ") == "use uv 不要"


@pytest.mark.parametrize("text", ["![x](http://example.invalid)", "a ` b", "`a`", "``` <b>", "one\n\n# two"])
def test_a_code_span_is_read_as_its_text_alone(text):
    (span,) = MarkdownIt().parse(code_span(text))[1].children
    assert (span.type, span.content) == ("code_inline", one_line(text))


def test_numbering_starts_with_the_name_itself():
    assert list(itertools.islice(numbered("wrap"), 3)) == ["wrap", "wrap-2", "wrap-3"]
