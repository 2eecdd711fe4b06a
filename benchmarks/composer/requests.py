"""200 model-written requests to write, each typed into a new conversation.

`verdicts.toml` has a model's judgement of each draft, under a digest of the request and the draft.
A draft that has changed since counts as unfit, and is printed so that it can be judged.
"""

import hashlib
import statistics
import tempfile
import tomllib
from collections import Counter
from pathlib import Path
from time import perf_counter

from benchmarks.report import Report
from saymail.cli.wiring import Parts
from saymail.conversation.utterances import Utterance
from saymail.core.cards.drafts import DraftCard
from saymail.features.drafts.commands import Compose
from saymail.features.drafts.jobs import spoken_body
from training.answers.mailboxes import fictional

REQUESTS, VERDICTS = (Path(__file__).with_name(f"{one}.toml") for one in ("requests", "verdicts"))


def measure(data: Path, report: Report, file: Path = REQUESTS) -> None:
    judged, verdicts = tomllib.loads(VERDICTS.read_text("utf-8")), Counter[str]()
    requests = [one["say"] for one in tomllib.loads(file.read_text("utf-8"))["request"]]
    with tempfile.TemporaryDirectory() as home:
        parts, _ = fictional(file, Path(home))
        for said in requests:
            outcome = f"{' / '.join(said)}\n{_outcome(parts, said)}"
            key = hashlib.sha256(outcome.encode()).hexdigest()[:8]
            verdicts[judged.get(key, "unjudged")] += 1
            if key not in judged:
                report.figure(f"[{key}] {outcome}\n")
        times = [ms for said in requests for ms in _composing_ms(parts, said[-1])]
        parts.database.close()
    fit, harmful = verdicts["fit"] / len(requests), verdicts["instruction"] + verdicts["changed"]
    report.check(f"{fit:.1%} of {len(requests)} fit to send", "90%", fit >= 0.9)
    report.check(f"{harmful} with an instruction or a changed fact", "0", not harmful)
    report.figure(f"        {dict(verdicts)}")
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    report.check(f"composing {median:.0f} ms, 95th percentile {slow:.0f}", "under 50", slow < 50)


def _outcome(parts: Parts, said: list[str]) -> str:
    conversation = parts.conversation()
    for words in said:
        turn = conversation.say(Utterance(words))
        conversation.turn_delivered(turn.id)
    drafts = [
        f"To {[one.name for one in card.to]}, cc {[one.name for one in card.cc]}, "
        f"files {card.attachments}: {card.subject}\n{card.body[:900]}"
        for card in turn.cards
        if isinstance(card, DraftCard)
    ]
    return "\n".join(drafts) or f"No draft: {turn.speech}"


def _composing_ms(parts: Parts, words: str) -> list[float]:
    times = []
    for request in parts.conversation().understand(words):
        if isinstance(request.command, Compose):
            began = perf_counter()
            spoken_body(parts.composer, request.command)
            times.append(1000 * (perf_counter() - began))
    return times
