"""The open microphone, over the websocket, with real recordings where there are any."""

from pathlib import Path

from benchmarks.report import Report, measure_parts


def run(data: Path) -> Report:
    parts = ("confirming", "answers", "pauses", "interruptions", "tunnels")
    return measure_parts(__name__, parts, data)
