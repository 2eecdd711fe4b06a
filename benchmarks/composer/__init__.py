"""False starts, fluent speech, requests to write, and the time that composing takes."""

from pathlib import Path

from benchmarks.report import Report, measure_parts

PARTS = ("slips", "requests")


def run(data: Path) -> Report:
    return measure_parts(__name__, PARTS, data)
