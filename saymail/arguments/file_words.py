"""Compares what the user called a file with a file's name."""

import re
from dataclasses import dataclass

from saymail.core.file_wording import kind_of
from saymail.language.times import with_digits
from saymail.language.words import word_set

_CALLED = {
    "PDF": "pdf",
    "Word document": "word docx",
    "spreadsheet": "spreadsheet excel xlsx csv workbook",
    "presentation": "presentation slide deck powerpoint pptx",
    "picture": "picture photo photograph pic image screenshot jpg jpeg png",
    "video": "video clip",
    "recording": "recording audio",
    "text file": "text txt",
    "zip file": "zip",
    "calendar invitation": "ics",
}
_KINDS = {word: kind for kind, words in _CALLED.items() for word in words.split()}
_ANY_FILE = word_set("file attachment attached document doc copy version")
_SLIGHT = word_set(
    "the my our your his her their its that this those these of for and to from with all both dot"
)
_NEWEST = word_set("latest newest recent")
_MEDIA = ("picture", "video", "recording")


@dataclass(frozen=True)
class FileWords:
    words: tuple[str, ...]
    """Those that tell it from other files of its kind, in the singular."""
    kind: str
    kind_word: str
    many: bool
    count: int | None
    newest: bool
    is_document: bool

    def is_of_kind(self, name: str) -> bool:
        """ "The deck" may be a PDF that is called so."""
        if self.kind:
            return kind_of(name) == self.kind or self.kind_word in words_in(name)
        return not (self.is_document and kind_of(name) in _MEDIA)

    def missing_from(self, name: str) -> set[str]:
        """Words may be run together in a name, or in what was heard: "floorplan"."""
        own = words_in(name)
        runs = {"".join(own[at : at + size]) for at in range(len(own)) for size in (1, 2, 3)}
        pairs = zip(self.words, self.words[1:], strict=False)
        runs |= {word for pair in pairs if "".join(pair) in runs for word in pair}
        return set(self.words) - runs

    def is_all_of(self, name: str) -> bool:
        return "".join(words_in(name.rpartition(".")[0] or name)) == "".join(self.words)


def file_words(said: str) -> FileWords:
    spoken = said.lower().split()
    heard = _telling(" ".join(spoken[1:] if spoken[:1] in (["a"], ["an"]) else spoken))
    is_plural = bool(heard) and _singular(heard[-1]) != heard[-1]
    words = list(map(_singular, heard))
    count = int(words.pop(0)) if is_plural and words[1:] and re.fullmatch(r"\d", words[0]) else None
    telling = [word for word in words if word not in _ANY_FILE | _NEWEST]
    # In "the photo release form" the word is a part of the name.
    kind_word = telling.pop() if telling and telling[-1] in _KINDS else ""
    if kind_word and telling and _KINDS.get(telling[-1]) == _KINDS[kind_word]:
        telling.pop()  # "slide deck", "Excel spreadsheet"
    return FileWords(
        tuple(telling),
        _KINDS.get(kind_word, ""),
        kind_word,
        many=(is_plural and kind_word != "slide") or bool({"all", "both"} & set(spoken)),
        count=count,
        newest=not _NEWEST.isdisjoint(words),
        is_document="document" in words or "doc" in words,
    )


def words_in(text: str) -> list[str]:
    return list(map(_singular, _telling(text)))


def _telling(text: str) -> list[str]:
    """ "May" and the "A" of "Annex A" tell one file from another, so few words are dropped."""
    return [word for word in with_digits(_apart(text)).split() if word not in _SLIGHT]


def _apart(text: str) -> str:
    """ "Q3Budget" as "Q 3 Budget"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])", " ", text)


def _singular(word: str) -> str:
    return re.sub(r"(?<=..[^su])s$", "", re.sub(r"(?<=..)ies$", "y", word))
