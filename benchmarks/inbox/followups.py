"""Follow-ups on 100 model-labelled threads of a real mailbox, beside the last-word rule.

The mail is Drew Fossum's, from the Enron corpus as prepared by the CALO project and CMU.
"""

import tempfile
import tomllib
from pathlib import Path

from sklearn.model_selection import KFold

from benchmarks.inbox.followup_sample import (
    CLOCK,
    ME,
    is_answered,
    is_mine,
    mail_so_far,
    name_of,
    sample,
)
from benchmarks.report import Report
from mail.triage.followups.questions import Followups, Wanted
from mail.triage.followups.requests import WAITS, chance_of_any
from saymail.cli.wiring import Parts
from saymail.conversation.chores.followups import judge_sent_mail
from saymail.settings import Settings
from training.followups import examples, key_of
from training.followups import labels as trained_on
from training.followups.fitting import fit, meanings_of, rows_of


def measure(data: Path, report: Report) -> None:
    folders = mail_so_far(data)
    threads = sample([message for mail in folders.values() for _, message in mail])
    if {key_of(one.message_id) for thread in threads for one in thread} & set(trained_on()):
        raise ValueError("The model was trained on mail that is scored here.")
    labels = tomllib.loads(Path(__file__).with_name("followup_labels.toml").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as root:
        parts = connected(Path(root), {name: [raw for raw, _ in folders[name]] for name in folders})
        found = Followups(parts.office.store, CLOCK).find(Wanted())
        parts.database.close()
    listed = {one.message.message_id for one in found}
    truth = [labels[name_of(thread)] for thread in threads]
    said = [any(one.message_id in listed for one in thread) for thread in threads]
    for name, (hits, total) in _scores(said, truth).items():
        report.check(f"follow-ups {name} {_share(hits, total)}", "0.9", hits >= 0.9 * total > 0)
    plain = _scores([is_mine(thread[-1]) for thread in threads], truth)
    figures = ", ".join(f"{name} {_share(*score)}" for name, score in plain.items())
    report.figure(f"        the last-word rule: {figures}")
    answered = sum(map(is_answered, threads))
    report.figure(f"        {len(threads)} threads, {answered} answered, {sum(truth)} waiting")
    report.figure(f"        cross-validated on other sent mail: {cross_validated(data)}")


def cross_validated(data: Path) -> str:
    """Does a message ask for something back? One with only doubtful sentences is left out."""
    found = examples(data)
    meanings = meanings_of(found)
    rows, chances = rows_of(found, meanings), {}
    # The features and the threshold were chosen on the folds of other seeds.
    for rest, held_out in KFold(5, shuffle=True, random_state=1).split(found):
        model = fit(rows, rest)
        for at in held_out:
            each = model.chances(found[at].sentences, found[at].form, meanings.__getitem__)
            chances[at] = chance_of_any(each)
    sent = [(at, one.labels) for at, one in enumerate(found) if one.source == "sent"]
    clear = [(at, any(labels)) for at, labels in sent if any(labels) or None not in labels]
    scores = _scores([chances[at] >= WAITS for at, _ in clear], [asks for _, asks in clear])
    figures = ", ".join(f"{name} {_share(*score)}" for name, score in scores.items())
    return f"{figures}, {len(clear)} messages"


def connected(root: Path, folders: dict[str, list[bytes]]) -> Parts:
    for name, mail in folders.items():
        (root / "mail" / name).mkdir(parents=True)
        for number, raw in enumerate(mail):
            (root / "mail" / name / f"{number:04}.eml").write_bytes(raw)
    parts = Parts(Settings(home=root / "home", research="off"), lambda: CLOCK)
    account = parts.office.accounts.add("local", "", list(ME), {"path": str(root / "mail")})
    parts.office.sync.run(account)
    services = parts.services()
    while judge_sent_mail(services):
        pass
    return parts


def _scores(said: list[bool], truth: list[bool]) -> dict[str, tuple[int, int]]:
    hits = sum(ours and theirs for ours, theirs in zip(said, truth, strict=True))
    return {"precision": (hits, sum(said)), "recall": (hits, sum(truth))}


def _share(hits: int, total: int) -> str:
    return f"{hits / max(total, 1):.2f} ({hits}/{total})"
