"""Killed processes, a database that crashes, a full disk, and input past every limit."""

from pathlib import Path

from benchmarks.report import Report, measure_parts


def run(data: Path) -> Report:
    return measure_parts(__name__, ("killing", "full_disk", "limits"), data)
