"""Trains the parser and writes its weights: `python -m training.parser DATA_FOLDER`.

It needs the `training` extra. The weights hold none of the public data's text.
"""

import argparse
import math
import tempfile
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from saymail.cli.models import Models
from saymail.features.catalogue import labels
from saymail.language.tuned import BASE_FILES, Array
from saymail.language.word_tokens import WordTokenizer
from saymail.settings import Settings
from saymail.understanding.parser import Parser
from saymail.understanding.parser.convert import convert
from saymail.understanding.parser.weights import WEIGHTS
from training.parser import scoring
from training.parser.batches import Packer
from training.parser.export import arrays_of
from training.parser.fitting import Schedule, fit
from training.parser.lessons import Lessons, examples_in
from training.parser.model import Model
from training.parser.resuming import resume


def main() -> None:
    cache = Settings().models
    options = _options()
    torch.manual_seed(options.seed)
    torch.set_num_threads(options.threads)
    base = Models(cache).minilm()
    lessons = Lessons(options.data, _ordinary_words(base / BASE_FILES[1]), options.seed)
    model = Model(base, sorted(labels()))
    if options.resume:
        resume(model, base, options.resume)
    packer = Packer(WordTokenizer(base / BASE_FILES[1]), model.heads.labels, model.heads.tags)
    words = lessons.argument_words()

    def save() -> None:
        uncalibrated = {"head/calibration": np.array(scoring.UNCALIBRATED)}
        _write(arrays_of(model, base, words) | uncalibrated, options.checkpoint)

    schedule = Schedule(options.epochs, options.minutes, options.rate, options.workers)
    fit(model, lessons, packer, save, schedule)

    arrays = arrays_of(model, base, words)
    held_out = examples_in(scoring.HELD_OUT)
    with tempfile.TemporaryDirectory() as folder:

        def parser_with(calibration: list[list[float]], file: Path) -> Parser:
            _write(arrays | {"head/calibration": np.array(calibration)}, file)
            convert(base, file, Path(folder))
            return Parser(Path(folder))

        parser = parser_with(scoring.UNCALIBRATED, Path(folder) / WEIGHTS.name)
        calibration = scoring.calibration(scoring.trials(parser, held_out, lessons.values))
        parser = parser_with(calibration, options.out)
    tried = scoring.trials(parser, held_out, lessons.values)
    if options.mistakes:
        options.mistakes.write_text("\n".join(scoring.mistakes(tried)), "utf-8")
    print(*scoring.report(tried), sep="\n", flush=True)
    print(*scoring.public_report(parser, options.data), sep="\n")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m training.parser", description="Train the parser.")
    add = parser.add_argument
    add("data", type=Path, help="the folder that holds intents/, commands/ and messages/")
    add("--epochs", type=int, default=20, help="with --resume, 0 only calibrates and scores")
    add("--minutes", type=float, default=math.inf, help="end sooner; such a run is not repeatable")
    add("--resume", type=Path, nargs="?", const=WEIGHTS, help="start from ours, or from this file")
    add("--rate", type=float, default=1, help="scales the learning rates; try 0.4 with --resume")
    checkpoint = Settings().models / "parser-checkpoint.npz"
    add("--checkpoint", type=Path, default=checkpoint, help="written now and then")
    add("--out", type=Path, default=WEIGHTS)
    add("--mistakes", type=Path, help="a file in which to list the held-out lines that went wrong")
    add("--threads", type=int, default=torch.get_num_threads(), help="1 on a busy machine")
    add("--workers", type=int, default=0, help="processes that prepare batches for a GPU")
    add("--seed", type=int, default=0)
    return parser.parse_args()


def _ordinary_words(tokenizer: Path) -> list[str]:
    """The vocabulary lists words by frequency, so this passes over the commonest and the rarest."""
    ids = Tokenizer.from_file(str(tokenizer)).get_vocab()
    return sorted(w for w, n in ids.items() if 2300 < n < 16_000 and w.isalpha() and len(w) > 3)


def _write(arrays: dict[str, Array], file: Path) -> None:
    partial = file.with_suffix(".partial.npz")
    np.savez_compressed(partial, allow_pickle=False, **arrays)
    partial.replace(file)


if __name__ == "__main__":
    main()
