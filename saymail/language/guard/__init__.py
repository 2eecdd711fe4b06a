"""The fact guard: finds what a model changed. In doubt it objects, which costs only polish."""

import re
from collections.abc import Iterator

from saymail.language.guard import sense
from saymail.language.guard.change import Change
from saymail.language.guard.reading import FACTS, Reading, Token
from saymail.language.guard.vocabulary import SAME_THINGS

__all__ = ["Change", "addition_changes", "draft_changes", "meaning_of", "summary_changes"]

_LONGEST_QUOTE = 30
_WORDS_FROM_BACKGROUND = 2
_FORMS = (
    ("placeholder", "left a placeholder", r"[\[\]{}<>]|\*\*|```|_{3}|\bX{3}|\byour name\b"),
    ("placeholder", "wrote more than the message", r"(?m)^\W*(?:subject|to|cc|bcc|from|body):"),
    ("placeholder", "added hidden characters", r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b-\u202e]"),
    ("invention", "added an emoji", r"[\u2600-\u27bf\U0001f300-\U0001faff]"),
    ("omission", "stopped in the middle", r"\b(?:the|an?|and|or|but|my|your)\s*\Z"),
    ("attachment", "spoke of an attachment", r"\b(?:attach|enclos)"),
)
_SENSE = (
    sense.negations,
    sense.swaps,
    sense.questions,
    sense.promises,
    sense.persons,
    sense.tenses,
    sense.opposites,
)


def draft_changes(
    source: str,
    draft: str,
    names: str = "",
    wanted: str = "",
    background: str = "",
    spare_words: int = 0,
) -> list[Change]:
    """What `draft` added to `source` or lost of it, gravest first.

    It may add the recipients' `names`; the words and facts of `wanted`, but for links and
    addresses; a word or two, never a fact, of the `background`; and `spare_words` of its own.
    """
    old, new, asked_for, known = Reading(source), Reading(draft), Reading(wanted), Reading(names)

    def is_allowed(fact: Token) -> bool:
        if fact.kind in ("link", "address"):
            return False
        return asked_for.has(fact) or (fact.kind == "name" and known.has(fact))

    added = [fact for fact in _missing(new, old) if not is_allowed(fact)]
    changes = [
        *_facts(added, _missing(old, new)),
        *_forms(old, new),
        *(change for check in _SENSE for change in check(old, new)),
        *_wording(old, new, asked_for.meaning | known.meaning, meaning_of(background), spare_words),
    ]
    return list(dict.fromkeys(changes))


def addition_changes(source: str, added: str, names: str = "") -> list[Change]:
    """Sentences written to order may use any words, but no fact that `source` lacks, and may
    promise nothing."""
    old, new, known = Reading(source), Reading(added), Reading(names)
    if not new.tokens:
        return [Change("omission", "wrote nothing")]
    facts = [fact for fact in _missing(new, old) if not (fact.kind == "name" and known.has(fact))]
    changes = [*_facts(facts, []), *_forms(old, new), *sense.promises(Reading(""), new)]
    return list(dict.fromkeys(changes))


def summary_changes(source: str, summary: str) -> list[Change]:
    """A summary may leave anything out, but may add nothing and reverse nothing."""
    old, new = Reading(source), Reading(summary)
    changes = [*_facts(_missing(new, old), []), *_forms(old, new), *sense.swaps(old, new)]
    for clause in new.clauses:
        fits = [(len(clause.meaning & other.meaning), other.negated) for other in old.clauses]
        best = max((fit for fit, _ in fits), default=0)
        agrees = (best, clause.negated) in fits
        if not agrees and (best or clause.negated):
            did = "added" if clause.negated else "dropped"
            changes.append(Change("negation", f"{did} a negation"))
    changes += sense.opposites(old, new)
    if 2 * len(new.meaning & old.meaning) < len(new.meaning) or not new.tokens:
        changes.append(Change("invention", "added something that the text does not say"))
    return list(dict.fromkeys(changes))


def meaning_of(text: str) -> set[str]:
    """The facts, and the stems of the words that are more than grammar or manners."""
    return Reading(text).meaning


def _missing(text: Reading, other: Reading) -> list[Token]:
    return list(dict.fromkeys(t for t in text.tokens if t.kind in FACTS and not other.has(t)))


def _facts(added: list[Token], lost: list[Token]) -> Iterator[Change]:
    for kind in FACTS:
        new, old = ([_quoted(f) for f in facts if f.kind == kind] for facts in (added, lost))
        if new and old:
            both = old[0] and new[0] and f"{old[0]} to {new[0]}"
            yield Change(kind, f"changed {both or _named(kind, '')}")
        elif new or old:
            yield Change(kind, f"{'added' if new else 'dropped'} {_named(kind, (new or old)[0])}")


def _quoted(fact: Token) -> str:
    speakable = fact.kind not in ("link", "address") and len(fact.said) <= _LONGEST_QUOTE
    return fact.said if speakable else ""


def _named(kind: str, quoted: str) -> str:
    if not quoted:
        return f"{'an' if kind[0] == 'a' else 'a'} {kind}"
    return f"the {kind} {quoted}" if kind in ("name", "number") else quoted


def _forms(source: Reading, draft: Reading) -> Iterator[Change]:
    for kind, said, pattern in _FORMS:
        if re.search(pattern, draft.text, re.I) and not re.search(pattern, source.text, re.I):
            yield Change(kind, said)


def _wording(
    source: Reading, draft: Reading, allowed: set[str], background: set[str], spare: int
) -> Iterator[Change]:
    """A new word must stand in for a lost one, no thing may go, and no clause may be wholly new."""
    said = source.meaning
    lost, new = said - draft.keys, draft.meaning - source.keys - allowed
    renamed = {word for same in SAME_THINGS if same & draft.keys for word in same}
    gone = any(
        (c.things - renamed) & lost or (len(c.meaning) > 1 and c.meaning <= lost)
        for c in source.clauses
    )
    if not draft.tokens or gone or 2 * len(lost) > len(said) + spare:
        yield Change("omission", "left out part of the message")
    borrowed = min(len(new & background), _WORDS_FROM_BACKGROUND)
    made_up = any(c.meaning and c.meaning <= new for c in draft.clauses) and not lost
    if made_up or len(new) > len(lost) + len(said) // 5 + borrowed + spare:
        yield Change("invention", "added something you didn't say")
