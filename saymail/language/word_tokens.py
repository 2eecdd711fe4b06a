"""Turns words into the encoder's inputs, in the same way for training and for use."""

import string
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

PUNCTUATION = string.punctuation + "“”‘’…—–"
OPENINGS = ("plain", "capital", "quote")
ENDINGS = ("plain", "comma", "stop", "question", "colon", "quote")
_ENDING_OF = {
    mark: ENDINGS.index(name)
    for name, marks in {
        "comma": ",;—–", "stop": ".!…", "question": "?", "colon": ":", "quote": '"”'
    }.items()
    for mark in marks
}  # fmt: skip
HINT_TABLES = {
    "known": "embeddings.token_type_embeddings.weight",
    "opening": "embeddings.opening.weight",
    "ending": "embeddings.ending.weight",
}
"""By input, the embeddings that are added to those of a piece and of its position."""
_MOST_LETTERS = 60
_MOST_PIECES = 5


class Token(NamedTuple):
    """Case and punctuation are hints on a word's pieces, so the pieces are the same without."""

    piece: int
    known: int = 0
    opening: int = 0
    ending: int = 0


def bare(word: str) -> str:
    """In lower case, without the punctuation around it."""
    return word.strip(PUNCTUATION).lower().replace("’", "'")


class WordTokenizer:
    def __init__(self, file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(file))
        self._tokenizer.no_padding()
        self._first, self._last, self._unknown = self._tokenizer.encode(
            "[CLS] [SEP] [UNK]", add_special_tokens=False
        ).ids
        self._pieces = lru_cache(maxsize=50_000)(self._split)

    def tokens(self, words: Sequence[str], known: Collection[int]) -> tuple[list[Token], list[int]]:
        """The tokens, and the index among them of each word's first."""
        tokens, firsts = [Token(self._first)], []
        for index, word in enumerate(words):
            firsts.append(len(tokens))
            opening = 2 if word.startswith(('"', "“", "‘")) else int(word[:1].isupper())
            hints = int(index in known), opening, _ENDING_OF.get(word[-1:], 0)
            pieces = self._pieces((bare(word) or word)[:_MOST_LETTERS])
            tokens += (Token(piece, *hints) for piece in pieces)
        return [*tokens, Token(self._last)], firsts

    def _split(self, word: str) -> list[int]:
        text = word.encode(errors="ignore").decode()  # the tokenizer refuses a lone surrogate
        pieces: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        if len(pieces) > _MOST_PIECES:
            del pieces[_MOST_PIECES - 2 : -2]  # the end tells a possessive or an address
        return pieces or [self._unknown]
