"""Counts the words of each kind of instruction: `python -m training.dictation.vocabulary`."""

import json
from collections import Counter, defaultdict
from itertools import groupby

from drafting.composer.instructions import NAME, VOCABULARY
from drafting.composer.tagger import ROLES
from saymail.language.word_tokens import bare
from saymail.language.words import FUNCTION_WORDS, NUMBER_WORDS, word_set
from training.dictation.lines import written

_SEEN = 2  # times
_FIGURES = NUMBER_WORDS - {"one"} | word_set("day days week weeks fortnight month")  # never lost
_SHARE = {"ask": 0.5, "tell": 0.5}  # of a cue's uses in instructions; other acts also say "ask"


def counted() -> dict[str, dict[str, str]]:
    words, openings = (defaultdict[str, Counter[str]](Counter) for _ in range(2))
    for line in written("clauses"):
        names = {bare(word) for name in line.recipients if name.istitle() for word in name.split()}
        for role, run in groupby(line.words, lambda word: word.tag):
            said = [NAME if bare(word.text) in names else bare(word.text) for word in run]
            words[role].update(said)
            openings[role].update(said[:1])
    roles = [role for role in ROLES[2:] if words[role]]
    in_acts = sum((words[role] for role in roles[2:]), Counter[str]())

    def of(role: str) -> dict[str, str]:
        known = {word for word, count in words[role].items() if count >= _SEEN} | {NAME}
        known -= _FIGURES
        cues = {
            word
            for word in known - FUNCTION_WORDS - {NAME}
            if words[role][word] >= _SHARE.get(role, 0.35) * in_acts[word]
        }
        parts = {"words": known, "openings": set(openings[role]), "cues": cues}
        return {name: " ".join(sorted(filter(None, some))) for name, some in parts.items()}

    return {role: of(role) for role in roles}


if __name__ == "__main__":
    VOCABULARY.write_text(json.dumps(counted(), indent=1) + "\n", "utf-8")
