"""Gives back to the message any words that an act was wrongly stretched over.

The words of "ask for more time" are replaced by Saymail's own, so "two more days" must not be.
"""

from dataclasses import replace

from saymail.language.word_tokens import bare
from saymail.language.words import FUNCTION_WORDS, word_set
from saymail.understanding.notation import Reading, Span

_MORE = word_set("more further extra bit little some few")
_WORDS_OF = {
    "act=ask_time": word_set("time extension longer"),
    "act=ask_details": word_set("details detail information info specifics particulars"),
    "act=offer_times": word_set("times time availability available slots dates options free"),
}


def with_its_own_words(reading: Reading) -> Reading:
    span = next((one for one in reversed(reading.spans) if one.tag in _WORDS_OF), None)
    if span is None:
        return reading
    said = [bare(word) for word in reading.words]
    words = set(said[span.start : span.end]) - _MORE - FUNCTION_WORDS
    if words and words <= _WORDS_OF[span.tag]:
        return reading
    others = [one for one in reading.spans if one.tag not in ("text", *_WORDS_OF)]
    before = [one for one in others if one.end <= span.start]
    after = [one for one in others if one.start >= span.end]
    start = max((one.end for one in before), default=span.start)
    end = min((one.start for one in after), default=len(said))
    verbs = [at for at in range(span.start) if said[at] == "ask"]
    asking = [Span("act=ask", at, at + 1) for at in verbs[:1] if at < start]
    spans = sorted([*before, *asking, Span("text", start, end), *after], key=lambda one: one.start)
    return replace(reading, spans=tuple(spans))
