"""Turns an utterance into commands: set phrases first, and otherwise the trained parser."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import jellyfish

from drafting.recipients import given_address
from mail.sending.drafts import OPEN
from saymail.arguments.questions import PickPerson
from saymail.arguments.selectors import MessageSelector
from saymail.arguments.which_message import ChooseMessage
from saymail.core.command import Effect, Text
from saymail.core.controls import Answer, Control, Send, Undo, Unsupported
from saymail.core.plan import Context
from saymail.core.steps import NearSend
from saymail.features.answers.commands import AskMail
from saymail.features.drafts.commands import Compose, EditText, Readdress, Restyle, TranslateDraft
from saymail.features.people.commands import LookUpPerson
from saymail.features.tidying.commands import ChangeMail, Unsubscribe
from saymail.language.times import future_time
from saymail.language.words import QUESTION_OPENINGS, plain, word_set
from saymail.understanding.building import build, people_in
from saymail.understanding.exceptions import with_exceptions_kept
from saymail.understanding.known_names import KnownNames
from saymail.understanding.notation import Reading, Situation
from saymail.understanding.parsed import Parsed
from saymail.understanding.parser import Guess, Parser
from saymail.understanding.plugin_phrases import plugin_command
from saymail.understanding.second_opinion import second_opinion
from saymail.understanding.situation import situations_in
from saymail.understanding.slurred import unslurred
from saymail.understanding.templates import Fits, templates

SURE = 0.8
"""The parser's confidence in a whole command from which a change is made without asking."""
_LIKELY = 0.5  # its confidence in the label below which even a question is only offered
_WORTH_OFFERING, _WORTH_A_SEARCH = 0.2, 0.005
_LONGEST_ANSWER = 12  # words
_LONGEST_QUESTION = 30  # words; anything longer that is no request is kept, as a message
_ARTICLES = word_set("the that this those these one ones it them please")
_JOINERS = word_set("and then also plus but oh now")
_LOOSE_COMMA = re.compile(r" +,(?!\d)|(?<=[^\W\d]),(?=[^\W\d])")  # as typed in "ask Tom,is it late"
_ESCAPES = ("cancel", "stop", "repeat", "help", "wake", "hold", "resume", "read_back")


class Interpreter:
    def __init__(self, load_parser: Callable[[], Parser]) -> None:
        self._load_parser = load_parser

    @cached_property
    def parser(self) -> Parser:
        return self._load_parser()

    def understand(self, heard: str, context: Context) -> list[Parsed]:
        """One for each request in the words, and never none."""
        if not plain(heard):
            return [Parsed(Unsupported(), "")]
        pending = context.state.pending
        if pending and pending.wants == "text":
            return self._in_dictation(heard, context)
        if pending and pending.wants == "yes_or_no" and self._agrees_again(heard, context):
            return [Parsed(Control(verb="yes"), heard)]
        found = self.read(heard, context, situations_in(context))
        first = found[0]
        if pending and pending.wants == "value" and _may_be_value(found, heard):
            answer = Parsed(Answer(text=heard.strip(" .!?")), heard)
            return self._another_change(heard, context) or [answer]
        is_taken = pending and (pending.wants == "value" or pending.command.takes_words)
        if isinstance(first.command, Answer) and first.command.verb != "which" and not is_taken:
            found = self.read(heard, context, situations_in(context)[-1:])
        first = found[0]
        if not first.exact and _is_near_send(heard, context):
            return [Parsed(NearSend(), heard)]
        is_no_request = isinstance(first.command, Unsupported) or (
            isinstance(first.command, Answer) and not is_taken
        )
        if is_no_request and len(heard.split()) > _LONGEST_QUESTION:
            return [as_message(heard)]
        is_in_a_hurry = context.draft and context.just_confirmed(context.draft)
        if context.model and len(found) == 1 and not (first.sure or is_in_a_hurry):
            return [second_opinion(context.model, first)]
        return found

    def read(self, heard: str, context: Context, situations: Sequence[Situation]) -> list[Parsed]:
        """The words alone, whatever they may be an answer to."""
        words, names = _LOOSE_COMMA.sub(", ", heard).split(), KnownNames(context)
        fits = partial(_fits, context, names)
        phrases = templates().match(words, situations, fits)
        if phrases and all(isinstance(build(one), Control | Send | Undo) for one in phrases):
            return [_exact(one) for one in phrases]
        if added := plugin_command(heard, context.added_skills):
            return [Parsed(added, heard, exact=True)]
        if phrases:
            return [_exact(one) for one in phrases]

        def parsed(words: list[str]) -> list[Parsed]:
            guesses = self.parser.parse(words, situations[0], names.among(words))
            return with_exceptions_kept(list(map(_guessed, guesses)))

        found = parsed(words)
        is_settled = found[0].sure and not isinstance(found[0].command, Compose | Unsupported)
        if not is_settled and (mended := unslurred(heard, context.contacts)):
            again = parsed(mended.split())
            is_message = isinstance(again[0].command, Compose) and people_in(again[0].command)
            found = again if is_message else found
        if len(found) == 1:
            return [_if_possible(found[0], context)]
        found = [_or_phrase(one, situations, fits) for one in found]
        # "Send it" confirms only if what comes with it is plainly another matter.
        is_clear = all(
            one.sure and not isinstance(one.command, Unsupported | Control | Answer)
            for one in found
        ) and all(map(_is_set_apart, found, found[1:]))
        return found if is_clear else [replace(one, exact=False) for one in found]

    def control_in(self, heard: str) -> str:
        """The verb of the `Control` of which the words are a set phrase, if any."""
        phrases = templates().match(heard.split(), (), lambda *_: False)
        command = build(phrases[0]) if len(phrases) == 1 else None
        return "send" if isinstance(command, Send) else _control_verb(command)

    def _another_change(self, heard: str, context: Context) -> list[Parsed]:
        """After "which one?", a change of another kind is a new request, even if its arguments
        are in doubt. Being unsure, it asks before anything is done."""
        asked = context.state.pending and context.state.pending.command
        if not isinstance(asked, ChooseMessage | PickPerson) or len(heard.split()) < 3:
            return []
        found = self.read(heard, context, situations_in(context)[-1:])
        first = found[0]
        is_change = isinstance(first.command, ChangeMail | Unsubscribe) and not first.doubtful
        is_other = first.command.intent not in (asked.intent, "act.keep")
        return [replace(one, sure=False) for one in found] if is_change and is_other else []

    def _agrees_again(self, heard: str, context: Context) -> bool:
        """A yes that only repeats words of the question, as in "yes, the dinner one"."""
        first, *rest = plain(heard).split()
        said = set(rest) - _ARTICLES
        offer = context.state.pending and context.state.pending.offer
        asked = set(plain(offer or context.state.speech).split())
        return bool(said) and said <= asked and self.control_in(first) == "yes"

    def _in_dictation(self, heard: str, context: Context) -> list[Parsed]:
        """A message may sound like anything, so only what is surely a request is taken for one."""
        found = self.read(heard, context, ("dictating",))
        first = found[0]
        command = first.command
        if isinstance(command, Answer):
            is_whole = len(found) == 1 and plain(heard).endswith(plain(command.text) or "?")
            is_trimmed = first.sure and is_whole and command.verb == "value"
            is_followed = len(found) > 1 and command.text and all(one.sure for one in found)
            is_request = bool(is_trimmed or is_followed)
        elif isinstance(command, Control):
            is_request = command.verb in _ESCAPES and first.sure
        elif first.exact:
            is_request = isinstance(command, Send | Undo | Compose) or command.intent.startswith(
                ("read.", "control.")
            )
        else:
            is_request = first.sure and not isinstance(command, Unsupported | Send)
        return found if is_request else [Parsed(Answer(text=heard), heard)]


def as_message(heard: str) -> Parsed:
    return Parsed(Compose(verb="new", act="dictate", text=heard), heard, sure=False)


def _exact(reading: Reading) -> Parsed:
    return _or_from_mail(Parsed(build(reading), " ".join(reading.words), exact=True))


def _guessed(guess: Guess) -> Parsed:
    others = (build(reading) for reading, chance in guess.others if chance >= _WORTH_A_SEARCH)
    question = next((one for one in others if isinstance(one, AskMail)), None)
    return _or_from_mail(_calibrated(guess), question)


def _or_from_mail(request: Parsed, runner_up: AskMail | None = None) -> Parsed:
    """Only the mailbox can tell whether "how long is my talk?" is a question about mail."""
    command = request.command
    if command.may_be_in_mail:
        return replace(request, otherwise=runner_up or AskMail(question=request.heard))
    if isinstance(command, LookUpPerson) and command.detail == ("phone",) and command.person:
        theirs = MessageSelector(sender=(command.person,))  # or mail that names them
        return replace(request, otherwise=AskMail(question=request.heard, message=theirs))
    if isinstance(request.nearest, AskMail):
        return replace(request, sure=False, nearest=None, otherwise=request.nearest)
    words = plain(request.heard).split()
    asking = words if command.effect is Effect.READ else words[:1]
    is_question = not QUESTION_OPENINGS.isdisjoint(asking)
    if is_question and not (request.sure or isinstance(command, AskMail | Control | Answer)):
        return replace(request, otherwise=runner_up or AskMail(question=request.heard))
    is_harmless = command.effect is Effect.READ or request.doubtful
    return replace(request, otherwise=runner_up) if is_harmless else request


def _calibrated(guess: Guess) -> Parsed:
    command, heard = build(guess.reading), " ".join(guess.reading.words)
    if isinstance(command, Unsupported):
        near = [build(reading) for reading, chance in guess.others if chance >= _WORTH_OFFERING]
        nearest = next((one for one in near if one.offer), None)
        if isinstance(nearest, Compose) and nearest.to:  # a refusal would lose the dictated words
            return Parsed(nearest, heard, sure=False)
        return Parsed(command, heard, sure=guess.confidence >= SURE, nearest=nearest)
    is_doubtful = guess.label_confidence < _LIKELY
    if is_doubtful and any(reading.label == Unsupported.__name__ for reading, _ in guess.others):
        return Parsed(Unsupported(), heard, sure=False, nearest=command if command.offer else None)
    is_sure = guess.confidence >= SURE and not guess.unplaced
    return Parsed(command, heard, sure=is_sure, doubtful=is_doubtful)


def _if_possible(request: Parsed, context: Context) -> Parsed:
    """With no draft, "make it softer" is only taken for an edit if the parser is sure of it."""
    is_edit = isinstance(request.command, EditText | Restyle | Readdress | TranslateDraft)
    if request.sure or not is_edit or context.state.draft or context.state.pending:
        return request
    has_object = context.state.job or context.drafts.with_status(*OPEN)
    return request if has_object else replace(request, command=Unsupported(), doubtful=False)


def _or_phrase(request: Parsed, situations: Sequence[Situation], fits: Fits) -> Parsed:
    """One request of several may itself be a set phrase, as in "send it and archive that"."""
    words = request.heard.split()
    while words and plain(words[0]) in _JOINERS:
        words = words[1:]
    phrases = templates().match(words, situations, fits)
    if len(phrases) != 1 or build(phrases[0]) != request.command:
        return request
    return replace(request, sure=True, exact=True, doubtful=False)


def _is_set_apart(one: Parsed, following: Parsed) -> bool:
    return not one.heard[-1].isalnum() or plain(following.heard.split()[0]) in _JOINERS


def _fits(context: Context, names: KnownNames, kind: Text | None, words: str) -> bool:
    if kind is Text.TIME:
        return future_time(words, context.now) is not None
    return kind is Text.PERSON and names.has(words)


def _control_verb(command: object) -> str:
    return command.verb if isinstance(command, Control) else ""


def _may_be_value(found: list[Parsed], heard: str) -> bool:
    """Whether a reply to "which?" or "who?" is better taken as it stands than as it was read."""
    first, length = found[0], len(heard.split())
    if isinstance(first.command, Answer):
        return first.command == Answer() or (first.command.verb == "value" and not first.sure)
    if first.exact and isinstance(first.command, Control | Send | Undo):
        return False
    is_request = first.sure and length > 1 and not isinstance(first.command, Unsupported)
    return not is_request and (length <= _LONGEST_ANSWER or given_address(heard) is not None)


def _is_near_send(heard: str, context: Context) -> bool:
    """Whisper may hear "send it" as "Senate"."""
    words = plain(heard).split()
    sounds_so = any(jellyfish.metaphone(word).startswith(("SNT", "SMT")) for word in words)
    return len(words) <= 2 and sounds_so and bool(context.draft and context.draft.status in OPEN)
