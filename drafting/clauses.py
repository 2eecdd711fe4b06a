"""Takes out or replaces a clause: "the bit about not being happy", "the last bit"."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from drafting.passages import find, with_sentence
from saymail.language.embeddings import SentenceEncoder
from saymail.language.roots import content_of, root, roots
from saymail.language.spoken import as_sentence, sentences
from saymail.language.words import AUXILIARIES, FUNCTION_WORDS, verb_forms, word_set

_SUBJECT = r"(?:I|we|you|he|she|they|it|there|please|sorry|thanks|thank|let)\b"
_OPENER = (
    r"(?:then|also|maybe|hopefully|otherwise|sadly|unfortunately|afterwards|later|now|tomorrow"
    r"|(?:next|this|after|from|in|by|on|until) \w+(?: \w+)?),? "
)
_AFRESH = (
    r"(?:see you|let (?:me|us) know|let's|(?:can|could|would) you|please \w|thanks for|sorry for"
    r"|(?:speak|talk) (?:soon|later|then)|(?:call|ring|text) me|looking forward|hope\b)"
)
_JOINT = re.compile(
    rf"((?:,? (?:and|but|so|because|although|though)|;| [-–—]) (?=(?:{_OPENER})?{_SUBJECT})"
    r"|,? (?:and|but|because) (?=(?:the|that|this|my|our|your|can|could|would|will)\b)"
    rf"|, (?:and|but|so) |; |, (?=(?:I|we)\b)|,? (?:and|but|so) (?={_AFRESH})|, (?={_AFRESH}))"
)
_RUNS_ON = re.compile(rf"(?<=\w) (?={_AFRESH}|(?:I|we)'(?:ll|m|re|ve)\b)")
_ADDITION = re.compile(r",? (?:along with|together with|as well as|with|plus|including|and) ")
_CONDITIONAL = re.compile(r"(?i)(?:if|when|unless|once|as|since|although|because)\b")
_QUESTION = re.compile(r"(?i)(?:can|could|will|would|shall|do|does|did|are|is|wh\w+|how)\b")
_SLIGHT = word_set("being having be been bit part stuff line sentence saying said say mention")
_LEADS_ON = word_set("sure afraid glad sorry said thought told time way day thing reason")
_ALIKE, _CLEAR_LEAD = 0.3, 0.06
_MOST_ENCODED = 40


@dataclass(frozen=True)
class _Clause:
    sentence: int
    joint: str
    """What joins it to the clause before: ", and "."""
    words: str


def count_clauses(text: str) -> int:
    return len(_bits(text))


def with_clauses(text: str, places: list[int], new: str) -> str:
    """With the sentences `new` in place of those clauses. The others stay."""
    bits = _bits(text)
    gone = [bits[at] for at in sorted(places)]
    for at in sorted({one.sentence for one in gone}, reverse=True):
        together = [one for one in bits if one.sentence == at]
        words = new if at == gone[0].sentence else ""
        text = with_sentence(text, at, _around(together, gone, sentences(text)[at], words))
    return text


def without_topic(
    topic: str, text: str, encoder: Callable[[], SentenceEncoder], new: str = ""
) -> str:
    """Without the clause that says most about `topic`, and with `new` in its place. Unchanged if
    none plainly does."""
    wanted = [word for word in content_of(topic) if word not in _SLIGHT]
    clauses = [one for at, said in enumerate(sentences(text)) for one in _clauses(at, said)]
    if not (wanted and clauses):
        return text
    having = {
        one: {word for word in wanted if root(word) in roots(one.words) or find(word, one.words)}
        for one in clauses
    }
    most = max(map(len, having.values()))
    has_words = 2 * most >= len(wanted)
    rivals = [one for one in clauses if not has_words or len(having[one]) == most]
    best = rivals[0]
    if len(rivals) > 1 or not has_words:
        rivals = rivals[:_MOST_ENCODED]
        meant, *each = encoder().encode([topic, *(one.words for one in rivals)])
        likeness = [float(meant @ one) for one in each]
        first, second, *_ = sorted([*likeness, 0], reverse=True)
        if not has_words and (first < _ALIKE or first - second < _CLEAR_LEAD):
            return text
        best = rivals[likeness.index(max(likeness))]
    together = [one for one in clauses if one.sentence == best.sentence]
    gone = [one for one in together if one == best or having[one] - having[best]]
    sentence = sentences(text)[best.sentence]
    left = with_sentence(text, best.sentence, _around(together, gone, sentence, new))
    return left or _without_addition(wanted, text)


def _without_addition(wanted: list[str], sentence: str) -> str:
    """ "I'll bill you" of "I'll bill you with a late fee". Empty if the topic is in the rest."""
    for joint in reversed(list(_ADDITION.finditer(sentence))):
        rest, added = sentence[: joint.start()], sentence[joint.end() :]
        if all(root(word) in roots(added) for word in wanted) and len(rest.split()) > 2:
            is_gone = not any(root(word) in roots(rest) for word in wanted)
            return as_sentence(rest, "?" if sentence.endswith("?") else ".") if is_gone else ""
    return ""


def _clauses(at: int, sentence: str) -> list[_Clause]:
    """A condition governs all of its sentence, so that stays in one piece."""
    body = sentence.rstrip(".?!")
    parts = ["", *([body] if _CONDITIONAL.match(body) else _JOINT.split(body))]
    clauses: list[_Clause] = []
    for joint, words in zip(parts[::2], parts[1::2], strict=True):
        is_own = joint != ", " or re.search(rf"(?i)\b{_SUBJECT}.", clauses[-1].words)
        if not (is_own or AUXILIARIES.intersection(clauses[-1].words.split())):  # "Sadly, I"
            last = clauses.pop()
            joint, words = last.joint, f"{last.words}, {words}"
        for piece in [words] if _CONDITIONAL.match(body) else _run_together(words):
            clauses.append(_Clause(at, joint, piece))
            joint = " "
    return clauses


def _run_together(words: str) -> list[str]:
    """Speech often comes with no marks: "the van is booked see you at six"."""
    for gap in _RUNS_ON.finditer(words):
        before = words[: gap.start()].lower().split()
        forms = verb_forms(before[-1])[1]
        is_open = before[-1] in FUNCTION_WORDS | _LEADS_ON or (forms and "VBN" not in forms)
        if len(before) > 2 and not is_open and not _CONDITIONAL.match(before[0]):
            return [words[: gap.start()], *_run_together(words[gap.end() :])]
    return [words]


def _bits(text: str) -> list[_Clause]:
    """Its clauses, each with any short phrase that hangs on it."""
    bits: list[_Clause] = []
    for at, sentence in enumerate(sentences(text)):
        for one in _clauses(at, sentence):
            if one.joint and _is_phrase(one):
                one = replace(last := bits.pop(), words=last.words + one.joint + one.words)
            bits.append(one)
    return bits


def _around(clauses: list[_Clause], gone: list[_Clause], sentence: str, new: str) -> str:
    if not new:
        return _rest(clauses, gone, sentence)
    at = next(at for at, one in enumerate(clauses) if one in gone)
    before = _rest(clauses, clauses[at:], sentence)
    after = _rest(clauses[at:], gone, sentence)
    return " ".join(filter(None, (before, new, after)))


def _rest(clauses: list[_Clause], gone: list[_Clause], sentence: str) -> str:
    """What is left of the sentence. A reason goes with the clause that it explains."""
    kept: list[_Clause] = []
    for before, one in zip([None, *clauses], clauses, strict=False):
        leans = "because" in one.joint or _is_phrase(one)
        if one not in gone and not (before and leans and before not in kept):
            kept.append(one)
    if not kept:
        return ""
    words = kept[0].words + "".join(one.joint + one.words for one in kept[1:])
    if kept[-1] == clauses[-1]:
        return as_sentence(words, sentence[len(sentence.rstrip(".?!")) :] or ".")
    return as_sentence(words, "?" if _QUESTION.match(kept[-1].words) else ".")


def _is_phrase(clause: _Clause) -> bool:
    """As "the keys" is in "bring the contract and the keys"."""
    words = clause.words.lower().split()
    is_short = len(words) < 4 and not AUXILIARIES.intersection(words)
    return is_short and words[0] in ("the", "that", "this", "my", "our", "your")
