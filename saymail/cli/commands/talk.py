"""Commands that hold a conversation."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saymail.cli.commands import Json, input_lines, load_parts
from saymail.cli.launching import launcher

if TYPE_CHECKING:
    from saymail.cli.output import Output
    from saymail.cli.wiring import Parts
    from saymail.conversation.conversation import Conversation
    from saymail.conversation.utterances import Utterance
    from saymail.core.cards import Turn

Resume = Annotated[
    str | None, typer.Option(metavar="TURN", help="Go on from the turn with this id.")
]
SaveSpeech = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also write the spoken answer, as WAV.")
]


def voice(
    file: Annotated[Path, typer.Argument(help="A recording, in any common format.")],
    to: Annotated[str, typer.Option(metavar="WHO", help="The recipient: a name or address.")] = "",
    save_speech: SaveSpeech = None,
    as_json: Json = False,
) -> None:
    """Turn a voice memo into a draft, or answer it. Never sends."""
    from saymail.cli.output import Output
    from transcription.decode import decode_file
    from voice_api.backend import utterance_of

    parts = load_parts()
    audio = decode_file(file, parts.audio_limits)
    # A new conversation has presented nothing, so nothing in the memo can confirm.
    conversation, output = parts.conversation(), Output(as_json, parts.zone)
    transcript = parts.transcriber.transcribe(audio, conversation.hints)
    turn = _take_turn(conversation, utterance_of(transcript, to), output, echo=True)
    _after_single_turn(parts, turn, output, save_speech)


def ask(
    text: Annotated[list[str], typer.Argument(help="What you would say.")],
    resume: Resume = None,
    save_speech: SaveSpeech = None,
    as_json: Json = False,
) -> None:
    """Take one turn, typed."""
    from saymail.cli.held_mail import wait_for_held_mail
    from saymail.cli.output import Output
    from saymail.conversation.utterances import Utterance

    parts = load_parts()
    conversation, output = parts.conversation(resume=resume), Output(as_json, parts.zone)
    # Like a memo, it waits for research: once printed, its card cannot be updated.
    turn = _take_turn(conversation, Utterance(" ".join(text), recorded=True), output)
    wait_for_held_mail(parts, conversation, output)
    _after_single_turn(parts, turn, output, save_speech)


def chat(
    resume: Resume = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="Line by line, as for a screen reader.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Hold a typed conversation, in a terminal UI or one turn for each line of input."""
    from saymail.cli.held_mail import show_outcomes, stop_held_mail, wait_for_held_mail
    from saymail.cli.output import Output, note
    from saymail.conversation.utterances import Utterance
    from voice_api import background

    parts = load_parts()
    conversation, output = parts.conversation(resume=resume), Output(as_json, parts.zone)
    interactive = sys.stdin.isatty() and not as_json
    with background.repeating(parts.office.delivery.run_due, background.DELIVERY_INTERVAL_S):
        try:
            if interactive and sys.stdout.isatty() and not plain:
                from saymail.cli.terminal.app import run_chat

                run_chat(parts, conversation)
            else:
                if interactive:
                    note('Type what you would say, such as "catch me up". Ctrl-D ends.')
                for line in _typed_lines() if interactive else input_lines():
                    if not as_json:  # in JSON, the next turn itself announces a failure
                        show_outcomes(conversation, output)
                    _take_turn(conversation, Utterance(line), output, echo=not interactive)
        except KeyboardInterrupt:
            stop_held_mail(conversation)
            raise
        wait_for_held_mail(parts, conversation, output)


def understand(as_json: Json = False) -> None:
    """Show how each line of standard input is understood, doing nothing."""
    from saymail.arguments.people import is_pronoun
    from saymail.cli.output import Output
    from saymail.features.drafts.commands import Compose
    from saymail.features.drafts.jobs import spoken_body
    from saymail.understanding.building import people_in

    parts = load_parts()
    conversation, output = parts.conversation(), Output(as_json, parts.zone)
    for line in input_lines():
        requests = conversation.understand(line)
        first = requests[0].command
        people = [name for name in people_in(first) if not is_pronoun(name)]
        body = (spoken_body(parts.composer, first) or None) if isinstance(first, Compose) else None
        commands = [
            {
                "name": type(one.command).__name__,
                "arguments": one.command.model_dump(mode="json", exclude_defaults=True),
                "sure": one.sure,
            }
            for one in requests
        ]
        output.result(
            {"intent": first.intent, "people": people, "body": body, "commands": commands},
            "\t".join([first.intent, ", ".join(people), body or ""]).rstrip(),
        )


def _typed_lines() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401 (gives input() line editing and history)
    with suppress(EOFError):
        while True:
            if line := input("> ").strip():
                yield line
    print()


def _take_turn(
    conversation: Conversation, utterance: Utterance, output: Output, echo: bool = False
) -> Turn:
    turn = conversation.say(utterance)
    output.turn(turn, turn.heard if echo else None)
    conversation.turn_delivered(turn.id)
    return turn


def _after_single_turn(parts: Parts, turn: Turn, output: Output, save_speech: Path | None) -> None:
    from saymail.cli.output import note
    from voice_api.speaker import spoken_wav

    if save_speech:
        save_speech.write_bytes(spoken_wav(parts.voices.of(parts.office.store), turn.speech))
    if not output.as_json:
        is_draft = any(card.type == "draft" and card.status == "draft" for card in turn.cards)
        note(f'To go on: {launcher()} ask --resume {turn.id} "{"send it" if is_draft else "..."}"')
