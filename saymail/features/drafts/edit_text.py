"""Changes to a draft's words. Each makes a new version, to be presented before it can go."""

import re
from collections.abc import Callable
from dataclasses import replace

from drafting.clauses import count_clauses, with_clauses, without_topic
from drafting.habits import greeting_and_rest
from drafting.passages import find, replaced, sorted_parts, with_sentence
from drafting.research.mentions import fulfil
from drafting.rewording import reworded
from drafting.second_thoughts import with_dropped_words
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
from saymail.features.drafts.new_words import new_words
from saymail.features.drafts.readback import about_draft
from saymail.features.drafts.restyle import set_closing, set_greeting, set_subject, with_greeting
from saymail.features.drafts.revising import UNCHANGED, ask, edited, led, mail_in_focus, revised
from saymail.language.spoken import as_sentence, count_of, sentences
from saymail.language.words import QUESTION_WORDS, plain, word_set

_QUESTIONS = {
    "add": "What should I add?",
    "prepend": "What should I add?",
    "rewrite": "What should it say instead?",
    "verbatim": "Say the message just as you want it written.",
    "subject": "What should the subject be?",
    "greeting": "What should the greeting be?",
    "closing": "How should I sign it?",
}
_AFTER_A_VERB = word_set("that if whether to for about on until") | QUESTION_WORDS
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
    if _is_move(command):
        return _move(context, command, draft)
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
        is_clause = bool(re.search(r"(?i)\b(?:bit|part)\b", said))
        return _remove(context, EditText(verb="remove", sentence=which, clause=is_clause), draft)
    topic = re.sub(r"(?i)^.*\babout ", "", said).strip(" .")
    return _remove(context, EditText(verb="remove", topic=topic), draft)


def _add(context: Context, command: EditText, draft: Draft) -> Plan:
    letter, is_first = draft.letter, command.verb == "prepend"
    if command.act in ("tell", "dictate") and (
        parted := greeting_and_rest(command.text, letter.to)
    ):
        greeting, rest = parted
        if is_first or not (rest or letter.greeting):
            letter = with_greeting(letter, greeting)
            if not rest:
                return revised(context, draft, letter)
            command = command.model_copy(update={"text": rest})
    new = new_words(context, command, letter)
    if not new.text:
        return _ask_for_words(context, command, draft, new.note)
    said_before = sentences(letter.text)
    fresh = [one for one in sentences(new.text) if one not in said_before]
    added = new.text if fresh == sentences(new.text) else " ".join(fresh)
    order = -1 if is_first else 1
    text = " ".join([letter.text, added][::order]).strip()
    spoken = [as_sentence(words) for words in (_as_spoken(context, letter), new.as_spoken)]
    letter = replace(letter, dictated=letter.dictated and " ".join(spoken[::order]))
    return revised(context, draft, reworded(letter, text), lead=new.note)


def _is_move(command: EditText) -> bool:
    """ "Say that first" and "put the last sentence first" bring no new words."""
    if command.verb not in ("add", "prepend") or command.act != "tell":
        return False
    words = plain(command.text)
    return words in ("that", "this", "it") or bool(command.sentence and not words)


def _move(context: Context, command: EditText, draft: Draft) -> Plan:
    """ "That" is what the last edit wrote, or else the last sentence."""
    text, earlier = draft.letter.text, context.drafts.before_last_edit(draft.id)
    each, at = sentences(text), _sentences_at(command.sentence or "last", text)
    if earlier and not command.sentence:
        before = sentences(earlier.letter.text)
        at = [index for index, one in enumerate(each) if one not in before] or at
    if not at:
        return about_draft(context, draft, f"It has only {count_of(len(each), 'sentence')}.")
    is_first, moved = command.verb == "prepend", " ".join(as_sentence(each[index]) for index in at)
    if at == list(range(len(at)) if is_first else range(len(each) - len(at), len(each))):
        return about_draft(context, draft, "It is there already.")
    for index in reversed(at):
        text = with_sentence(text, index, "")
    text = f"{moved} {text}" if is_first else f"{as_sentence(text)} {moved}"
    change = f"Moved to the {'start' if is_first else 'end'}: {moved}"
    letter = reworded(replace(draft.letter, dictated=""), text)
    return revised(context, draft, letter, change=change)


def _rewrite(context: Context, command: EditText, draft: Draft) -> Plan:
    new = new_words(context, command, draft.letter)
    if not new.text:
        return _ask_for_words(context, command, draft, new.note)
    letter = reworded(replace(draft.letter, dictated=new.as_spoken), new.text)
    return revised(context, draft, letter, lead=new.note)


def _word_for_word(context: Context, command: EditText, draft: Draft) -> Plan:
    before = draft.letter
    if not (words := command.text or _as_spoken(context, before)):
        return _ask_for_words(context, command, draft)
    letter = reworded(replace(before, verbatim=True, dictated=words), as_sentence(words))
    if letter.text != before.text:
        return revised(context, draft, letter)
    change = "To mend one, say the right word, then not, then the wrong one."
    return revised(context, draft, letter, change=change, lead="Those are the words that I heard.")


def _as_spoken(context: Context, letter: Letter) -> str:
    """The dictated words. Where some were instructions, the text with its false starts put back."""
    words, composer = letter.dictated, context.composer
    if letter.verbatim or not words:
        return words
    meant = composer.read("tell", words, [person.first_name or "them" for person in letter.to])
    opening = plain(words).partition(" ")[0]
    follows_verb = opening in _AFTER_A_VERB and plain(letter.text).partition(" ")[0] != opening
    if follows_verb and opening == "that":
        words, follows_verb = words.partition(" ")[2], False
    instructs = meant.described or any(one.act not in ("tell", "dictate") for one in meant.clauses)
    if follows_verb or instructs:
        return with_dropped_words(letter.text, words, composer.corrected(words))
    return words


def _remove(context: Context, command: EditText, draft: Draft) -> Plan:
    if command.sentence and not command.old:
        return _with_sentences(context, draft, command, "")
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
    """A sentence or a clause, named by its place or its topic; otherwise only some words."""
    text, is_worded = draft.letter.text, command.act not in ("tell", "dictate", "verbatim")
    is_long = len(command.text.split()) > _LONGEST_CORRECTION and not sorted_parts(command.text)
    is_by_topic = command.topic and (is_long or is_worded)
    if command.old or not (command.sentence or is_by_topic):
        return correct(context, command, draft)
    new = new_words(context, command, draft.letter)
    if not new.text:
        question = f"{new.note} {_QUESTIONS['rewrite']}".strip()
        return ask(context, draft, question, FinishEdit(edit=command), "text")
    if command.sentence:
        return _with_sentences(context, draft, command, new.text, new.note)
    if (changed := without_topic(command.topic, text, context.encoder, new.text)) == text:
        return about_draft(context, draft, f"The draft doesn't mention {command.topic}.")
    return _with_text(context, draft, changed, new.note)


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


def _with_sentences(
    context: Context, draft: Draft, command: EditText, new: str, lead: str = ""
) -> Plan:
    """Where one sentence is all there is, its "last sentence" can only be a clause."""
    text, which = draft.letter.text, _plain_place(command.sentence)
    count = count_clauses(text)
    at = places(which, count, focus=count - 1)
    if at and (command.clause or len(sentences(text)) == 1):
        return _with_text(context, draft, with_clauses(text, at, new), lead)
    if not (at := _sentences_at(which, text)):
        total = count_of(len(sentences(text)), "sentence")
        return about_draft(context, draft, f"It has only {total}.")
    for index in reversed(at):
        text = with_sentence(text, index, new if index == at[0] else "")
    return _with_text(context, draft, text, lead)


def _with_text(context: Context, draft: Draft, text: str, lead: str = "") -> Plan:
    if not re.search(r"\w", text) and not draft.letter.forwards:
        return _ask_for_words(context, EditText(verb="rewrite"), draft, "That's all it says.")
    return revised(context, draft, reworded(replace(draft.letter, dictated=""), text), lead=lead)


def _sentences_at(which: str, text: str) -> list[int]:
    """None if there are too few. "That" sentence is the last one."""
    total = len(sentences(text))
    return sorted(places(_plain_place(which), total, focus=total - 1))


def _plain_place(which: str) -> str:
    return re.sub(r"\b(?:closing|end|ending)\b", "last", which.lower().replace("opening", "first"))
