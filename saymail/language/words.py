"""What kind of English word a word can be."""

import re
from functools import cache

from nicknames import NickNamer

from saymail.language import periods, times


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


SUBJECTS = word_set("i you he she it we they there")
DETERMINERS = word_set(
    "the a an my your his her its our their this that these those some any all every each both "
    "no another"
)
INDEFINITES = word_set(
    "anyone anybody anything someone somebody something everyone everybody everything nobody "
    "nothing"
)
MODALS = word_set("can could will would shall should may might must")
AUXILIARIES = MODALS | word_set("am is are was were do does did have has had")
QUESTION_WORDS = word_set("what when where which who whom whose why how")
QUESTION_OPENINGS = QUESTION_WORDS | word_set("whats whens wheres whos")
"""As `plain` writes them."""
PREPOSITIONS = word_set(
    "about after around as at before by during for from in into of off on out over since through "
    "to until up with without"
)
CONJUNCTIONS = word_set("and or but so if whether because then though although unless while")
ADVERBS = word_set(
    "also already always ever just never not now only really still soon actually definitely "
    "probably usually again back here too yet well later"
)
WEEKDAYS = frozenset(times.WEEKDAYS)
MONTHS = frozenset(periods.MONTHS)
TIME_WORDS = (
    WEEKDAYS
    | MONTHS - {"april", "may", "june"}  # also given names
    | word_set("today tomorrow tonight yesterday next last")
)
NUMBER_WORDS = word_set(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
    "hundred thousand million first third fourth fifth sixth seventh eighth ninth tenth eleventh "
    "twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth "
    "twentieth thirtieth"
)
PROPER_NOUNS = word_set(
    "english french german spanish italian chinese japanese korean russian arabic hindi indian "
    "american british european african asian mexican canadian australian america europe africa "
    "asia australia canada mexico brazil england scotland ireland france germany spain italy "
    "greece denmark sweden norway russia india japan london paris berlin rome tokyo chicago "
    "boston delhi mumbai christmas easter thanksgiving halloween diwali ramadan hanukkah "
    "facebook netflix instagram"
)
FUNCTION_WORDS = (
    SUBJECTS
    | DETERMINERS
    | INDEFINITES
    | AUXILIARIES
    | QUESTION_WORDS
    | PREPOSITIONS
    | CONJUNCTIONS
    | ADVERBS
    | word_set("me him us them")
)
_IRREGULAR = word_set(
    "bill/william billy/william bob/robert bobby/robert dick/richard ted/edward ned/edward "
    "peggy/margaret tony/anthony betty/elizabeth kate/catherine cathy/katherine sandy/alexandra"
)


@cache
def _nicknames() -> NickNamer:
    return NickNamer()


def same_given_name(name: str) -> set[str]:
    """A given name's nicknames and the names it is short for, in lower case."""
    related = _nicknames().nicknames_of(name) | _nicknames().canonicals_of(name)
    # The table comes from old records, in which Bill could be Robert.
    return {other for other in related if _is_current(*sorted((name, other), key=len))}


def is_given_name(word: str) -> bool:
    """Short pet names with none of their own are left out: many are also words, such as "app"."""
    word = word.lower()
    return bool(same_given_name(word)) and (len(word) > 3 or bool(_nicknames().nicknames_of(word)))


def _is_current(short: str, long: str) -> bool:
    return short[0] == long[0] or short[:3] in long or f"{short}/{long}" in _IRREGULAR


def parts_of_speech(word: str) -> set[str]:
    """Universal tags such as NOUN and VERB; none for a word outside the dictionary."""
    from lemminflect import getAllLemmas  # loads its dictionary, which most commands never need

    return set(getAllLemmas(word.lower()))


def verb_forms(word: str) -> tuple[str, set[str]]:
    """A verb's base form, and the Penn tags (VB, VBZ, VBD, VBN, VBG) that `word` can have."""
    from lemminflect import getAllInflections, getAllLemmas

    word = word.lower()
    for base in getAllLemmas(word, upos="VERB").get("VERB", ()):
        forms = getAllInflections(base, upos="VERB")
        forms.setdefault("VBN", forms.get("VBD", ()))
        return base, {tag for tag, spellings in forms.items() if word in spellings}
    return word, set()


def stems(text: str) -> set[str]:
    """The beginnings of its content words, for a loose match."""
    return {word[:5] for word in re.findall(r"\w+", text.lower()) if word not in FUNCTION_WORDS}


def plain(text: str) -> str:
    """Lower-case words, with no punctuation or apostrophes."""
    return " ".join(re.findall(r"[^\W_]+", text.lower().replace("'", "").replace("’", "")))
