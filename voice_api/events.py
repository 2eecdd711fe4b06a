"""Every message of a conversation, declared once. `docs/protocol.md` describes them."""

from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, model_validator

from saymail.conversation.buttons import Button
from saymail.core.cards import Card, Outcome, Turn
from saymail.core.plan import Mode
from transcription.transcriber import Transcript
from voice_api.errors import Code

Name = Annotated[str, Field(max_length=400)]
Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.:-]{1,100}$")]
Count = Annotated[int, Field(ge=0, lt=2**30)]


class FromClient(BaseModel):
    # A misspelt `mode` or `to` that passed unnoticed could change what is sent.
    model_config = ConfigDict(extra="forbid")


class Opening(FromClient):
    """How a conversation is held."""

    time_zone: ZoneInfo | None = None
    mode: Mode = "push_to_talk"
    resume: Name | None = None
    speak: bool = True


class MemoOptions(Opening):
    to: Name = ""


class TextRequest(MemoOptions):
    text: str


class TurnResponse(Turn):
    audio: str | None
    """The speech as base64 WAV."""


class Hello(Opening):
    type: Literal["hello"]
    token: Name
    session: Key | None = None
    """A name of the client's choosing, under which a later connection goes on."""
    received: Count = 0
    """The last `number` that the client has."""
    resent: Count = 0
    """How many of the frames that follow were first sent on, or made for, an earlier connection."""
    wake_phrase: Annotated[str, Field(max_length=60)] | None = None


class _Input(FromClient):
    key: Key | None = None
    """In a session, makes it harmless to send this again."""


class Text(_Input):
    type: Literal["text"]
    text: str
    to: Name = ""
    stops_mail: bool = False
    """For a button that is pressed unseen. Mail that is about to go is stopped instead, and
    words that were spoken before the press confirm nothing."""


class AudioStart(_Input):
    type: Literal["audio_start"]
    format: Literal["file", "pcm", "stream"] = "file"
    sample_rate_hz: Annotated[int, Field(ge=8000, le=192_000)] = 16_000
    to: Name = ""
    continuous: bool = False
    """The microphone stays open, and the server finds the turns."""
    offset: Annotated[int, Field(ge=0, lt=2**48, multiple_of=2)] = 0
    """The bytes of PCM that came before, as last acknowledged."""
    late: bool = False
    """It was recorded a while ago, so it confirms nothing."""

    @model_validator(mode="after")
    def _fits_its_format(self) -> Self:
        if self.continuous and (self.format == "file" or self.to):
            raise ValueError("continuous audio is pcm or a stream, and takes no recipient")
        if self.offset and (self.format != "pcm" or not self.key):
            raise ValueError("an offset belongs to pcm with a key")
        return self


class AudioEnd(FromClient):
    type: Literal["audio_end"]


class Played(FromClient):
    type: Literal["played"]
    id: Name
    index: Annotated[int, Field(ge=0)] | None = None
    """The last `speech` event played to its end; absent for all of them."""


class Interrupt(FromClient):
    type: Literal["interrupt"]


class Ping(FromClient):
    type: Literal["ping"]


class CardAction(_Input):
    type: Literal["card"]
    action: Button | Literal["shown", "focus"]
    id: Name
    version: Annotated[int, Field(ge=1, lt=2**31)] | None = None
    subject: Name | None = None
    body: str | None = None
    file: Name | None = None

    @model_validator(mode="after")
    def _changes_belong_to_edit(self) -> Self:
        if (self.action == "attach") != (self.file is not None):
            raise ValueError("attach takes a file, and no other action does")
        if (self.action == "edit") != (self.subject is not None or self.body is not None):
            raise ValueError("an edit takes a subject or a body, and no other action does")
        if self.version is None and self.action not in ("nudge", "focus"):
            raise ValueError("version: a draft's button names its version")
        return self


ClientEvent = Hello | Text | AudioStart | AudioEnd | Played | Interrupt | Ping | CardAction
CLIENT_EVENT: TypeAdapter[ClientEvent] = TypeAdapter(
    Annotated[ClientEvent, Field(discriminator="type")]
)


class Ready(BaseModel):
    type: Literal["ready"] = "ready"


class TranscriptEvent(BaseModel):
    type: Literal["transcript"] = "transcript"
    text: str
    seconds: float
    engine: str


def transcript_event(heard: Transcript) -> TranscriptEvent:
    return TranscriptEvent(text=heard.text, seconds=heard.seconds, engine=heard.engine)


class Partial(BaseModel):
    """The words so far. They replace the last ones, and none means that they came to nothing."""

    type: Literal["partial"] = "partial"
    text: str


class _Kept(BaseModel):
    number: int | None = None
    """Its place in a session."""
    replayed: bool = False


class TurnEvent(Turn, _Kept):
    type: Literal["turn"] = "turn"
    key: str | None = None


class OutcomeEvent(Outcome, _Kept):
    type: Literal["outcome"] = "outcome"


class AnnouncementEvent(Outcome, _Kept):
    type: Literal["announcement"] = "announcement"


Spoken = TurnEvent | OutcomeEvent | AnnouncementEvent
SPOKEN: TypeAdapter[Spoken] = TypeAdapter(Annotated[Spoken, Field(discriminator="type")])


class Ack(BaseModel):
    """That input need not be sent again: all of it, or with an offset, its audio up to there."""

    type: Literal["ack"] = "ack"
    key: str
    offset: int | None = None


class Pong(BaseModel):
    type: Literal["pong"] = "pong"


class Hush(BaseModel):
    """Someone is talking: stop playing, and drop what is queued."""

    type: Literal["hush"] = "hush"


class Resume(BaseModel):
    """The rest of something that was cut off is spoken now."""

    type: Literal["resume"] = "resume"
    id: str
    speech: str


class UpdateEvent(BaseModel):
    """Cards that have been returned before, now with their research."""

    type: Literal["update"] = "update"
    cards: list[Card]


class Speech(BaseModel):
    """One sentence, or a clause of one. Its PCM is the next frame."""

    type: Literal["speech"] = "speech"
    id: str
    index: int
    text: str
    sample_rate_hz: int


class SpeechEnd(BaseModel):
    type: Literal["speech_end"] = "speech_end"
    id: str
    interrupted: bool


class ErrorEvent(BaseModel):
    type: Literal["error"] = "error"
    code: Code
    message: str
    key: str | None = None


ServerEvent = (
    Ready
    | TranscriptEvent
    | Partial
    | Ack
    | Pong
    | Hush
    | Resume
    | TurnEvent
    | OutcomeEvent
    | AnnouncementEvent
    | UpdateEvent
    | Speech
    | SpeechEnd
    | ErrorEvent
)
