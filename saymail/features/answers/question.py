"""A question, as the words and the kind of thing to look for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from saymail.features.answers.facts import Fact, asked_for, given, in_digits
from saymail.language.roots import content_of, root
from saymail.language.spoken import as_sentence
from saymail.language.words import QUESTION_OPENINGS, plain, word_set

_ASKING = word_set(
    "say says said saying tell told mention mentions mentioned write writes wrote written send "
    "sent email emails emailed mail message messages thread conversation according regarding "
    "remind check find look know give get got go going want wants need needs please like thing "
    "much many long time day date cost costs price amount figure total owe number be been being "
    "latest exactly supposed meant somewhere um uh er oh ok okay hey mean whats s"
)
"""The asker's own words, which the answer need not have."""
_QUESTION_WORDS = QUESTION_OPENINGS - {"why"}
_OPINIONS = word_set("say said think thinks reckon reckons why")
_OWN_DEEDS = (("did", "i"), ("have", "i"), ("had", "i"), ("i", "said"), ("i", "told"))
_MOST_WORDS = 10
_LIKELY = 0.55


@dataclass(frozen=True)
class Question:
    text: str
    words: tuple[str, ...]
    """Those that its answer may share, one for each root."""
    topic: tuple[str, ...]
    """Those of them that name the matter, in order."""
    facts: tuple[Fact, ...]
    given: frozenset[str] = frozenset()
    """The facts of those kinds that it states itself, and so does not ask for."""

    def expecting(self, expected: Mapping[Fact, float]) -> "Question":
        """A kind that is likely is looked for, even if the question's form does not ask for it."""
        likely = (kind for kind, chance in expected.items() if chance >= _LIKELY and self.words)
        facts = tuple(dict.fromkeys((*self.facts, *likely)))
        stated = frozenset(given(facts, in_digits(self.text)))
        return replace(self, facts=facts, given=stated)

    @property
    def is_open(self) -> bool:
        """Whether it asks what someone thinks, or for a yes or no, which no one span answers."""
        said = plain(self.text).split()
        return not self.facts and (
            _QUESTION_WORDS.isdisjoint(said) or not _OPINIONS.isdisjoint(said)
        )

    @property
    def is_about_own_words(self) -> bool:
        return any(pair in _OWN_DEEDS for pair in pairwise(plain(self.text).split()))


def question_of(text: str, topic: str, names: Iterable[str], known: Iterable[str]) -> Question:
    """`names` are further words to look for. Those in `known` have chosen the mail already."""
    used = _ASKING | set(content_of(" ".join(known)))
    matter = [word for word in content_of(topic) if word not in _ASKING]
    others = [word for word in content_of(" ".join([*names, text])) if word not in used]
    words = list({root(word): word for word in (*matter, *others)}.values())[:_MOST_WORDS]
    text = as_written(text or f"what is the {topic}")
    return Question(text, tuple(words), tuple(matter), asked_for(text))


def as_written(text: str) -> str:
    """As the models' own training questions are: with no "and tell me", a capital and a "?"."""
    words = text.rstrip(" .,!").split()
    start = next((at for at, word in enumerate(words) if plain(word) in _QUESTION_WORDS), 0)
    is_empty_lead = _ASKING.issuperset(content_of(" ".join(words[:start])))
    return as_sentence(" ".join(words[start if is_empty_lead else 0 :]), "?")
