import pytest

from tests.tone.support import CALM, IRRITATED, Chat

QUESTION = "When does the last train to Utrecht leave?"


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("Thanks, that works.", 0),
        (IRRITATED, 2),
        ("What the fuck is this garbage, you idiot? I said Utrecht.", 3),
        ("Nee, dat is fout. Hoe vaak moet ik het nog zeggen?", 2),
        ("不对！我都说了多少次了，怎么又错了", 2),
        ("違う！何度も言ったよね。いい加減にして", 2),
    ],
)
def test_levels(text, level):
    assert Chat().say(text) == level


@pytest.mark.parametrize("wrap", ["```\n{}\n```", "> {}", 'A customer wrote "{}" to us.'])
def test_what_is_pasted_or_quoted_is_not_the_persons_tone(wrap):
    assert Chat().say("Please translate this.\n" + wrap.format("What the fuck is this garbage, you idiot")) == 0


def test_shortness_counts_only_for_someone_who_is_not_always_terse():
    wordy, terse = Chat(), Chat()
    wordy.chat(CALM)
    assert (
        terse.chat(["train times", "add dentist", "dinner idea", "mail landlord", "library hours", "bins"]) == [0] * 6
    )
    assert wordy.say("no, use the bus") == 1
    assert "L1-001" in wordy.profile.incidents[-1].markers
    terse.say("no, use the bus")
    assert not any("L1-001" in incident.markers for incident in terse.profile.incidents)


def test_a_short_quick_thanks_is_calm_for_anyone():
    chat = Chat()
    chat.chat(CALM)
    assert chat.say("thanks", after=1) == 0


@pytest.mark.parametrize(
    ("manner", "correction"),
    [
        (lambda text: text.replace(" the ", " the damn ", 1), "no, that's the wrong damn train, use the fucking bus"),
        (lambda text: text.upper() + "!!", "NO, THAT IS NOT THE TRAIN, USE THE BUS!!"),
    ],
)
def test_a_persons_usual_manner_is_no_sign_of_irritation(manner, correction):
    plain, used_to_it = Chat(), Chat()
    plain.chat(CALM)
    used_to_it.chat(map(manner, CALM))
    assert plain.say(correction) >= 2
    assert used_to_it.say(correction) < 2


def test_a_repeated_question_is_level_one_and_then_two():
    chat = Chat()
    assert chat.chat([QUESTION, "So when does the last train to Utrecht leave?", QUESTION]) == [0, 1, 2]
    assert "L1-003" in chat.profile.incidents[-1].markers


def test_what_is_no_repeated_question():
    assert Chat().chat([QUESTION, QUESTION.replace("Utrecht", "Leiden")]) == [0, 0]
    assert Chat().chat([QUESTION, QUESTION], after=86_400) == [0, 0]
    assert Chat().chat(["commit this and push it to the branch"] * 3) == [0, 0, 0]


@pytest.mark.parametrize(("after", "marked"), [(5, True), (120, False)])
def test_response_time_is_weighed_against_the_persons_own(after, marked):
    chat = Chat()
    chat.chat(CALM, after=120)
    chat.say("No, that is the wrong station. Use the one near the office, as we did for the trip last week.", after)
    assert any("L1-004" in incident.markers for incident in chat.profile.incidents) == marked


def test_a_dropped_greeting():
    chat = Chat()
    chat.chat(["Good morning! " + text for text in CALM], after=86_400)
    chat.say("No, that is the wrong station. Use the one near the office, as we did for the trip last week.", 86_400)
    assert "L1-002" in chat.profile.incidents[-1].markers


def test_only_calm_turns_train_the_baseline():
    chat = Chat()
    chat.chat([CALM[0], IRRITATED])
    assert (chat.profile.baseline.turns, chat.profile.baseline.length) == (1, len(CALM[0]))


@pytest.mark.parametrize("order", [(True, False), (False, True)])
def test_a_message_reported_on_arrival_and_as_a_prompt_counts_once(order):
    chat = Chat()
    chat.say(CALM[0])
    for mid_run in order:
        chat.say(IRRITATED, mid_run=mid_run)
    assert len(chat.profile.incidents) == 1


def test_a_message_without_a_turn_counts_only_while_the_agent_works_for_that_person():
    chat = Chat()
    chat.say("stop with the bullet points", mid_run=True)
    assert chat.active == []
    chat.say(CALM[0])
    chat.say("stop with the bullet points", mid_run=True)
    assert chat.active == ["DEFAULT_PROSE"]
