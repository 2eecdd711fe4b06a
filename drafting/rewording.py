"""Gives a letter new words, keeping its subject and its warnings true to them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from drafting.composer import subject_for
from mail.sending.drafts import AttachedFile, Letter

NOTHING_ATTACHED = "It mentions an attachment, but nothing is attached."

_ATTACHMENT = re.compile(r"\b(?:attach(?:ed|ing|ments?)|enclos(?:ed|ing|ures?))\b", re.I)
# "The file you attached", "thanks for the attachment", "there was no attachment".
_NOT_OURS = re.compile(
    r"(?:\b(?:you|you've|your|he|his|she|her|they|their|no|not|nothing|any|without|strings"
    r"|was|were|got|received|read|opened|thanks for|thank you for)|n't)\b(?: (?!I\b"
    r"|we\b|and\b|but\b)\w+){0,2} $",
    re.I,
)
_FONDNESS = re.compile(r"\b(?:am|I'm|very|so|too|quite|really|get|getting|grown) $", re.I)


def reworded(letter: Letter, text: str) -> Letter:
    follows = not letter.original and letter.subject == subject_for(letter.text, "")
    subject = subject_for(text, "") if follows else letter.subject
    return with_attachment_warning(replace(letter, text=text, subject=subject))


def with_files(letter: Letter, files: Sequence[AttachedFile]) -> Letter:
    return with_attachment_warning(replace(letter, files=tuple(files)))


def with_attachment_warning(letter: Letter) -> Letter:
    warnings = [warning for warning in letter.warnings if warning != NOTHING_ATTACHED]
    # A forward carries a message, which may be what is "attached".
    if not (letter.forwards or letter.files) and _promises_attachment(letter.text):
        warnings.append(NOTHING_ATTACHED)
    return replace(letter, warnings=tuple(warnings))


def _promises_attachment(text: str) -> bool:
    for found in _ATTACHMENT.finditer(text):
        before = text[max(0, found.start() - 60) : found.start()]
        is_fond = found[0] == "attached" and _FONDNESS.search(before)
        if not is_fond and not _NOT_OURS.search(before):
            return True
    return False
