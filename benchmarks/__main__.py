import importlib
import os
import sys
from pathlib import Path

NAMES = (
    "transcription",
    "audio",
    "spoken",
    "latency",
    "handsfree",
    "parsing",
    "sync",
    "understanding",
    "answers",
    "composer",
    "guard",
    "inbox",
    "environment",
    "load",
    "resilience",
)


def main() -> int:
    if len(sys.argv) != 3 or sys.argv[1] not in NAMES:
        print(f"Usage: ./run bench {{{'|'.join(NAMES)}}} DATA_FOLDER", file=sys.stderr)
        return 2
    os.environ["SAYMAIL_RESEARCH"] = "off"  # the data holds real people's addresses
    name, data = sys.argv[1], Path(sys.argv[2])
    try:
        report = importlib.import_module(f"benchmarks.{name}").run(data)
    except FileNotFoundError as error:
        print(f"The data folder has no {error.filename}.", file=sys.stderr)
        return 2
    return report.finish(name)


sys.exit(main())
