"""Where the trained weights are. Under "head/" they hold what `Network` reads."""

from pathlib import Path

from saymail.language import word_tokens

WEIGHTS = Path(__file__).with_name("weights.npz")
HINT_TABLES = word_tokens.HINT_TABLES | {"situation": "embeddings.situation.weight"}
