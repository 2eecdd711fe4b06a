"""Finds models in the cache or a named folder, downloading them on first use."""

import hashlib
import logging
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from saymail.errors import SetupError

_WHISPER_SIZE = re.compile(r"(tiny|base|small|medium)(\.en)?|large(-v\d(-turbo)?)?")
_CTRANSLATE2_FILE = re.compile(
    r"(model\.bin|(preprocessor_)?config\.json|tokenizer\.json|vocabulary\..+)"
)
_VOICE_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]+)_[A-Z]+)-(?P<name>\w+)-(?P<quality>\w+)")


class NotCached(Exception):
    pass


class Models:
    """Each model is one folder of the cache, which appears whole or not at all."""

    def __init__(self, cache: Path, fetch: bool = True) -> None:
        """Without `fetch`, a model that is not cached raises `NotCached`."""
        self._fetch = fetch
        self._cache = cache
        self._console = Console(stderr=True, markup=False, highlight=False)

    def whisper(self, name: str) -> Path:
        """A CTranslate2 folder, given a size, a hub id, or a folder in either format."""
        folder = Path(name).expanduser()
        if (folder / "model.bin").is_file():
            if not (folder / "tokenizer.json").is_file():
                raise SetupError(f"The Whisper model in {folder} has no tokenizer.json.")
            return folder
        if (folder / "model.safetensors").is_file():
            key = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:12]
            return self._cached(f"whisper-{key}", lambda out: self._convert(folder, out))
        repo = f"openai/whisper-{name}" if _WHISPER_SIZE.fullmatch(name) else name
        if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repo):
            raise SetupError(
                f"SAYMAIL_WHISPER_MODEL is {name!r}, which is not a Whisper size, "
                "a Hugging Face id or a folder that holds a model."
            )
        return self._cached(repo, lambda out: self._fetch_whisper(repo, out))

    def voice(self, name: str) -> Path:
        """A Piper .onnx file with its .json beside it, given a voice's name or such a file."""
        file = Path(name).expanduser()
        if file.is_file():
            if not Path(f"{file}.json").is_file():
                raise SetupError(f"The voice {file} needs {file.name}.json beside it.")
            return file
        if not (parts := _VOICE_NAME.fullmatch(name)):
            raise SetupError(
                f"SAYMAIL_VOICE is {name!r}, which is neither an .onnx file "
                "nor a Piper voice such as en_US-ljspeech-medium."
            )
        model = parts.expand(r"\g<language>/\g<locale>/\g<name>/\g<quality>/") + f"{name}.onnx"
        return self._hub_files(name, "rhasspy/piper-voices", [model, f"{model}.json"]) / model

    def sentence_encoder(self) -> tuple[Path, Path]:
        """MiniLM's ONNX file and its tokenizer."""
        repo, files = "Xenova/all-MiniLM-L6-v2", ["onnx/model_quantized.onnx", "tokenizer.json"]
        folder = self._hub_files(repo, repo, files)
        return folder / files[0], folder / files[1]

    def parser(self) -> Path:
        """The folder that `Parser` loads. Weights that were trained anew get a new one."""
        from saymail.language.tuned import digest
        from saymail.understanding.parser.weights import WEIGHTS

        def build(out: Path) -> None:
            from saymail.understanding.parser.convert import convert

            convert(self.minilm(), WEIGHTS, out)

        return self._cached(f"parser-{digest(WEIGHTS)}", build)

    def tagger(self) -> Path:
        """The folder that the composer's `Tagger` loads."""
        from drafting.composer.tagger import WEIGHTS, convert
        from saymail.language.tuned import digest

        return self._cached(f"tagger-{digest(WEIGHTS)}", lambda out: convert(self.minilm(), out))

    def minilm(self) -> Path:
        """The folder of the encoder that the parser and the tagger were fine-tuned from."""
        from saymail.language.tuned import BASE_FILES, MINILM

        return self._hub_files(MINILM.repo, MINILM.repo, BASE_FILES)

    def skimmer(self) -> Path:
        from saymail.language.readers import SKIMMER, SKIMMER_WEIGHTS
        from saymail.language.tuned import digest

        def build(out: Path) -> None:
            from saymail.language.readers.convert import convert_skimmer

            convert_skimmer(self._source(SKIMMER.repo, out), out)

        return self._cached(f"skimmer-{digest(SKIMMER_WEIGHTS)}", build)

    def reader(self) -> Path:
        from saymail.language.readers import READER

        def build(out: Path) -> None:
            from saymail.language.readers.convert import convert_reader

            convert_reader(self._source(READER.repo, out), out)

        return self._cached(READER.repo, build)

    def _source(self, repo: str, out: Path) -> Path:
        """An encoder as it is published, which is kept only until `out` has been made from it."""
        from saymail.language.tuned import BASE_FILES

        self._download(repo, repo, BASE_FILES, out.parent / "source")
        return out.parent / "source"

    def _hub_files(self, name: str, repo: str, files: Sequence[str]) -> Path:
        return self._cached(name, lambda out: self._download(name, repo, files, out))

    def _cached(self, name: str, build: Callable[[Path], None]) -> Path:
        folder = self._cache / name.replace("/", "--")
        if folder.is_dir():
            return folder
        if not self._fetch:
            raise NotCached
        self._cache.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                work = Path(f"{folder}.partial")  # kept after a failure, so a retry resumes
                build(work / "model")
                (work / "model").rename(folder)
                shutil.rmtree(work)
        return folder

    def _fetch_whisper(self, repo: str, out: Path) -> None:
        from huggingface_hub import list_repo_files

        from transcription.whisper_convert import SOURCE_FILES

        files = _from_hub(repo, lambda: list_repo_files(repo))
        if {"model.bin", "tokenizer.json"} <= set(files):
            self._download(repo, repo, list(filter(_CTRANSLATE2_FILE.fullmatch, files)), out)
        else:
            self._download(repo, repo, SOURCE_FILES, out.parent / "source")
            self._convert(out.parent / "source", out)

    def _convert(self, source: Path, out: Path) -> None:
        from safetensors import SafetensorError

        from transcription.whisper_convert import convert

        self._console.print("Converting Whisper to int8, once...")
        shutil.rmtree(out, ignore_errors=True)
        try:
            convert(source, out)
        except (KeyError, ValueError, SafetensorError) as error:
            raise SetupError(f"{source} does not hold a Whisper model ({error}).") from error

    def _download(self, name: str, repo: str, files: Sequence[str], out: Path) -> None:
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

        def size(file: str) -> int:
            return get_hf_file_metadata(hf_hub_url(repo, file)).size or 0

        total = _from_hub(name, lambda: sum(map(size, files)))
        self._console.print(f"Downloading {name} ({total / 1e6:.0f} MB) from huggingface.co")
        columns = BarColumn(), DownloadColumn(), TimeRemainingColumn()
        with Progress(*columns, console=self._console) as progress:
            task = progress.add_task(name, total=total)
            bar = _bar_reporting_to(lambda count: progress.advance(task, count))
            _from_hub(
                name,
                lambda: [hf_hub_download(repo, f, local_dir=out, tqdm_class=bar) for f in files],
            )
            progress.update(task, completed=total)


def _from_hub(name: str, request: Callable[[], Any]) -> Any:
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return request()
    except Exception as error:  # the hub client passes on its HTTP library's errors
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
        raise SetupError(f"Could not download {name} from huggingface.co: {reason}.") from error


def _bar_reporting_to(advance: Callable[[float], None]) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            advance(n or 0)

    return Bar
