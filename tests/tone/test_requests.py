import pytest
from hypothesis import given
from hypothesis import strategies as st

from frictionloop.kernel.tone_topics import TOPICS, mentions_style, phrases
from frictionloop.tone.clauses import clauses
from frictionloop.tone.grammar import WORDS
from frictionloop.tone.requests import phrase_requests_in, requests_in
from frictionloop.tone.stock import STOCK

ASKS = {
    "DEFAULT_PROSE": [
        "stop with the bullet points and tell me the capital of France",
        "Stop giving me lists for everything, it's hard to read on my phone",
        "why do you always answer in lists?",
        "Please don’t respond with those silly bullet-points",
        "use prose instead of bullet points",
        "I prefer paragraphs over bullet points",
        "hou op met die opsommingen",
        "别再用项目符号了",
        "箇条書きはやめて",
    ],
    "MAX_LEN_600": [
        "Too long. Keep it short.",
        "Keep your answers short. How do I rebase?",
        "Be concise. What does this function do?",
        "don't be so verbose",
        "je antwoorden zijn te lang",
        "回答太长了",
        "もっと簡潔に答えて",
    ],
    "BAN_CLICHE_PHRASES": ["spare me the fake empathy", "stop met excuses maken", "别道歉了", "謝らないで"],
    "NO_UNASKED_ADVICE_EMOTIONAL": [
        "I didn't ask for advice",
        "ik wil geen advies",
        "我只是想吐槽",
        "アドバイスはいらない",
    ],
    "NO_HELPDESK": [
        "you sound like a helpdesk",
        "je klinkt als een klantenservice",
        "别像客服一样",
        "前置きはいらない",
    ],
    "NO_REPETITION": ["you already said that", "dat zei je al", "你已经说过了", "同じことを繰り返さないで"],
    "EXECUTE_FIRST": ["stop announcing things", "niet praten maar doen", "别光说不做", "予告はいらない"],
    "EXECUTE_NOW": ["just do it", "doe het nu", "赶紧做", "今すぐやって"],
    "NO_EMOJI": ["stop adding emojis", "geen smileys", "不要用表情符号", "絵文字は使わないで"],
}


@pytest.mark.parametrize(("constraint", "text"), [(name, text) for name, texts in ASKS.items() for text in texts])
def test_a_request_names_its_constraint_alone(constraint, text):
    assert mentions_style(text)
    assert [(each.constraint, each.wanted) for each in requests_in(text)] == [(constraint, True)]


@pytest.mark.parametrize(
    "text",
    ["use bullet points instead of prose", "I don't mind bullet points", "give me a list", "箇条書きにしてください"],
)
def test_the_opposite_is_heard_as_such(text):
    assert [(each.constraint, each.wanted) for each in requests_in(text)] == [("DEFAULT_PROSE", False)]


@pytest.mark.parametrize(
    "text",
    [
        "The bullet points don't render in Safari",
        "no bullet points in the README",
        "stop using emojis in the banner",
        "Write the PR description. No bullet points.",
        "don't use lists, use tuples",
        "write the commit message, keep it short",
        "the build takes too long",
        "stop repeating the request on failure",
        'He said "stop with the bullet points" to me',
        "stop the bullets from going through walls",
        "don't say done until the tests pass",
        "don't say that",
        "Don't repeat yourself: extract a helper",
        "not a list, a dict",
        "不要重复造轮子",
        "リストを削除して",
    ],
)
def test_a_task_that_uses_the_same_words_is_no_request(text):
    assert not requests_in(text)
    assert not phrase_requests_in(text)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('Stop saying "great question" all the time', [("great question", True)]),
        ("please stop saying absolutely", [("absolutely", True)]),
        ("「なるほど」と言わないで", [("なるほど", True)]),
        ("you can say absolutely again", [("absolutely", False)]),
        ('stop saying "sk-live-4f9a8b7c6d5e"', []),
    ],
)
def test_phrase_bans(text, found):
    assert phrase_requests_in(text) == found


def test_what_is_kept_of_a_request_has_no_word_of_the_persons_own():
    (request,) = requests_in("stop with the hunter2 bullet points")
    assert request.said == "stop with the … bullet points"


def test_every_listed_phrase_can_match():
    stock = [text.lower().replace("'", "") for lists in STOCK.values() for text in lists.values()]
    for listed in [*TOPICS.values(), *WORDS.values(), *stock]:
        for phrase in phrases(listed.replace("~", "")):
            assert ["".join(clause) for clause in clauses(phrase)] == [phrase]


_PIECES = [
    "stop saying",
    "bullet points",
    '"',
    "'",
    "「",
    "」",
    "と言わないで",
    "not",
    "and",
    ".",
    ":",
    "\n",
    "\ud83d",
    "é",
]


@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=4), max_size=12).map(" ".join))
def test_the_quick_test_never_misses_a_request(text):
    assert mentions_style(text) or not (requests_in(text) or phrase_requests_in(text))
