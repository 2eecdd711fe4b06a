"""The routes that admit a device, and that end its token."""

from asyncio import to_thread
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import AfterValidator, BaseModel, StringConstraints

from store.devices import list_devices, revoke_device
from voice_api.access import caller
from voice_api.errors import ApiError
from voice_api.events import FromClient, Name
from voice_api.requests import Route, Serving, SignedIn, read_json, takes

router = APIRouter(route_class=Route)


def _printable(name: str) -> str:
    if not name.isprintable():
        raise ValueError("a device needs a name of printable characters")
    return name


class Pairing(FromClient):
    code: Name
    name: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=60),
        AfterValidator(_printable),
    ] = "Phone"


class Paired(BaseModel):
    name: str
    token: str


@router.post("/v1/pair", openapi_extra=takes(Pairing))
async def pair(request: Request, backend: Serving) -> Paired:
    asked = await read_json(request, backend, Pairing)
    device, token = await to_thread(backend.access.pair, asked.code, asked.name, caller(request))
    return Paired(name=device.name, token=token)


@router.delete("/v1/devices/{id}", status_code=204)
def revoke(id: str, backend: Serving, device: SignedIn) -> None:
    store = backend.access.store_of(device.owner)
    if not any(revoke_device(store, one.name) for one in list_devices(store) if one.id == id):
        raise ApiError("not_found", "You have no such device.")
