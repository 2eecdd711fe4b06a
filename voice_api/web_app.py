"""Serves the files of `web/`. They hold nothing of the user's, so they need no token."""

import hashlib
import json
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

_FOLDER = Path(__file__).parent / "web"
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}
_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect", "manifest", "worker")),
    "media-src blob:",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types worker",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

router = APIRouter(include_in_schema=False)


@cache
def _files() -> dict[str, bytes]:
    """The service worker is told the others, so that a change to any makes it a new worker."""
    paths = sorted(path for path in _FOLDER.rglob("*") if path.suffix in _TYPES)
    files = {path.relative_to(_FOLDER).as_posix(): path.read_bytes() for path in paths}
    version = hashlib.sha256(b"".join(files.values())).hexdigest()[:16]
    shell = ["/", *(f"/app/{name}" for name in files if name not in ("index.html", "worker.js"))]
    lead = f"const SHELL = {json.dumps({'version': version, 'files': shell})};\n"
    return files | {"worker.js": lead.encode() + files["worker.js"]}


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    return await file("index.html", request)


@router.post("/share")
async def share() -> Response:
    """The service worker answers this on the phone. It comes here only if there is none."""
    return RedirectResponse("/#share-failed", 303)


@router.get("/app/{name:path}")
async def file(name: str, request: Request) -> Response:
    if (data := _files().get(name)) is None:
        return Response(status_code=404)
    tag = f'"{hashlib.sha256(data).hexdigest()[:16]}"'
    headers = _HEADERS | {"ETag": tag, "Service-Worker-Allowed": "/"}
    if request.headers.get("if-none-match") == tag:
        return Response(status_code=304, headers=headers)
    return Response(data, headers=headers, media_type=_TYPES[Path(name).suffix])
