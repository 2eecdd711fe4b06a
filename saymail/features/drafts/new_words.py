"""Words what an edit adds to a draft, in the same way as a new message."""

import re
from dataclasses import dataclass

from drafting.composer.questions import is_direct_question
from drafting.described import with_described
from drafting.second_thoughts import with_dropped_words
from drafting.vocabulary import Vocabulary
from mail.sending.drafts import Letter
from saymail.core.plan import Context
from saymail.features.drafts.commands import EditText
from saymail.features.drafts.setting import setting_for
from saymail.features.drafts.times import worded_with_times
from saymail.language.spoken import as_sentence, for_the_ear, sentences, shortened

_STATEMENT = re.compile(r"(?i)(?:I|we|the|my|our|it|there)\b[^,]*$")
_THAT = re.compile(r"(?i)^\W*(that )?")


@dataclass(frozen=True)
class NewWords:
    text: str
    as_spoken: str
    """With whatever the composer took for a false start."""
    note: str = ""
    """What became of words that only describe what to write, and what the calendar says."""


def new_words(context: Context, command: EditText, letter: Letter) -> NewWords:
    command = command.model_copy(update={"text": _without_request_mark(command)})
    said, is_plain = _THAT.sub("", command.text), command.act in ("tell", "dictate")
    if command.act == "verbatim":
        return NewWords(command.text.strip(), command.text.strip())
    vocabulary = Vocabulary(context.store)
    if letter.verbatim and is_plain:
        return NewWords(vocabulary.respelled(as_sentence(said)), said)
    names = [person.first_name or "them" for person in letter.to]
    meant = context.composer.read(command.act, command.text, names)
    is_reply = letter.original and not letter.forwards
    answered = context.mailbox.get(letter.original.id) if letter.original and is_reply else None
    setting = setting_for(context, letter.to, answered)
    text, notes = worded_with_times(context, meant.clauses, letter.to, setting)
    text, note = vocabulary.respelled(text), ""
    if meant.described:
        text, note = _with_described(context, text, meant.described, ", ".join(names))
    if meant.described or any(one.act not in ("tell", "dictate") for one in meant.clauses):
        said = with_dropped_words(text, command.text, context.composer.corrected(command.text))
    return NewWords(text, said, " ".join([*notes, note]).strip())


def _without_request_mark(command: EditText) -> str:
    """The question mark of "Could you add that we're late?" belongs to the request."""
    words = command.text
    last = "".join(sentences(_THAT.sub("", words))[-1:])
    is_told = command.act == "tell" and not is_direct_question(last.rstrip("?"))
    return words.removesuffix("?") if is_told and _STATEMENT.match(last) else words


def _with_described(context: Context, text: str, described: str, names: str) -> tuple[str, str]:
    why = "I need your own words for that"
    if context.model:
        written = with_described(context.model, text, described, names)
        if not written.fault:
            return written.text, "The language model wrote that."
        why = written.warning
    return text, f"I left out “{shortened(for_the_ear(described), 10)}”, because {why}."
