"""Changes to a draft's words. Each makes a new version, to be presented before it can go."""

import re
from collections.abc import Callable
from dataclasses import replace

from drafting.clauses import without_topic
from drafting.passages import find, replaced, sorted_parts, with_sentence
from drafting.research.mentions import fulfil
from drafting.rewording import reworded
from drafting.vocabulary import Vocabulary
from mail.sending.drafts import Draft, Letter
from saymail.arguments.positions import places
from saymail.arguments.researching import known_about
from saymail.core.actions.research import LookUp
from saymail.core.plan import Context, Plan, asking
from saymail.core.registry import handles
from saymail.core.steps import Step
from saymail.core.wording import say_draft
from saymail.features.drafts.commands import EditText
from saymail.features.drafts.correct_words import correct
from saymail.features.drafts.readback import about_draft
from saymail.features.drafts.restyle import set_closing, set_greeting, set_subject
from saymail.features.drafts.revising import UNCHANGED, ask, edited, led, mail_in_focus, revised
from saymail.language.spoken import as_sentence, count_of, sentences
from saymail.language.words import plain

_QUESTIONS = {
    "add": "What should I add?",
    "prepend": "What should I add?",
    "rewrite": "What should it say instead?",
    "verbatim": "Say the message just as you want it written.",
    "subject": "What should the subject be?",
    "greeting": "What should the greeting be?",
    "closing": "How should I sign it?",
}
_THAT = re.compile(r"(?i)^\W*(that )?")
_LONGEST_CORRECTION = 3  # words; anything longer may stand for a whole sentence


class FinishEdit(Step):
    """An edit that waits for its words, or for the part that is to be taken out."""

    intents = {"": "edit.add"}
    edit: EditText

    @property
    def intent(self) -> str:
        return self.edit.intent


@handles
def edit_text(context: Context, command: EditText) -> Plan:
    return edited(context, command, _edit)


@handles
def finish_edit(context: Context, command: FinishEdit) -> Plan:
    return edited(context, command, _finish)


def _edit(context: Context, command: EditText, draft: Draft) -> Plan:
    if command.verb == "subject" and command.old and find(command.old, draft.letter.text):
        is_in_subject = find(command.old, draft.letter.subject)  # "call it brunch, not lunch"
        command = command if is_in_subject else command.model_copy(update={"verb": "replace"})
    has_words = plain(command.text) or (command.verb == "verbatim" and draft.letter.dictated)
    is_formula = command.act not in ("tell", "ask", "remind", "dictate", "verbatim")  # "thank her"
    if command.verb in _QUESTIONS and not (has_words or is_formula):
        return _ask_for_words(context, command, draft)
    mail = mail_in_focus(context)
    is_theirs = mail is None or mail.person.address in {p.address for p in draft.letter.recipients}
    if command.verb in ("add", "rewrite") and not (is_theirs or context.origin.agreed):
        # The words may be meant as an answer to that mail.
        return asking(context, f"Is that for your {say_draft(draft)}?", command)
    return _EDITS[command.verb](context, command, draft)


def _ask_for_words(context: Context, command: EditText, draft: Draft, lead: str = "") -> Plan:
    question = f"{lead} {_QUESTIONS[command.verb]}".strip()
    return ask(context, draft, question, FinishEdit(edit=command), "text")


def _finish(context: Context, command: FinishEdit, draft: Draft) -> Plan:
    edit, answer = command.edit, command.answer
    if answer is None or answer.verb != "value" or plain(answer.text) in ("yes", "no"):
        return about_draft(context, draft, UNCHANGED)
    said = answer.text or " ".join(answer.person)
    if edit.verb != "remove":
        act = "dictate" if edit.act == "tell" else edit.act
        return _edit(context, edit.model_copy(update={"text": said, "act": act}), draft)
    which = answer.position or re.sub(r"(?i)\b(?:sentence|line|bit|part)s?\b", "", said)
    if answer.position or _sentences_at(which, draft.letter.text):
        return _remove(context, EditText(verb="remove", sentence=which), draft)
    topic = re.sub(r"(?i)^.*\babout ", "", said).strip(" .")
    return _remove(context, EditText(verb="remove", topic=topic), draft)


def _add(context: Context, command: EditText, draft: Draft) -> Plan:
    letter = draft.letter
    if not (added := _composed(context, command, letter)):
        return _ask_for_words(context, command, draft)
    order = -1 if command.verb == "prepend" else 1
    said = _THAT.sub("", command.text) if command.act in ("tell", "dictate") else added
    spoken = [as_sentence(words) for words in (letter.dictated, said)]
    letter = replace(letter, dictated=letter.dictated and " ".join(spoken[::order]))
    text = " ".join([letter.text, added][::order]).strip()
    return revised(context, draft, reworded(letter, text))


def _rewrite(context: Context, command: EditText, draft: Draft) -> Plan:
    if not (text := _composed(context, command, draft.letter)):
        return _ask_for_words(context, command, draft)
    return revised(context, draft, reworded(replace(draft.letter, dictated=command.text), text))


def _word_for_word(context: Context, command: EditText, draft: Draft) -> Plan:
    if not (words := command.text or draft.letter.dictated):
        return _ask_for_words(context, command, draft)
    letter = reworded(replace(draft.letter, verbatim=True, dictated=words), as_sentence(words))
    change = "Those are your exact words." if letter.text == draft.letter.text else None
    return revised(context, draft, letter, change=change)


def _remove(context: Context, command: EditText, draft: Draft) -> Plan:
    if command.sentence and not command.old:
        return _with_sentences(context, draft, command.sentence, "")
    text = draft.letter.text
    if not (part := command.old or command.topic or command.text.strip(" .")):
        return ask(context, draft, "Which part should I take out?", FinishEdit(edit=command))
    if command.old:
        shorter = replaced(text, find(part, text), "")
    else:
        shorter = without_topic(part, text, context.encoder)
    if shorter == text:
        return about_draft(context, draft, f"The draft doesn't mention {part}.")
    return _with_text(context, draft, shorter)


def _replace(context: Context, command: EditText, draft: Draft) -> Plan:
    """A whole sentence, named by its place or its topic; otherwise only some words."""
    which, text = command.sentence, draft.letter.text
    is_long = len(command.text.split()) > _LONGEST_CORRECTION and not sorted_parts(command.text)
    if command.topic and is_long and not (which or command.old):
        kept = sentences(without_topic(command.topic, text, context.encoder))
        gone = [number for number, one in enumerate(sentences(text), 1) if one not in kept]
        if not gone:
            return about_draft(context, draft, f"The draft doesn't mention {command.topic}.")
        which = str(gone[0])
    if command.old or not which:
        return correct(context, command, draft)
    if not (new := _composed(context, command, draft.letter)):
        return ask(context, draft, _QUESTIONS["rewrite"], FinishEdit(edit=command), "text")
    return _with_sentences(context, draft, which, new)


def _mention(context: Context, command: EditText, draft: Draft) -> Plan:
    """Adds a sentence about the recipient's news, which says no more than research has found."""
    person = draft.letter.to[0]
    wish = command.topic or command.text.strip(" .!?") or "their news"
    if command.act == "congratulate":
        wish = f"congratulate them on {re.sub(r'(?i)^(?:on|for) ', '', wish)}"
    sentence, note = fulfil(known_about(context, person), wish)
    if not sentence:
        return about_draft(context, draft, note, LookUp(person))
    if sentence in draft.letter.text:
        return about_draft(context, draft, "The draft says that already.")
    return led(_add(context, EditText(verb="add", act="verbatim", text=sentence), draft), note)


def _other(context: Context, command: EditText, draft: Draft) -> Plan:
    can_do = "You can add, change or drop words, or cancel it."
    return about_draft(context, draft, f"I can't make that change. {UNCHANGED} {can_do}")


_EDITS: dict[str, Callable[[Context, EditText, Draft], Plan]] = {
    "add": _add,
    "prepend": _add,
    "rewrite": _rewrite,
    "remove": _remove,
    "replace": _replace,
    "subject": set_subject,
    "greeting": set_greeting,
    "no_greeting": set_greeting,
    "closing": set_closing,
    "no_closing": set_closing,
    "verbatim": _word_for_word,
    "mention": _mention,
    "other": _other,
}


def _with_sentences(context: Context, draft: Draft, which: str, new: str) -> Plan:
    text = draft.letter.text
    if not (at := _sentences_at(which, text)):
        total = count_of(len(sentences(text)), "sentence")
        return about_draft(context, draft, f"It has only {total}.")
    for index in reversed(at):
        text = with_sentence(text, index, new if index == at[0] else "")
    return _with_text(context, draft, text)


def _with_text(context: Context, draft: Draft, text: str) -> Plan:
    if not re.search(r"\w", text) and not draft.letter.forwards:
        return _ask_for_words(context, EditText(verb="rewrite"), draft, "That's all it says.")
    return revised(context, draft, reworded(replace(draft.letter, dictated=""), text))


def _sentences_at(which: str, text: str) -> list[int]:
    """None if there are too few. "That" sentence is the last one."""
    total = len(sentences(text))
    which = which.lower().replace("opening", "first").replace("closing", "last")
    return sorted(places(which, total, focus=total - 1))


def _composed(context: Context, command: EditText, letter: Letter) -> str:
    if command.act == "verbatim":
        return command.text.strip()
    if letter.verbatim and command.act in ("tell", "dictate"):
        text = as_sentence(_THAT.sub("", command.text))
    else:
        names = [person.first_name or "them" for person in letter.to]
        text = context.composer.compose(command.act, command.text, names)
    return Vocabulary(context.store).respelled(text)
