"""Lets a language model write what the user only described: "something nice about his new job"."""

from pydantic import BaseModel, Field

from drafting.polish import Polished, without_frames
from saymail.language.guard import addition_changes
from saymail.language.models import LanguageModel, ModelError

_LONGEST = 400  # characters
_INSTRUCTION = (
    "You help with an e-mail. Write one or two sentences as WISH describes, to follow the text "
    "under MESSAGE SO FAR, which you must not repeat. Write as its author, to the recipient. Add "
    "no name, number, date, place or promise. No greeting, sign-off or placeholder. "
    'Answer in JSON: {"body": "..."}.'
)


class _Addition(BaseModel):
    body: str = Field(max_length=_LONGEST)


def with_described(model: LanguageModel, text: str, described: str, names: str) -> Polished:
    """`text` with the model's sentences after it; or alone, and why. The model sees no mail."""
    sections = {"RECIPIENT": names, "MESSAGE SO FAR": text, "WISH": described}
    material = "\n\n".join(
        f"{title}:\n{' '.join(words.split())}" for title, words in sections.items()
    )
    try:
        added = without_frames(model.answer(_INSTRUCTION, material, _Addition).body)
    except ModelError as error:
        return Polished(text, str(error), "model")
    added = added.removeprefix(text).strip()
    if changes := addition_changes(f"{text} {described}", added, names):
        return Polished(text, f"the model {changes[0].said}", changes[0].kind)
    return Polished(f"{text} {added}".strip())
