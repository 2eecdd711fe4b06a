"""A short subject for a message: a few of its own words, or a fixed one such as "Running late"."""

import re
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from drafting.composer.subject_candidates import candidates
from saymail.language.spoken import as_sentence, shortened

WEIGHTS = Path(__file__).with_name("subjects.npz")

_LONGEST_TOPIC = 12


@lru_cache(64)
def subject_for(text: str, topic: str) -> str:
    """The topic if there is one. Callers tell a subject that the user gave by comparing with this,
    so the same text must always give the same subject."""
    if topic:
        topic = re.sub(r"(?i)^(the|a|an) ", "", topic)
        return as_sentence(
            shortened(re.sub(r"(?i)^(his|her) ", "your ", topic), _LONGEST_TOPIC), ""
        )
    weights = _weights()
    best = max(candidates(text), key=lambda one: weights[one.features].sum(), default=None)
    return best.subject if best else ""


@cache
def _weights() -> NDArray[np.int16]:
    """Whole numbers, so that every machine adds them up alike."""
    with np.load(WEIGHTS) as saved:
        return np.asarray(saved["weights"])
