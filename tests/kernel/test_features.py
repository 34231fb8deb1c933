import unicodedata

import pytest

from frictionloop.kernel.features import tokens, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't use pip, use UV!", ["dont", "use", "pip", "use", "uv"]),
        ("don’t touch cli/README.md.", ["dont", "touch", "cli", "readme.md"]),
        ("不对，要用uv", ["不对", "要用", "uv"]),
        ("テストを書く", ["テス", "スト", "トを", "を書", "書く"]),
        ("アイ・ウ", ["アイ", "ウ"]),
        ("아니, ｕｖ 써", ["아니", "uv", "써"]),
        ("één café", ["één", "café"]),
        ("a\x0bb\x1fc\u00a0d\u3000e\ud800f", list("abcdef")),
        ("", []),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_sentence_marks_are_tokens_in_every_script():
    assert tokens("No, why?\nStop.") == [b"no", b",", b"why", b"?", b".", b"stop", b"."]
    assert tokens("否，何？") == [token.encode() for token in "否,何?"]


@pytest.mark.parametrize("text", ["één café", "ダメです", "아니 그거 말고"])
def test_decomposed_text_gives_the_same_words(text):
    assert words(unicodedata.normalize("NFD", text)) == words(text)
