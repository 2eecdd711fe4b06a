"""What the composer makes of the tagger's labels, with labels that are known to be right."""

import json
import random

import numpy as np
import pytest

from drafting.composer.clauses import Clause
from drafting.composer.corrections import corrected
from drafting.composer.instructions import VOCABULARY
from drafting.composer.splitting import split
from drafting.composer.tagger import ROLES, SLIPS
from saymail.language.word_tokens import bare
from training.dictation.lines import fluent, with_clauses, with_slips, written
from training.dictation.public import by_deleting
from training.dictation.slipping import Slipping
from training.dictation.vocabulary import counted


class Labelled:
    """Stands in for the tagger, and gives a line's own labels with that much confidence."""

    def __init__(self, line, sure=1.0):
        self.words, self.sure = line.words, sure
        self.text = " ".join(word.text for word in line.words)

    def chances(self, tags):
        marked = np.eye(len(tags), dtype=np.float32)[[tags.index(word.tag) for word in self.words]]
        return self.sure * marked + (1 - self.sure) * np.eye(len(tags))[0]

    def slips(self, words):
        return self.chances(SLIPS)

    def roles(self, act, words, recipients):
        return self.chances(ROLES), np.array([9 if w.is_recipient else -9 for w in self.words])


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("I'm out {drop on Monday. No, wait.} On Tuesday.", "I'm out on Tuesday."),
        ("{old ten} mugs and a jug, {drop no,} {new twelve.}", "twelve mugs and a jug."),
        ("at {old 3 p.m.} in town, {drop sorry,} {new 4 p.m.}", "at 4 p.m. in town"),
        ("ring {drop Sam, I mean} Rose", "ring Rose"),
        ("it's done, {drop I'll call, scratch that}", "it's done"),
        ("{old ten} mugs and a jug {drop no}", "ten mugs and a jug no"),
    ],
)
def test_slips_are_deleted_or_moved(line, meant):
    tagger = Labelled(with_slips(line))
    assert corrected(tagger, tagger.text) == meant


def test_in_doubt_every_word_stays():
    tagger = Labelled(with_slips("it's {drop Monday, sorry,} Tuesday"), sure=0.6)
    assert corrected(tagger, tagger.text) == tagger.text


def read(text, sure=1.0):
    line = with_clauses(text)
    tagger = Labelled(line, sure)
    return split(tagger, line.task, [tagger.text], line.recipients)


def test_instructions_open_clauses_and_descriptions_are_set_aside():
    meant = read(
        "thank | Tom | {skip warmly} for {you his} help // it worked {ask and ask} if {you he} is "
        "free {describe and add a joke}"
    )
    assert meant.clauses == (
        Clause("thank", "for your help"),
        Clause("dictate", "it worked"),
        Clause("ask", "if you are free"),
    )
    assert meant.described == "and add a joke"


def test_words_that_may_be_for_the_recipient_are_kept():
    assert read("tell | Tom | {skip call me}", sure=0.7).clauses == (Clause("tell", "call me"),)


def test_an_instruction_never_swallows_a_word_of_the_message():
    meant = read("tell | Tom | it broke {ask_details and ask him for photos} of the damage")
    assert meant.clauses[1] == Clause("ask", "for photos of the damage")
    assert read("tell | Tom | bring {skip the lasagne}").clauses[0].words == "bring the lasagne"


def test_the_words_of_instructions_are_those_of_the_training_lines():
    assert json.loads(VOCABULARY.read_text("utf-8")) == counted()


def test_every_training_line_can_be_read():
    assert min(len(list(written(kind))) for kind in ("slips", "clauses")) > 4000


def test_of_a_repeated_word_the_earlier_is_the_slip():
    tags = by_deleting(["the", "red", "no", "the", "blue", "one"], ["the", "blue", "one"])
    assert tags == ("drop", "drop", "drop", "keep", "keep", "keep")


def test_a_made_slip_is_undone_by_its_own_labels():
    line = fluent("we need twelve chairs in the hall on Friday, and the red carpet")
    slipping = Slipping([line], ["Ann"], random.Random(0))
    made = [Labelled(one) for _ in range(50) if (one := slipping.corrected(line))]
    assert any(word.tag == "old" for one in made for word in one.words)
    undone = {tuple(map(bare, corrected(one, one.text).split())) for one in made}
    assert undone == {tuple(bare(word.text) for word in line.words)}
