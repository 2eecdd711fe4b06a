"""How files are named aloud."""

import re
from collections.abc import Sequence

from mail.parsing.attachments import is_message_name
from mail.sending.drafts import AttachedFile
from saymail.core.listing import ITEMS_SAID
from saymail.core.plan import Context
from saymail.core.wording import say_person
from saymail.language.spoken import count_of, for_the_ear, listed, shortened

_ENDINGS = {
    "PDF": "pdf",
    "Word document": "doc docx odt rtf",
    "spreadsheet": "xls xlsx xlsm ods csv tsv numbers",
    "presentation": "ppt pptx odp key",
    "picture": "jpg jpeg png gif heic heif webp tif tiff bmp svg",
    "video": "mp4 mov avi mkv webm 3gp",
    "recording": "mp3 m4a wav ogg opus aac amr flac",
    "text file": "txt md",
    "zip file": "zip",
    "message": "eml msg",
    "calendar invitation": "ics",
    "contact card": "vcf",
}
_KINDS = {ending: kind for kind, endings in _ENDINGS.items() for ending in endings.split()}


def kind_of(name: str) -> str:
    """Empty if it is not known. A part with no file name is listed as "a picture"."""
    if is_message_name(name):
        return "message"
    if name.removeprefix("a ") in _ENDINGS and name.startswith("a "):
        return name.removeprefix("a ")
    return _KINDS.get(name.rpartition(".")[2].lower(), "") if "." in name else ""


def say_file_name(name: str) -> str:
    """As in "Q3 budget spreadsheet"."""
    stem, dot, ending = name.rpartition(".")
    if not dot or " " in ending or is_message_name(name):
        return shortened(for_the_ear(name), 8).replace("message, ", "message about ")
    words = shortened(for_the_ear(re.sub(r"_+|(?<!\d)[.-]+|[.-]+(?!\d)", " ", stem)), 8)
    return f"{words} {kind_of(name) or 'file'}"


def say_file(context: Context, file: AttachedFile) -> str:
    """Passengers hear only its kind."""
    return f"a {kind_of(file.name) or 'file'}" if context.private else say_file_name(file.name)


def say_source(file: AttachedFile) -> str:
    if file.shared:
        return "that you shared"
    return f"from {say_person(file.author)}" if file.author else "from your own mail"


def say_files(context: Context, files: Sequence[AttachedFile]) -> str:
    """Each with where it comes from."""
    groups: dict[str, list[str]] = {}
    for file in files:
        groups.setdefault(say_source(file), []).append(say_file(context, file))
    return "; ".join(_say_group(context, names, source) for source, names in groups.items())


def _say_group(context: Context, names: list[str], source: str) -> str:
    count = f"{count_of(len(names), 'file')} {source}"
    if context.private and names[1:]:
        return count
    if len(names) > ITEMS_SAID:
        return f"{count}, among them {listed(names[: ITEMS_SAID - 1])}"
    return f"{listed(names)} {source}"
