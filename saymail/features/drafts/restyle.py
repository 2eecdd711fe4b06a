"""Changes a draft's subject, tone, greeting or sign-off."""

import re
from dataclasses import replace

from drafting.habits import SALUTATION, SIGN_OFF, greeted_name, greeting_and_rest, greets, signs_off
from drafting.polish import rewrite
from drafting.rewording import reworded
from drafting.tone import retoned, with_manners, with_warmth
from drafting.vocabulary import Vocabulary
from mail.sending.drafts import Draft, Letter
from saymail.core.plan import Context, Plan
from saymail.core.registry import handles
from saymail.features.drafts.commands import EditText, Restyle
from saymail.features.drafts.readback import about_draft
from saymail.features.drafts.revising import edited, revised, say_change
from saymail.language.spoken import as_sentence
from saymail.language.words import word_set

_WISHES = {"formal": "more formal", "friendly": "friendlier", "brief": "shorter"}
_EDGES = ' .,!"“”'
_NO_NAME = word_set(
    "all both everyone everybody team folks guys there again and or the to you two of us from"
)
_NONE = re.compile(r"(?i)none|nothing|leave it (out|off|blank)|no (greeting|sign-?off)")


@handles
def restyle(context: Context, command: Restyle) -> Plan:
    return edited(context, command, _set_tone)


def _set_tone(context: Context, command: Restyle, draft: Draft) -> Plan:
    name, before = command.verb, draft.letter
    letter, excuse = retoned(before, name), ""
    if name == "friendly":
        letter = with_warmth(letter)
    if context.model:
        polished = rewrite(context.model, before.text, _WISHES[name])
        if polished.warning:
            excuse = polished.warning.replace("I left it as it was", "I used my own rules")
        else:
            letter = with_manners(reworded(replace(before, verbatim=False), polished.text), name)
    if name == "brief" and len(before.text.split()) - len(letter.text.split()) < 2:
        letter = before  # no listener would call it shorter
    if not (change := say_change(context, before, letter)):
        hint = " Tell me which part to take out." if name == "brief" else ""
        return about_draft(context, draft, f"I found no way to make it {_WISHES[name]}.{hint}")
    if letter.text == before.text:
        change = f"The wording is the same. {change}"
    return revised(context, draft, letter, change=change, lead=excuse)


def set_subject(context: Context, command: EditText, draft: Draft) -> Plan:
    words = as_sentence(Vocabulary(context.store).respelled(command.text.strip(_EDGES)), "")
    return revised(context, draft, replace(draft.letter, subject=words))


def set_greeting(context: Context, command: EditText, draft: Draft) -> Plan:
    words, letter = command.text.strip(_EDGES), draft.letter
    if command.verb == "greeting" and not _NONE.fullmatch(words):
        return revised(context, draft, with_greeting(letter, words))
    return revised(context, draft, replace(_without_dictated_greeting(letter), greeting=""))


def with_greeting(letter: Letter, words: str) -> Letter:
    words = words.strip(_EDGES).replace(",", "")
    if re.fullmatch(SALUTATION, words, re.I) and " " not in words:
        words = f"{words} {greeted_name(letter)}".strip()
    if found := re.fullmatch(rf"(?i)((?:{SALUTATION}|(?:good )?\w+(?:ing|noon)) )(.+)", words):
        words = found[1] + _as_names(found[2])
    return replace(_without_dictated_greeting(letter), greeting=as_sentence(words, ","))


def _as_names(words: str) -> str:
    return " ".join(w if w in _NO_NAME else w[0].upper() + w[1:] for w in words.split())


def _without_dictated_greeting(letter: Letter) -> Letter:
    parted = greeting_and_rest(letter.text, letter.to) if greets(letter.text) else None
    if not (parted and parted[1]):
        return letter
    return reworded(replace(letter, dictated=""), as_sentence(parted[1], ""))


def set_closing(context: Context, command: EditText, draft: Draft) -> Plan:
    words, letter = command.text.strip(_EDGES), draft.letter
    if command.verb == "no_closing" or _NONE.fullmatch(words):
        return revised(context, draft, replace(letter, closing="", signature=""))
    if re.fullmatch(r"(?i)my full name", words) and letter.sender:
        words = letter.sender.name
    (off, name), (old_off, old_name) = _parted(words), _parted(letter.closing)
    name = name or old_name or (letter.sender.first_name if letter.sender else "")
    name = _as_names(name) if name.islower() and len(name.split()) <= 3 else name
    lines = (as_sentence(line, "") for line in (off or old_off, name) if line)
    signature = "" if signs_off(letter.signature) else letter.signature
    return revised(context, draft, replace(letter, closing=",\n".join(lines), signature=signature))


def _parted(closing: str) -> tuple[str, str]:
    found = re.match(rf"(?i)({SIGN_OFF})\b\W*", closing)
    return (found[1], closing[found.end() :]) if found else ("", closing)
