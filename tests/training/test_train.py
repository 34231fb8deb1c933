from pathlib import Path

import pytest

pytest.importorskip("sklearn", reason="training needs the train extra")

from frictionloop.kernel.cues import SAID, START, Lexicon
from frictionloop.kernel.features import tokens
from frictionloop.kernel.scoring import WEIGHTS, Model
from frictionloop.themes import knowledge
from frictionloop.themes.practices import practices_in
from training.examples import read_corpus
from training.lexicon import compile_cues
from training.made_up import read_made_up, read_practice_turns
from training.practices import compile_practices
from training.themes import judged_unseen, learn
from training.train import train


@pytest.fixture(scope="module")
def corpus(shared):
    return read_corpus(shared / "corpus" / "train.jsonl"), read_corpus(shared / "corpus" / "dev.jsonl")


def test_cues_match_whole_phrases_in_their_place():
    def found(text):
        return Lexicon(*compile_cues()).find(SAID, [START, *tokens(text)])

    assert {"said:no", "said:meant"} <= found("No, I meant blue")
    assert "said:no" not in found("say no, I meant")
    assert "said:meant" not in found("I meander")


def test_no_made_up_turn_is_listed_twice():
    turns = [example.turn for example in read_made_up([])]
    assert len(set(turns)) == len(turns) > 1000


def test_turns_modelled_on_an_owners_go_with_that_owner(corpus):
    known, dev = corpus
    owners = {turn.owner for turn in read_made_up(known) if turn.source != "written"}
    assert len(owners) > 30
    assert owners <= {turn.owner for turn in known} - {turn.owner for turn in dev}


def test_no_made_up_turn_repeats_the_corpus(corpus):
    real = [turn for part in corpus for turn in part]
    typed = {run for turn in real for run in _runs(turn)}
    assert [turn.text for turn in read_made_up(real) + read_practice_turns() if _runs(turn) & typed] == []


def test_the_practices_are_recognised_in_wordings_that_they_were_not_written_from():
    assert _share(turn.theme in practices_in(turn.text) for turn in read_practice_turns()) >= 0.7


def test_a_model_that_has_not_seen_dev_meets_the_targets(corpus):
    known, dev = corpus
    trained = train(known)
    model = Model(trained.weights)
    judged = [(turn, model.decide(model.estimate(*turn.turn))) for turn in dev]
    said = [turn.kind != "none" for turn, judgement in judged if judgement.friction]
    assert 2 * sum(said) / (len(said) + sum(turn.kind != "none" for turn in dev)) >= 0.62
    high = [turn.kind != "none" for turn, judgement in judged if judgement.confidence == "high"]
    assert sum(high) >= 0.2 * sum(turn.kind != "none" for turn in dev)
    assert _share(high) >= 0.85
    assert _share(judgement.likely for turn, judgement in judged if turn.durable) >= 0.8

    unseen = list(zip(*trained.unseen(reply=False), strict=True))
    assert _share(judgement.level >= 2 for turn, judgement in unseen if turn.level == 0) < 0.01
    assert _share(judgement.level >= 2 for turn, judgement in unseen if turn.level >= 2) >= 0.5
    owners = [owner for fold in trained.folds for owner in {turn.owner for turn in fold.turns}]
    assert len(owners) == len(set(owners))


def test_the_shipped_weights_are_what_training_gives(corpus):
    """Compared by their scores: another processor may round a few weights the other way."""
    known, dev = corpus
    trained = train(known + dev)
    rebuilt, shipped = Model(trained.weights), Model(Path(WEIGHTS).read_bytes())
    assert max(abs(rebuilt.estimate(*turn.turn).score - shipped.estimate(*turn.turn).score) for turn in dev) < 0.03

    learned, packaged = learn(judged_unseen(trained)), knowledge.shipped()
    assert (learned.usual, learned.in_rules) == (packaged.usual, packaged.in_rules)
    for name in ("about_term", "about_practice", "recurs"):
        assert getattr(learned, name) == pytest.approx(getattr(packaged, name), abs=0.3)


def test_the_shipped_catalogue_is_what_is_written():
    assert compile_practices() == knowledge.shipped().catalogue


def _runs(turn):
    """Of eight words, or of fourteen where each character is a token."""
    runs = set()
    for text in (turn.text, turn.next_assistant):
        said = [token for token in tokens(text) if token not in b".,?!:"]
        length = 14 if any(len(token) == 3 and not token.isascii() for token in said) else 8
        runs.update(tuple(said[start : start + length]) for start in range(len(said) - length + 1))
    return runs


def _share(flags):
    flags = list(flags)
    return sum(flags) / len(flags)
