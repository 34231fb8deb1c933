import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import frictionloop
from frictionloop.kernel.scoring import WEIGHTS, judge

AFTER_AN_EDIT = {"prev_assistant": "I added the dependency.", "prev_tools": ["Edit: setup.cfg"]}
contexts = pytest.mark.parametrize(
    "context", [{}, {"n": 0}, AFTER_AN_EDIT, AFTER_AN_EDIT | {"next_assistant": "Done."}], ids=repr
)


@contexts
@pytest.mark.parametrize(
    "text",
    [
        "no, use uv, not pip",
        "不对，要用 uv",
        "違う、uv を使って",
        "아니, uv 써",
        "nee, gebruik uv",
        "No, use DEMO_API_KEY=not-a-real-key-12345",
        "\ufeffNo, use cargo nextest\r\n",
        "don't use lodash",
        "stop adding semicolons",
    ],
)
def test_a_plain_correction_is_sure_and_durable(text, context):
    judgement = judge(text, **context)
    assert (judgement.kind, judgement.confidence, judgement.likely) == ("correction", "high", True)
    assert judgement.durable > 0.5
    assert judgement.level < 2


@contexts
@pytest.mark.parametrize(
    "text",
    [
        "no problem, carry on",
        "No problem, 続けて",
        "これで合っていますか？",
        "没问题，继续",
        "geen probleem, ga door",
        "add a logout link",
        "never mind, it's fine",
        "Make sure the build passes before the release goes out today.",
        "Please deploy it to AWS",
        "fuck yeah, that works",
        "ok",
        "",
    ],
)
def test_an_ordinary_turn_is_nothing(text, context):
    judgement = judge(text, **context)
    assert (judgement.friction, judgement.kind, judgement.confidence, judgement.level) == (False, "none", "low", 0)


@pytest.mark.parametrize(
    ("text", "kind", "durable"),
    [
        ("the page is still blank", "failure", False),
        ("that's wrong, I meant the other tab", "correction", False),
        ("always sign your commits", "preference", True),
    ],
)
def test_kinds(text, kind, durable):
    judgement = judge(text, **AFTER_AN_EDIT)
    assert (judgement.kind, judgement.durable > 0.5) == (kind, durable)


@pytest.mark.parametrize("text", ["remember: thanks, all good", "  Remember: ports start at 4000", "\ufeff记住：用 uv"])
def test_remember_is_always_a_sure_preference(text):
    judgement = judge(text, n=0)
    assert (judgement.kind, judgement.confidence, judgement.durable, judgement.likely) == (
        "preference",
        "high",
        1,
        True,
    )


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("I already told you, no semicolons!!", 2),
        ("how many times do I have to say it? don't touch the schema", 2),
        ("我说过多少次了，不要改这个文件！！", 2),
        ("what the fuck did you do to my branch", 3),
    ],
)
def test_irritation(text, level):
    assert judge(text, **AFTER_AN_EDIT).level == level


@pytest.mark.parametrize("wrapper", ["```\n{}\n```", "<pasted_content>{}</pasted_content>", "> {}", '"{}"'])
def test_pasted_words_are_not_the_persons(wrapper):
    rant = "NO, that's wrong!! I told you to stop, you idiot"
    assert judge(rant, **AFTER_AN_EDIT).level == 3
    judgement = judge("translate this into French\n" + wrapper.format(rant), **AFTER_AN_EDIT)
    assert (judgement.friction, judgement.level) == (False, 0)


def test_a_persons_usual_manner_is_reported_but_does_not_count():
    text = "no, NOT that one!!"
    manner = {"capitals:shout", "piled marks", "exclaims"}
    assert judge(text, **AFTER_AN_EDIT).level == 2
    judgement = judge(text, **AFTER_AN_EDIT, usual=manner)
    assert judgement.level < 2
    assert manner <= set(judgement.signals)


def test_the_context_and_the_reply_count():
    text = "what about the admin page?"
    alone = judge(text, **AFTER_AN_EDIT).score
    assert judge(text, **AFTER_AN_EDIT, next_assistant="You're right, I missed it. Sorry.").score > alone
    assert judge(text, **AFTER_AN_EDIT, via="denial").score > alone
    assert judge(text, **AFTER_AN_EDIT, after_interrupt=True).score > alone


@given(*[st.text(st.characters(exclude_categories=()))] * 3)
def test_any_text_gets_a_consistent_judgement(text, before, reply):
    judgement = judge(text, prev_assistant=before, prev_tools=[before], via=reply, next_assistant=reply)
    assert 0 <= judgement.durable <= judgement.score <= 1
    assert judgement.friction == (judgement.kind != "none")


def test_judging_imports_only_compiled_modules():
    script = (
        "import sys; sys.path.insert(0, sys.argv[1]); before = set(sys.modules)\n"
        "from frictionloop.kernel.scoring import judge; judge('不对，要用 uv')\n"
        "print(*(name for name in set(sys.modules) - before if not name.startswith('frictionloop')))"
    )
    source = Path(frictionloop.__file__).parents[1]
    imported = subprocess.check_output([sys.executable, "-I", "-S", "-c", script, source], encoding="utf-8")
    assert set(imported.split()) <= {"marshal", "mmap", "zlib"}


def test_the_weights_are_small():
    assert Path(WEIGHTS).stat().st_size < 5_000_000
