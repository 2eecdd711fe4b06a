"""The model of what waits for an answer, on wording that it was not trained on."""

from unittest.mock import Mock

import pytest

from mail.parsing.parse import MessageLimits, parse
from mail.triage.followups.requests import request_in
from mail.triage.followups.tables import NO_SENTENCE
from tests.support import ME, eml


@pytest.mark.parametrize(
    ("subject", "body", "at"),
    [
        ("Fence", "The panels came down in the storm. When could you fix them?", 1),
        ("Re: Rota", "I can't find it anywhere in my mail, so please send me the rota again.", 0),
        ("Re: Menu", "Thoughts? Would the fish or the lamb suit your parents?", 1),
        ("Visit", "We land at six. Let me know where to meet you.", 1),
        ("Tennis on Sunday?", "", 0),
        ("Re: Tennis on Sunday?", "", NO_SENTENCE),
        ("Boiler", "Could you top it up? No need to reply.", NO_SENTENCE),
        ("Re: Deeds", "Here they are. Call me if you have any questions.", NO_SENTENCE),
        ("Re: Cake", "That was delicious, thank you!", NO_SENTENCE),
        ("Re: Prize", "Who would have believed it? You must be thrilled!", NO_SENTENCE),
        ("Logo", "Two sketches are attached. I'd be glad of your opinion on them.", 1),
        ("Rent", "I'll transfer it on Monday.", NO_SENTENCE),
    ],
)
def test_the_sentence_that_waits_is_found(models, subject, body, at):
    assert request_in(_sent(subject, body), lambda: models.encoder) == at


@pytest.mark.parametrize(
    ("body", "encoded"),
    [
        ("The parcel came this morning. It was well packed.", 0),
        (" ".join(f"Can you send me invoice {number}?" for number in range(30)), 4),
    ],
)
def test_only_a_few_plausible_sentences_are_encoded(models, body, encoded):
    load = Mock(return_value=models.encoder)
    request_in(_sent("Post", body), load)
    assert load.call_count == encoded


def _sent(subject, body):
    return parse(eml(ME, "ann@a.example", subject, body), None, MessageLimits())
