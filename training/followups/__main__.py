import argparse
from pathlib import Path

import numpy as np

from mail.triage.followups.requests import WEIGHTS
from training.followups import examples
from training.followups.fitting import fit, meanings_of, rows_of


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the model of what waits for an answer.")
    parser.add_argument(
        "data", type=Path, help="the folder that holds mail/enron and mail/requests"
    )
    found = examples(parser.parse_args().data)
    model = fit(rows_of(found, meanings_of(found)), np.arange(len(found)))
    np.savez_compressed(WEIGHTS, **vars(model))
    print(f"Trained on {len(found)} messages and lone sentences.")


if __name__ == "__main__":
    main()
