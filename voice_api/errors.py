"""Errors as clients see them: a stable code, and one sentence that names the cause."""

import logging
import traceback
from typing import Literal

from pydantic import ValidationError
from sqlalchemy.exc import OperationalError

from saymail.conversation.history import KeyReused, UnknownTurn
from saymail.store.sessions import Superseded
from transcription.audio import AudioError, AudioErrorCode

_log = logging.getLogger(__name__)

Code = (
    AudioErrorCode
    | Literal[
        "unauthorized",
        "forbidden_origin",
        "bad_request",
        "event_too_large",
        "file_too_large",
        "no_room",
        "unknown_turn",
        "key_reused",
        "rate_limited",
        "superseded",
        "bad_code",
        "not_found",
        "unavailable",
        "busy",
        "internal",
    ]
)

HTTP_STATUS: dict[Code, int] = {
    "unauthorized": 401,
    "forbidden_origin": 403,
    "bad_request": 400,
    "event_too_large": 413,
    "file_too_large": 413,
    "no_room": 409,
    "unknown_turn": 404,
    "key_reused": 409,
    "rate_limited": 429,
    "superseded": 409,
    "bad_code": 403,
    "not_found": 404,
    "unavailable": 503,
    "busy": 503,
    "internal": 500,
    "empty_audio": 400,
    "not_audio": 415,
    "audio_too_large": 413,
    "audio_too_long": 413,
}


class ApiError(Exception):
    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code: Code = code


def as_api_error(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case AudioError():
            return ApiError(error.code, str(error))
        case UnknownTurn():
            return ApiError("unknown_turn", str(error))
        case KeyReused():
            return ApiError("key_reused", str(error))
        case Superseded():
            return ApiError("superseded", str(error))
        case OperationalError():
            log_failure("The database failed", error)
            return ApiError("unavailable", "Saymail's database is down or full. Try again soon.")
        case ValidationError():
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"]))
            problem = first["msg"].removeprefix("Value error, ")[:300].rstrip(".")
            return ApiError("bad_request", f"{field[:100]}: {problem}." if field else f"{problem}.")
    log_failure("A turn failed", error)
    return ApiError("internal", "Something went wrong on the server; its log has the place.")


def log_failure(what: str, error: BaseException) -> None:
    """Logs where it happened but not the error's text, which may quote mail."""
    place = "".join(traceback.format_tb(error.__traceback__))
    _log.error("%s: %s\n%s", what, type(error).__name__, place)
