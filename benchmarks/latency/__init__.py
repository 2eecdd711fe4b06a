"""Saymail's voice loop beside Home Assistant's, with the same model and voice."""

from pathlib import Path

from benchmarks.report import Report, measure_parts


def run(data: Path) -> Report:
    return measure_parts(__name__, ("speed", "words"), data)
