"""Replaces words in a draft, and learns the ones that were misheard."""

import re
from dataclasses import replace

from drafting.composer import subject_for
from drafting.passages import (
    Span,
    anchored,
    as_number,
    find,
    numbers_like,
    of_same_sort,
    places_of,
    replaced,
    sort_of,
    sorted_parts,
)
from drafting.recipients import among
from drafting.rewording import reworded
from drafting.spelling import leading_letters
from drafting.terms import is_fact, is_ordinary, squeezed
from drafting.vocabulary import Lesson, Vocabulary, lesson_in
from mail.sending.drafts import Draft, Letter
from saymail.arguments.people import match_name
from saymail.arguments.positions import places
from saymail.core.actions.edits import ForgetTerm, LearnTerm
from saymail.core.plan import Context, Plan, asking, saying
from saymail.core.registry import handles
from saymail.core.steps import Step
from saymail.features.drafts.commands import EditText, Readdress, TeachWord
from saymail.features.drafts.readback import about_draft
from saymail.features.drafts.readdress import change_recipients
from saymail.features.drafts.revising import UNCHANGED, ask, edited, revised
from saymail.language.spoken import listed
from saymail.language.words import MONTHS, WEEKDAYS

_HOW = "Say the right words, then not, then the wrong ones."
_EDGES = ' ,.!?"“”'
_FRAME = re.compile(r"(?i)^(?:instead of |not |the (?:words? )?)+")
_SORT = re.compile(r"(?i)(?:the )?(?:time|day|date|number|amount|month|price)")


class PickWords(Step):
    """New words wait to be told which old ones they replace."""

    intents = {"": "edit.replace"}
    new: str
    options: tuple[str, ...] = ()


class PickPlace(Step):
    """The draft has the old number more than once."""

    intents = {"": "edit.replace"}
    old: str
    new: str


def correct(context: Context, command: EditText, draft: Draft) -> Plan:
    text = draft.letter.text
    old, new = _old_and_new(context, command, text)
    if not new and old:
        return ask(context, draft, f"What should it say instead of {old}?", command, field="text")
    if not new:  # the answer is an edit of its own
        plan = about_draft(context, draft, f"What should I change? {_HOW}")
        return replace(plan, state=replace(plan.state, listens=True))
    if old and not find(old, text):
        if among(old, draft.letter.to) and match_name(context, new).people:  # "Martha, not Tom"
            return change_recipients(context, Readdress(verb="to", person=(new,)), draft)
        old = "" if _SORT.fullmatch(old) else _FRAME.sub("", old) or old
    spelled = _spelled(new)
    if old:
        pairs = [(as_number(old, new), spelled or as_number(new, old))]
    elif spelled and find(spelled, text):
        pairs = [(spelled, spelled)]
    elif not sorted_parts(new) and (pair := anchored(new, text)):
        pairs = [pair]
    else:
        pairs = []
        for part in sorted_parts(as_number(new, "1")):
            same = of_same_sort(part, text)
            if sort_of(part) == "number":
                is_time = re.search(rf"(?i)\bat {re.escape(part)}", new)
                hint = "time" if is_time else f"{command.old} {command.topic}"
                same = numbers_like(part, text, hint)
            if len(same) != 1:
                return _ask_instead_of(context, draft, part, same)
            pairs.append((same[0], part))
    if not pairs:
        return _ask_instead_of(context, draft, new, [])
    ends_utterance = command.text.rstrip().endswith((".", "?", "!"))
    return _with_pairs(context, draft, pairs, bool(spelled), may_open=not ends_utterance)


def _old_and_new(context: Context, command: EditText, text: str) -> tuple[str, str]:
    """A day or a number that the draft lacks cannot be the old one, so in "Wednesday is soon
    enough" it is the new one. In "Friday's better" the new one is Friday."""
    old, new = command.old, command.text.strip(_EDGES)
    value, other = old.removesuffix("'s"), new.removesuffix("'s")
    is_new_unclear = not new or not (context.origin.sure or sorted_parts(other))
    if is_new_unclear and sorted_parts(value) and not find(value, text):
        return "", value
    return old, other if not old and sorted_parts(other) else new


def _ask_instead_of(context: Context, draft: Draft, new: str, options: list[str]) -> Plan:
    question = f"Instead of {listed(options, 'or') if options else 'which word'}?"
    return ask(context, draft, question, PickWords(new=new, options=tuple(options)))


def _with_pairs(
    context: Context, draft: Draft, pairs: list[tuple[str, str]], is_spelled: bool, may_open: bool
) -> Plan:
    """Each pair is the wrong words and the right ones."""
    letter, lessons = draft.letter, []
    for wrong, right in pairs:
        if not (spans := places_of(wrong, letter.text)):
            return about_draft(context, draft, f"The draft doesn't say {wrong}.")
        if len(spans) > 1 and sort_of(wrong) == "number":
            each = ", or ".join(_in_context(letter.text, span) for span in spans)
            question = f"Which {wrong}: {each}? Say the first, the last or all."
            return ask(context, draft, question, PickPlace(old=wrong, new=right))
        wrong = letter.text[slice(*spans[0])]
        opens = letter.text[: spans[0][0]].rstrip()[-1:] in ("", ".", "?", "!")
        right = _as_written(context, right, "" if opens else wrong, is_spelled, may_open)
        lessons.append(lesson_in(wrong, right) or (_term(right) if is_spelled else None))
        letter = _with_replaced(letter, wrong, right)
    return revised(context, draft, letter, *map(LearnTerm, filter(None, lessons)))


@handles
def pick_words(context: Context, command: PickWords) -> Plan:
    return edited(context, command, _instead_of_answer)


def _instead_of_answer(context: Context, command: PickWords, draft: Draft) -> Plan:
    answer, options = command.answer, command.options
    said = (answer.text or " ".join(answer.person) or answer.position) if answer else ""
    old = as_number(_FRAME.sub("", said.strip(_EDGES)), command.new)
    if not (old and answer and answer.verb == "value"):
        return about_draft(context, draft, UNCHANGED)
    # "Two" is the draft's own word before it is the second option.
    if not any(find(old, option) for option in options) and (at := places(said, len(options))):
        is_place = bool(answer.position) or sort_of(old) != "number"
        old = options[at[0]] if is_place else old
    return correct(context, EditText(verb="replace", old=old, text=command.new), draft)


@handles
def pick_place(context: Context, command: PickPlace) -> Plan:
    return edited(context, command, _at_chosen_place)


def _at_chosen_place(context: Context, command: PickPlace, draft: Draft) -> Plan:
    text, answer = draft.letter.text, command.answer
    if answer is None or answer.verb != "value":
        return about_draft(context, draft, UNCHANGED)
    if not (spans := places_of(command.old, text)):  # another device has edited it since
        return about_draft(context, draft, f"The draft doesn't say {command.old}.")
    said = answer.position or answer.text
    if answer.many:
        picked = spans
    else:
        by_words = [span for span in spans if find(said, _in_context(text, span))]
        by_place = [spans[at] for at in sorted(places(said, len(spans)))]
        picked = by_words if len(by_words) == 1 and not answer.position else by_place
    if not picked:
        return about_draft(context, draft, UNCHANGED)
    letter = replace(draft.letter, dictated="")
    return revised(context, draft, reworded(letter, replaced(text, picked, command.new)))


@handles
def teach_word(context: Context, command: TeachWord) -> Plan:
    if not (words := command.word.strip('"“” ')):
        return asking(context, "Which word?", command, "value", field="word")
    return _learn(context, words) if command.verb == "learn" else _forget(context, words)


def _learn(context: Context, words: str) -> Plan:
    if spelled := _spelled(words):
        named = words.split()[0].strip(",")
        is_short = len(spelled) <= 4
        words = named if squeezed(named) == spelled else spelled.upper() if is_short else spelled
    if not squeezed(words) or len(words.split()) > 3 or is_fact(words):
        speech = "I can learn a name or term of up to three words, but no number or day."
        return saying(context, speech)
    speech = f"Added {words}, spelled {'-'.join(squeezed(words).upper())}."
    return Plan(speech, context.state.carried_over(), (LearnTerm(Lesson(words)),))


def _forget(context: Context, words: str) -> Plan:
    words = _spelled(words) or words
    if (term := Vocabulary(context.store).find(words)) is None:
        return saying(context, f"Your vocabulary doesn't have {words}.")
    speech = f"I've forgotten the word {term}."
    return Plan(speech, context.state.carried_over(), (ForgetTerm(term),))


def _in_context(text: str, span: Span) -> str:
    """The words at `span`, with a neighbour or two from the same sentence."""
    before = re.split(r"[.?!,] ", text[: span[0]])[-1].split()[-2:]
    after = re.match(r"(?: \w+)?", text[span[1] :])
    return " ".join([*before, text[slice(*span)]]) + (after[0] if after else "")


def _with_replaced(letter: Letter, wrong: str, right: str) -> Letter:
    def mended(text: str) -> str:
        same = [
            span
            for span in places_of(wrong, text)
            if is_fact(wrong) or squeezed(text[slice(*span)]) == squeezed(wrong)
        ]
        return replaced(text, same, right)

    if not letter.original and letter.subject != subject_for(letter.text, ""):
        letter = replace(letter, subject=mended(letter.subject))
    dictated = mended(letter.dictated)
    letter = replace(letter, dictated=dictated if dictated != letter.dictated else "")
    return reworded(letter, mended(letter.text))


def _spelled(words: str) -> str:
    """The word that is spelled at the end: "kubectl, K-U-B-E-C-T-L"."""
    for start in re.finditer(r"(?<![\w'.-])\w", words):
        if (found := leading_letters(words[start.start() :])) and not found[1].strip(" ."):
            return found[0]
    return ""


def _as_written(context: Context, new: str, old: str, is_spelled: bool, may_open: bool) -> str:
    """Letters spelled aloud have no case, and a transcript's first capital means nothing.

    `may_open` says that the new words may have been the first of the utterance.
    """
    vocabulary = Vocabulary(context.store)
    if is_spelled:
        known = vocabulary.find(new)
        if known and squeezed(known) == new:
            return known
        if old.isupper() or (len(new) <= 4 and old.islower() and not is_ordinary(new)):
            return new.upper()
        return new.capitalize() if old[:1].isupper() else new
    first = new.split()[0]
    could_be_name = not old.islower() and not sort_of(old)  # "Bill, not Tom"
    could_be_name = could_be_name or (" and " in new and new.split()[-1].istitle())
    keeps_capital = sort_of(first) in ("day", "month") and not first.startswith("To")
    is_recased = squeezed(new) == squeezed(old)
    if (
        old
        and may_open
        and not is_recased
        and is_ordinary(first)
        and first.istitle()
        and first != "I"
    ):
        new = new if could_be_name or keeps_capital else new[0].lower() + new[1:]
    if is_recased:
        return new
    return re.sub(r"[a-z]+", _with_capital, vocabulary.respelled(new))


def _with_capital(word: re.Match[str]) -> str:
    return word[0].title() if word[0] in WEEKDAYS | MONTHS - {"may", "march"} else word[0]


def _term(word: str) -> Lesson | None:
    return None if is_ordinary(word) else Lesson(word)
