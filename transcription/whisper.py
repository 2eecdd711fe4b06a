"""Whisper on a window that fits the speech.

Stock faster-whisper pads everything to 30 seconds, and the encoder's cost follows the padding.
A short window is several times quicker but can loop, so a doubtful result is made again the
stock way. In any window Whisper may pass over a sentence, so the words of a longer piece are
lined up with its speech, and a piece with a hole in it is read again in parts.

Live audio goes through `QuickEncoder` and `QuickDecoder`, and only a loop is worth the wait for
the stock window.
"""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property, partial
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens
from threadpoolctl import threadpool_limits

from transcription.audio import SAMPLE_RATE_HZ, Samples
from transcription.graph import release_working_memory
from transcription.memory import release_memory
from transcription.quick_decoder import Found, QuickDecoder, Search
from transcription.quick_encoder import QuickEncoder
from transcription.speech import Live, Piece
from transcription.transcriber import EngineError, Hints, joined_words

_log = logging.getLogger(__name__)

_SHORTEST_WINDOW_S, _PADDING_S = 10, 2
_SHORTEST_LIVE_S, _LIVE_PADDING_S = 2, 0.4
_POSITIONS_PER_SECOND = 50
_CHECKED_FROM_S, _PART_CHECKED_FROM_S, _LONGEST_SKIP_S = 8, 3, 1.0
_JUDGED_PADDING_S, _MOST_JUDGED_S = 1.5, 10
_RELEASED_FROM_S = 7
_BEAM = 3  # the encoder dominates, so this costs little more than greedy search
_TOKENS_PER_SECOND, _SPARE_TOKENS, _MOST_TOKENS = 8, 12, 224
_MOST_IN_FULL_WINDOW = 400  # tokens; with the prompt, Whisper holds 448
_DOUBTFUL_LOG_PROBABILITY = -1.0
_NO_SPEECH = 0.6
_TOKENS_BEFORE = 16
_MOST_TERMS, _MOST_PRIMER_TOKENS, _MOST_REPLACED = 8, 64, 4
_CONFIRMING = re.compile(r"\bsen[dt]", re.I)  # priming would turn a near miss into "send it"
# What Whisper says to fill a gap, learned from subtitles.
_FILLER = re.compile(
    r"\W*(thank(s| you)( (very|so) much| for watching)?|you|bye|ha|huh|oh)\W*", re.I
)
_LOOP = re.compile(r"\b((?:\w+ ){3,}?)\1|\b((?:\w+ ){1,2}?)\2{2}")


@dataclass(frozen=True)
class _Reading:
    text: str
    log_probability: float
    no_speech: float
    complete: bool = True
    is_live: bool = False
    skipped_s: float = 0
    """The longest stretch of speech that no word of the text lines up with."""

    @property
    def is_noise(self) -> bool:
        """Low confidence alone is no sign: a strong accent has that too."""
        unsure = self.no_speech > 0.18 and self.log_probability - self.no_speech < -1.2
        unsure &= not self.is_live or self.no_speech > _NO_SPEECH  # reused silence raises it
        shaky = self.log_probability < -0.5 or self.no_speech > 0.18
        return unsure or (shaky and _FILLER.fullmatch(self.text) is not None)

    @property
    def loops(self) -> bool:
        words = "".join(f"{word} " for word in re.findall(r"\w+", self.text.lower()))
        return not self.complete or _LOOP.search(words) is not None

    @property
    def is_doubtful(self) -> bool:
        return self.loops or self.is_noise or self.log_probability < _DOUBTFUL_LOG_PROBABILITY


class Whisper:
    name = "whisper"
    longest_s = 20.0

    def __init__(self, folder: Path, language: str | None, threads: int, device: str) -> None:
        """With no language, each piece's is detected. `device` is cpu, cuda or auto."""
        self._folder, self._threads = folder, threads
        self._model = _load(folder, threads, device)
        self._language = language if self._model.model.is_multilingual else "en"
        if language and language not in self._model.supported_languages:
            raise EngineError(f"This Whisper model does not know the language code {language!r}")
        self._suppressed = get_suppressed_tokens(self._tokenizer("en"), [-1])

    def words(self, piece: Piece, hints: Hints | None = None) -> str:
        try:
            return self._words(piece, hints)
        finally:
            if piece.seconds > _RELEASED_FROM_S and not (piece.live and piece.live.rough):
                if piece.live and self._quick:
                    release_working_memory()
                release_memory()

    def _words(self, piece: Piece, hints: Hints | None) -> str:
        encoded, live = self._encoded(piece), piece.live
        first = self._short_window(piece, encoded)
        if live and _only_repeats(first.text, live.before):
            first = self._short_window(replace(piece, live=replace(live, before="")), encoded)
        if first.is_noise and (not piece.clear or first.no_speech > _NO_SPEECH):
            return ""
        if live and live.rough:
            return "" if first.loops else first.text
        if first.skipped_s > _LONGEST_SKIP_S:
            return joined_words(self, piece.divided(piece.seconds * 0.8), hints)
        again = not first.complete if live else first.is_doubtful
        readings = self._full_window(piece) if again else [first]
        # Where there is clearly a voice, a doubtful word beats a silent gap.
        kept = [r for r in readings if not r.is_noise or (piece.clear and r.no_speech < _NO_SPEECH)]
        text = " ".join(reading.text for reading in kept if re.search(r"\w", reading.text))
        if not hints or not text:
            return text
        hint = hints(text)
        text = hint.mended(partial(self._likelihoods, encoded, piece.seconds))
        if terms := [term for term in hint.terms if not _CONFIRMING.search(term)][:_MOST_TERMS]:
            return with_terms(text, self._short_window(piece, encoded, terms).text, terms)
        return text

    def warm(self) -> None:
        """Builds what live audio needs, and runs it once."""
        silence = np.zeros(SAMPLE_RATE_HZ, np.float32)
        self.words(Piece(silence, silence[:1], live=Live(rough=True)))

    @cached_property
    def _quick(self) -> tuple[QuickEncoder, QuickDecoder] | None:
        if self._model.model.device != "cpu":
            return None
        threadpool_limits(1, "blas")  # NumPy's threads spin after the features, on the same cores
        file, tokens = self._folder / "model.bin", self._tokenizer("en")
        encoder = QuickEncoder(file, self._threads)
        release_memory()
        decoder = QuickDecoder(file, self._threads, tokens.eot, tokens.no_speech, self._suppressed)
        release_memory()
        return encoder, decoder

    def _encoded(self, piece: Piece) -> ctranslate2.StorageView:
        def features(seconds: float) -> Samples:
            window = int(seconds * _POSITIONS_PER_SECOND) * SAMPLE_RATE_HZ // _POSITIONS_PER_SECOND
            padded = np.pad(piece.samples, (0, window - len(piece.samples)))
            return np.asarray(self._model.feature_extractor(padded, padding=0))

        window_s = max(piece.seconds + _PADDING_S, _SHORTEST_WINDOW_S)
        if not (piece.live and self._quick):
            return self._model.encode(features(window_s))
        own_s = max(piece.seconds + _LIVE_PADDING_S, _SHORTEST_LIVE_S)
        own_s = own_s if window_s == _SHORTEST_WINDOW_S else window_s
        return ctranslate2.StorageView.from_array(
            self._quick[0].encode(features(own_s), piece.live)
        )

    def _short_window(
        self, piece: Piece, encoded: ctranslate2.StorageView, terms: Sequence[str] = ()
    ) -> _Reading:
        model, speech, seconds = self._model, piece.samples, piece.seconds
        language = self._language or model.model.detect_language(encoded)[0][0][0].strip("<|>")
        tokenizer = self._tokenizer(language)
        most_tokens = _most_tokens(seconds)
        prompt, live = _primer(tokenizer, terms), piece.live
        if live:
            live.check()
            if live.before and not terms:
                prompt = [
                    tokenizer.sot_prev,
                    *tokenizer.encode(f" {live.before}")[-_TOKENS_BEFORE:],
                ]
        is_rough = live is not None and live.rough
        start, beams = len(prompt), 1 if is_rough else _BEAM
        prompt = [*prompt, *tokenizer.sot_sequence, tokenizer.no_timestamps]
        found = self._decoded(encoded, Search(prompt, start, beams, most_tokens), live)
        tokens, skipped_s = found.tokens, 0.0
        is_long = seconds > (_PART_CHECKED_FROM_S if piece.is_part else _CHECKED_FROM_S)
        if tokens and is_long and not terms and not is_rough:
            frames = len(speech) // model.feature_extractor.hop_length
            path = model.model.align(encoded, tokenizer.sot_sequence, [tokens], frames)[
                0
            ].alignments
            starts = dict(reversed(path))  # each token's first position
            skipped_s = piece.most_speech_between(
                sorted(at / _POSITIONS_PER_SECOND for at in starts.values())
            )
        return _Reading(
            tokenizer.decode(tokens).strip(),
            found.log_probability,
            found.no_speech,
            complete=len(tokens) < most_tokens - 1,
            is_live=live is not None,
            skipped_s=skipped_s,
        )

    def _decoded(
        self, encoded: ctranslate2.StorageView, search: Search, live: Live | None
    ) -> Found:
        if live and self._quick:
            return self._quick[1].decode(np.asarray(encoded), search, live)
        result = self._model.model.generate(
            encoded,
            [search.prompt],
            beam_size=search.beams,
            # CTranslate2 keeps half for the prompt.
            max_length=2 * min(search.most_tokens + search.start, _MOST_TOKENS),
            suppress_tokens=self._suppressed,
            return_scores=True,
            return_no_speech_prob=True,
        )[0]
        tokens = result.sequences_ids[0]
        mean = result.scores[0] * len(tokens) / (len(tokens) + 1)
        return Found(tokens, mean, result.no_speech_prob)

    def _likelihoods(
        self,
        encoded: ctranslate2.StorageView,
        seconds: float,
        texts: Sequence[str],
        names: Sequence[str],
    ) -> list[float]:
        """Makes the decoder read each text, and sums how likely it finds the tokens."""
        tokenizer = self._tokenizer(self._language or "en")
        on_cpu = encoded.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
        # The cost follows the positions, and the padding's add nothing.
        positions = int(min(seconds + _JUDGED_PADDING_S, _MOST_JUDGED_S) * _POSITIONS_PER_SECOND)
        batch = np.repeat(np.asarray(on_cpu)[:, :positions], len(texts), axis=0)
        results = self._model.model.align(
            ctranslate2.StorageView.from_array(batch),
            [*_primer(tokenizer, names), *tokenizer.sot_sequence],
            [tokenizer.encode(f" {text}") for text in texts],
            positions,
            median_filter_width=1,
        )
        return [float(np.log(np.add(r.text_token_probs, 1e-12)).sum()) for r in results]

    def _full_window(self, piece: Piece) -> list[_Reading]:
        """Live, it is one short try: on a hum, Whisper's own retries would take a minute."""
        most_tokens = min(2 * _most_tokens(piece.seconds), _MOST_IN_FULL_WINDOW)
        bounds = {"temperature": 0, "max_new_tokens": most_tokens}
        segments, _ = self._model.transcribe(
            piece.samples,
            language=self._language,
            condition_on_previous_text=False,
            log_prob_threshold=None,  # sampling is for escaping loops; it does not cure doubt
            **(bounds if piece.live else {}),
        )
        return [_Reading(s.text.strip(), s.avg_logprob, s.no_speech_prob) for s in segments]

    def _tokenizer(self, language: str) -> Tokenizer:
        multilingual = self._model.model.is_multilingual
        return Tokenizer(self._model.hf_tokenizer, multilingual, "transcribe", language)


def _most_tokens(seconds: float) -> int:
    return min(int(seconds * _TOKENS_PER_SECOND) + _SPARE_TOKENS, _MOST_TOKENS)


def _only_repeats(text: str, before: str) -> bool:
    """In doubt, Whisper copies its prompt."""
    words, earlier = (re.findall(r"\w+", one.lower()) for one in (text, before))
    return bool(words) and earlier[-len(words) :] == words


def _primer(tokenizer: Tokenizer, terms: Sequence[str]) -> list[int]:
    """As if the terms had just been said. Never a word that confirms."""
    listed = ", ".join(term for term in terms if not _CONFIRMING.search(term))
    tokens = tokenizer.encode(f" {listed}.")[:_MOST_PRIMER_TOKENS]
    return [tokenizer.sot_prev, *tokens] if listed else []


def with_terms(first: str, primed: str, terms: Sequence[str]) -> str:
    """The first text, changed only where the primed one has a term in place of a few words."""

    def bare(words: Sequence[str]) -> list[str]:
        return [re.sub(r"\W|(?<=')s\W*$", "", word.lower()) for word in words]

    old, new = first.split(), primed.split()
    known = set(bare(" ".join(terms).split()))
    words: list[str] = []
    matcher = SequenceMatcher(None, bare(old), bare(new), autojunk=False)
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        offered = new[new_start:new_end]
        is_term = kind == "replace" and known.issuperset(bare(offered))
        words += offered if is_term and end - start <= _MOST_REPLACED else old[start:end]
    return " ".join(words)


def _load(folder: Path, threads: int, device: str) -> WhisperModel:
    if device == "cuda" or (device == "auto" and ctranslate2.get_cuda_device_count()):
        try:
            model = WhisperModel(str(folder), "cuda", compute_type="auto", cpu_threads=threads)
            # Missing CUDA libraries show only when the model first runs.
            model.encode(model.feature_extractor(np.zeros(SAMPLE_RATE_HZ, np.float32), padding=0))
        except (RuntimeError, ValueError) as error:
            if device == "cuda":
                raise EngineError(f"Whisper cannot run on CUDA: {error}") from error
            _log.warning("Whisper cannot run on CUDA, so it runs on the CPU: %s", error)
        else:
            return model
    try:
        return WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=threads)
    except (RuntimeError, ValueError) as error:
        raise EngineError(f"The Whisper model in {folder} cannot be loaded: {error}") from error
