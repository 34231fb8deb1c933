"""Each constraint's start, decay and lifting."""

import pytest

from frictionloop.tone import engine
from frictionloop.tone.constraints import KINDS
from frictionloop.tone.note import STYLE_ONLY
from tests.tone.support import CALM, IRRITATED, LIST, Chat

REPEATED = "The ferry leaves from the north pier every hour, and tickets are sold on board by the crew."
# The request, its opposite, and a reply that shows the habit.
CASES = {
    "BAN_CLICHE_PHRASES": ("stop apologizing", "be more empathetic", "I understand your frustration. It is at ten."),
    "NO_UNASKED_ADVICE_EMOTIONAL": ("I'm just venting", "what should I do?", "Have you tried going for a walk?"),
    "DEFAULT_PROSE": ("stop with the bullet points", "bullet points are fine again", LIST),
    "MAX_LEN_600": ("your answers are too long", "give me more detail", "and so on " * 70),
    "NO_HELPDESK": ("drop the pleasantries", "be more friendly", "Great question! It is at ten."),
    "NO_REPETITION": ("stop repeating yourself", "say that again please", REPEATED),
    "EXECUTE_FIRST": ("stop announcing things", "ask me first", "I'll look into the timetable."),
    "EXECUTE_NOW": ("just do it", "hold off", "Got it."),
    "NO_EMOJI": ("no emoji please", "you can use emoji again", "It is at ten 🚆"),
}
every_constraint = pytest.mark.parametrize("name", KINDS)


@every_constraint
def test_a_request_starts_it_on_that_turn(name):
    chat = Chat()
    chat.say(CASES[name][0])
    assert chat.active == [name]
    assert name in chat.note
    assert chat.note.endswith(STYLE_ONLY)


@every_constraint
def test_irritation_after_the_habit_starts_it_and_no_other(name):
    chat = Chat()
    for _ in range(5):
        chat.say("I feel awful today.")
        chat.reply(CASES[name][2])
        chat.say(IRRITATED, after=1900)
        if chat.active:
            break
    assert chat.active == [name]
    assert chat.profile.constraints[name].source == "inferred"
    assert chat.profile.constraints[name].evidence


@every_constraint
def test_it_fades_by_the_clock(name):
    chat = Chat()
    chat.say(CASES[name][0])
    constraint = chat.profile.constraints[name]
    at_first = constraint.confidence(chat.now)
    chat.wait(47)
    assert chat.active == [name]
    assert 0.3 < constraint.confidence(chat.now) < at_first
    chat.wait(1)
    assert chat.note == ""


@every_constraint
def test_its_opposite_lifts_it(name):
    chat = Chat()
    chat.say(CASES[name][0])
    chat.say(CASES[name][1])
    assert chat.note == ""
    assert chat.signature(KINDS[name].habit) == 0


def test_settings_set_the_length_and_the_decay_and_bad_ones_are_passed_over():
    chat = Chat(maxResponseLength=200, constraintDecayHours=1, banTtlHours="soon", phrases=3)
    chat.say("be brief")
    assert "200 characters" in chat.note
    assert chat.settings.ban_hours == 2
    chat.wait(1)
    assert chat.note == ""


def test_examples_are_in_the_persons_language_or_else_the_default():
    dutch, unknown = Chat(), Chat(defaultLanguage="nl")
    dutch.say("je klinkt als een klantenservice")
    unknown.say("drop the pleasantries")
    assert '"goede vraag"' in dutch.note
    assert '"goede vraag"' in unknown.note


def test_irritation_blames_no_habit_that_the_reply_did_not_show():
    chat = Chat()
    assert min(chat.chat([IRRITATED] * 8)) >= 2
    assert chat.note == ""
    assert not chat.profile.signatures


def test_a_complaint_about_one_habit_clears_the_others():
    chat = Chat()
    chat.say(CALM[0])
    chat.reply("Great question!\n" + LIST)
    chat.say("How many times do I have to say it?! Stop with the bullet points!!")
    assert chat.active == ["DEFAULT_PROSE"]
    assert chat.signature("helpdesk_tone") == 0


def test_a_habit_that_is_usually_taken_calmly_gets_less_blame():
    used_to_it, new_to_it = Chat(), Chat()
    for chat, usual in ((used_to_it, LIST), (new_to_it, "At ten.")):
        for text in CALM * 2:
            chat.say(text, after=1900)
            chat.reply(usual)
        chat.say(CALM[0], after=1900)
        chat.reply(LIST)
        chat.say(IRRITATED)
    assert 0 < used_to_it.signature("bullet_mismatch") < 0.6 * new_to_it.signature("bullet_mismatch")


def test_a_request_outlasts_what_would_end_an_inferred_constraint():
    chat = Chat()
    chat.say("stop announcing things")
    chat.reply("Booked.", acted=True)
    assert chat.active == ["EXECUTE_FIRST"]


def test_compliance_is_counted_and_code_is_not_held_against_a_reply():
    chat = Chat()
    chat.say("no bullet points, and be brief")
    chat.reply("Like this:\n```yaml\n" + "- item\n" * 200 + "```")
    chat.reply(LIST)
    counts = {name: (each.complied, each.replies) for name, each in chat.profile.constraints.items()}
    assert counts == {"DEFAULT_PROSE": (1, 2), "MAX_LEN_600": (2, 2)}


def test_a_draft_is_sent_back_once_a_turn_and_only_for_a_breach():
    chat = Chat()
    chat.say("stop with the bullet points", turn="first")

    def review(draft):
        return engine.review_draft(chat.profile, draft, chat.settings, chat.now)

    assert review("Trains or buses.") == ""
    assert "DEFAULT_PROSE" in review(LIST)
    chat.say("words of the host's revision pass", turn="first")
    assert review(LIST) == ""
    chat.say("and on Sunday?", turn="second")
    assert review(LIST).endswith(STYLE_ONLY)
