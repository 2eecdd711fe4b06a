"""The same drive, with the connection cut at seeded points."""

from pathlib import Path

from benchmarks.demo_server import demo_home
from benchmarks.handsfree.drive import Drives
from benchmarks.report import Report
from benchmarks.speech_data import synthetic_voice

_CUTS = 100


def measure(data: Path, report: Report) -> None:
    with demo_home() as (parts, token):
        drives = Drives(parts, token, synthetic_voice(parts, varied=False))
        expected, frames = drives.mail_sent(), drives.frames
        report.check(f"the uncut drive sends {len(expected)} messages", "2", len(expected) == 2)
        same = 0
        for seed in range(_CUTS):
            same += (sent := drives.mail_sent(seed, within=frames)) == expected
            if sent != expected:
                report.figure(f"Seed {seed} sent {sent}, not {expected}")
    report.check(f"{same} of {_CUTS} cut drives send the same mail once", "all", same == _CUTS)
