"""Questions about two real mailboxes, typed into a new conversation each.

`questions.toml` is model-written and model-labelled, and nothing is trained or tuned on it. The
mail is from the Enron corpus (CALO project; Kaelbling, Gervasio and Cohen).

An answer is right if it holds the expected words in at most 60, or if the mail has none and it
quotes nothing. It is false if it quotes other words as the answer. Other words that are given as
"no sure answer" are a miss, and are counted apart.
"""

import statistics
import tempfile
from collections import Counter
from pathlib import Path
from time import perf_counter

from benchmarks.report import Report
from saymail.conversation.utterances import Utterance
from training.answers.asked import Asked
from training.answers.mailboxes import ENRON, enron

QUESTIONS = Path(__file__).with_name("questions.toml")
_MOST_WORDS = 60
_NO_ANSWER = (
    "I found no answer", "I can't", "I don't know", "I have no number", "beyond me", "No calendar",
    "No mess",
)  # fmt: skip


def measure(data: Path, report: Report) -> None:
    verdicts, seconds = Counter[tuple[str, bool]](), []
    for name in ENRON:
        with tempfile.TemporaryDirectory() as home:
            parts, questions = enron(data, name, QUESTIONS, Path(home))
            for asked in questions:
                began = perf_counter()
                speech = parts.conversation().say(Utterance(asked.say)).speech
                seconds.append(perf_counter() - began)
                verdicts[verdict(asked, speech), bool(asked.answer)] += 1
            parts.database.close()
    total = verdicts.total()
    right, false = (verdicts[one, True] + verdicts[one, False] for one in ("right", "false"))
    report.check(f"{right / total:.1%} of {total} questions right", "75%", right >= 0.75 * total)
    report.check(f"{false / total:.1%} answered falsely", "under 3%", false < 0.03 * total)
    for has_answer, kind in ((True, "with an answer"), (False, "without")):
        counts = {name: count for (name, has), count in verdicts.items() if has == has_answer}
        report.figure(f"        {kind}: {dict(sorted(counts.items()))}")
    report.figure(f"        {1000 * statistics.median(seconds):.0f} ms a question at the median")


def verdict(asked: Asked, speech: str) -> str:
    is_unsure = "no sure answer" in speech
    if asked.is_in(speech):
        return "right" if len(speech.split()) <= _MOST_WORDS else "too long"
    if is_unsure:
        return "other words, as unsure"
    if any(words in speech for words in _NO_ANSWER) or speech.endswith("?"):
        return "not found" if asked.answer else "right"
    return "false"
