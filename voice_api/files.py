"""/v1/files: files shared from a device, for the user to attach to a draft."""

import re
from asyncio import to_thread
from datetime import datetime

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from saymail.store.shared_files import KEPT_FOR, LARGEST_MB, MB, NoRoom, SharedFile, SharedFiles
from voice_api.errors import ApiError
from voice_api.requests import Route, Serving, SignedIn, read_body

_LONGEST_NAME = 200
_BODY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}

router = APIRouter(route_class=Route)


class FileState(BaseModel):
    id: str
    name: str
    size: int
    expires_at: datetime
    """It is kept longer while an unsent draft carries it."""


class Files(BaseModel):
    files: list[FileState]


@router.post(
    "/v1/files",
    status_code=201,
    openapi_extra={"requestBody": {"required": True, "content": _BODY}},
)
async def share(request: Request, backend: Serving, device: SignedIn, name: str = "") -> FileState:
    backend.access.count_turn(device)
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise ApiError("bad_request", "Send the file as the whole body, not as a form.")
    name = _plain_name(name)
    if not (data := await read_body(request, _check_size)):
        raise ApiError("bad_request", "The file is empty.")
    office = (await to_thread(backend.services, device.owner)).office
    try:
        return _state(await to_thread(SharedFiles(office.store).add, name, data, office.clock()))
    except NoRoom as error:
        raise ApiError("no_room", str(error)) from error


@router.get("/v1/files")
def files(backend: Serving, device: SignedIn) -> Files:
    return Files(files=list(map(_state, SharedFiles(backend.access.store_of(device.owner)).all())))


@router.delete("/v1/files/{id}", status_code=204)
def delete(id: str, backend: Serving, device: SignedIn) -> Response:
    shared = SharedFiles(backend.access.store_of(device.owner))
    if not (id.isalnum() and shared.delete([id])):
        raise ApiError("not_found", "There is no such file.")
    return Response(status_code=204)


def _plain_name(given: str) -> str:
    """Without folders, or characters that cannot be seen."""
    last = " ".join(re.split(r"[/\\]", given)[-1].split())
    name = "".join(filter(str.isprintable, last)).strip()
    if not name.strip(".") or len(name) > _LONGEST_NAME:
        raise ApiError("bad_request", f"name: give the file's, in up to {_LONGEST_NAME} letters.")
    return name


def _check_size(size: int) -> None:
    if size > LARGEST_MB * MB:
        raise ApiError("file_too_large", f"The file is over the limit of {LARGEST_MB} MB.")


def _state(file: SharedFile) -> FileState:
    return FileState(**vars(file), expires_at=file.shared_at + KEPT_FOR)
