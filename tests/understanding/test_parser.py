"""The trained parser, with the committed weights. The benchmark measures how often it is right."""

import itertools
import json
import random
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saymail.cli.models import Models, NotCached
from saymail.errors import SetupError
from saymail.features.catalogue import labels
from saymail.language.word_tokens import bare
from saymail.understanding.building import build
from saymail.understanding.notation import SITUATIONS, Span, read_example
from saymail.understanding.parser import Parser, weights
from saymail.understanding.parser.convert import convert
from saymail.understanding.parser.network import ENCODER, HEADS, TOKENIZER
from saymail.understanding.parser.spans import best_spans, without_gaps
from training.parser import public
from training.parser.lessons import REQUESTS, examples_in
from training.parser.values import Values
from training.parser.variation import Variation

MEMO = (
    "the van is booked for nine and the boxes are in the garage. I have asked the neighbours to "
    "leave the drive clear, but the lift is still broken so we will need an extra pair of hands. "
)


@pytest.fixture(scope="module")
def folder(models):
    return models.models.parser()


@pytest.fixture(scope="module")
def parser(folder):
    return Parser(folder)


def renamed(folder, out, names, old, new):
    """A parser whose weights call one of their labels or tags something else."""
    for name in (ENCODER, TOKENIZER):
        (out / name).symlink_to(folder / name)
    with np.load(folder / HEADS) as file:
        heads = dict(file)
    heads[names] = np.array([new if name == old else name for name in heads[names]])
    np.savez(out / HEADS, **heads)
    return Parser(out)


@pytest.mark.parametrize(
    "line",
    [
        "ChangeMail.archive: Um, could you archive {sender Ottoline's} {topic kayak} email?",
        "Compose.new: tell {to Bartholomew} {text that the kiln is fixed}",
        "Compose.forward: forward the email from {sender Ines} to {to Wojciech}",
        "AddEvent.meeting: Set up a meeting with {guest Yusuf} {when on Thursday at ten}.",
        "Unsupported: put some bossa nova on in the kitchen",
        "ChangeMail.flag: flag {sender Ines's} || ChangeMail.delete: and delete {sender Bo's}",
        "Compose.new: tell {to Ines} {text I'm late} || ChangeMail.archive: then archive that mail",
        "@mail ChangeMail.delete: delete the {position third} one",
        "@rules RemoveRule: get rid of the {position third} one",
        "@followups DeferFollowup.drop: delete the {position third} one",
        "@asked Answer.value: I meant {person Ottoline Vance}",
        "@asked ChangeMail.archive: archive the email from {sender Ines}",
        "@dictating Answer.value: {text The kiln is fixed and we can fire on Monday.}",
    ],
)  # fmt: skip
def test_it_reads_speech_with_and_without_capitals_and_punctuation(parser, line):
    example = read_example(line)
    situation = example.situations[0] if example.situations else "idle"
    words = example.text.split()
    wanted = [(one.label, one.spans) for one in example.readings]
    for said in (words, [bare(word) for word in words]):
        guesses = parser.parse(said, situation)
        assert [(one.reading.label, one.reading.spans) for one in guesses] == wanted


def test_a_known_name_is_likelier_to_be_a_person(parser):
    words = ["tell", "cricket", "the", "gate", "is", "open"]
    (known,), (unknown,) = parser.parse(words, "idle", known=[1]), parser.parse(words, "idle")
    assert build(known.reading).to == ("cricket",)
    assert known.confidence > unknown.confidence


def test_it_is_less_sure_of_a_muddle_and_offers_other_labels(parser):
    (clear,) = parser.parse(["archive", "the", "email", "from", "Ines"], "mail", [4])
    muddle = parser.parse(["do", "the", "over", "Ines", "thing", "under", "back"], "mail")[0]
    assert muddle.confidence < 0.7 < 0.9 < clear.confidence
    assert len({muddle.reading.label, *(other.label for other, _ in muddle.others)}) == 3


def test_a_missed_argument_is_reported(folder, parser, tmp_path):
    words = ["delete", "the", "starred", "emails"]
    assert parser.parse(words, "idle")[0].unplaced == ()
    (guess,) = renamed(folder, tmp_path, "tags", "flagged", "gone").parse(words, "idle")
    assert not build(guess.reading).messages.flagged
    assert "starred" in guess.unplaced or any(
        span.start <= 2 < span.end for span in guess.reading.spans
    )


def test_a_label_that_the_catalogue_has_lost_is_never_offered(folder, tmp_path):
    older = renamed(folder, tmp_path, "labels", "ChangeMail.archive", "ChangeMail.shelve")
    (guess,) = older.parse(["archive", "it"], "mail")
    offered = {guess.reading.label, *(other.label for other, _ in guess.others)}
    assert offered <= labels().keys() - {"ChangeMail.archive"}


@pytest.mark.parametrize("repeats", [3, 10, 300])
def test_a_long_memo_is_one_whole_message_and_takes_bounded_time(parser, repeats):
    text = (MEMO * repeats).strip()
    began = time.process_time()
    message, request = parser.parse(
        f"Tell Ines {text} And then archive her email.".split(), "idle", [1]
    )
    assert time.process_time() - began < 2
    assert (build(message.reading).to, build(message.reading).text) == (("Ines",), text)
    assert request.reading.label == "ChangeMail.archive"


@settings(max_examples=60)
@given(
    st.lists(
        st.text() | st.sampled_from(["—", "\ud800", "[SEP]", "and", "tell", "x" * 9000]),
        max_size=70,
    ),
    st.sampled_from(SITUATIONS),
)
def test_any_words_come_back_unchanged_in_readings_that_build(parser, words, situation):
    guesses = parser.parse(words, situation, known=[0, 500])
    assert [word for guess in guesses for word in guess.reading.words] == words
    for guess in guesses:
        assert 0 <= guess.confidence <= guess.label_confidence <= 1
        for reading in (guess.reading, *(other for other, _ in guess.others)):
            assert isinstance(build(reading), labels()[reading.label])


def test_viterbi_agrees_with_trying_every_path():
    scores = np.random.default_rng(0).normal(0, 2, (30, 4, 5)).astype(np.float32)
    paths = [
        path
        for path in itertools.product(range(5), repeat=4)
        if all(
            now not in (2, 4) or before in (now - 1, now)
            for before, now in itertools.pairwise((0, *path))
        )
    ]
    for table in scores:
        odds = np.exp([table[range(4), path].sum() for path in paths])
        spans, chance = best_spans(table, ["a", "b"])
        found = [0] * 4
        for span in spans:
            begin = 1 if span.tag == "a" else 3
            found[span.start : span.end] = [begin] + [begin + 1] * (span.end - span.start - 1)
        assert tuple(found) == paths[odds.argmax()]
        assert chance == pytest.approx(odds.max() / odds.sum(), rel=1e-4)


def test_only_a_dictation_is_joined_across_a_gap():
    people = [Span("to", 1, 2), Span("to", 3, 4)]
    joined = without_gaps([*people, Span("text", 4, 6), Span("text", 8, 9)], ["text"])
    assert joined == [*people, Span("text", 4, 9)]


def test_new_weights_are_not_served_from_the_old_cache(folder, tmp_path, monkeypatch):
    cached = Models(folder.parent, fetch=False)
    assert cached.parser() == folder
    (tmp_path / "weights.npz").write_bytes(b"other")
    monkeypatch.setattr(weights, "WEIGHTS", tmp_path / "weights.npz")
    with pytest.raises(NotCached):
        cached.parser()


def test_the_weights_are_not_merged_into_another_encoder(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"other")
    with pytest.raises(SetupError, match="not the version"):
        convert(tmp_path, weights.WEIGHTS, tmp_path / "out")


def test_varied_training_lines_keep_their_label_and_tags():
    readings = [one for line in examples_in(*REQUESTS.glob("*.txt")) for one in line.readings]
    vary = Variation(Values(readings, ["kiln"]), random.Random(0))
    changed = 0
    for reading in readings[::5]:
        (varied,) = vary.with_courtesies([vary.misheard(vary.with_other_values(reading))])
        assert [span.tag for span in varied.spans] == [span.tag for span in reading.spans]
        assert read_example(str(varied)).readings == (varied,)
        changed += varied != reading
    assert changed > len(readings[::5]) / 3


def test_the_public_commands_are_split_by_sentence(tmp_path):
    (tmp_path / "commands").mkdir()
    rows = [
        {"domain": "email", "intent": intent, "sentence": f"mail {number}", "slots": []}
        for number in range(200)
        for intent in ("Delete", "Reply")
    ]
    (tmp_path / "commands/train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    held, rest = (
        {one.sentence for one in public.commands(tmp_path, side)} for side in (True, False)
    )
    assert not held & rest
    assert len(held | rest) == 200
    assert 25 < len(held) < 55


def test_a_name_that_ends_a_dictation_is_no_further_recipient(parser):
    words = [
        "Tell",
        "Dana",
        "the",
        "van",
        "is",
        "booked.",
        "It",
        "comes",
        "on",
        "Friday.",
        "The",
        "driver",
        "is",
        "called",
        "Jo.",
    ]
    (guess,) = parser.parse(words, "idle", known=[1])
    command = build(guess.reading)
    assert command.to == ("Dana",) and command.text.endswith("called Jo.")
