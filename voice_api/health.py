"""The routes for those who run the server."""

import secrets

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import literal, select

from voice_api.access import caller
from voice_api.errors import ApiError
from voice_api.requests import Route, Serving, bearer_token

_PASSED_ON = {"x-forwarded-for", "forwarded", "x-real-ip"}

router = APIRouter(route_class=Route)


@router.get("/v1/ready")
def ready(backend: Serving) -> dict[str, str]:
    backend.database.rows(select(literal(1)))
    return {"status": "ready"}


@router.get("/metrics", response_class=Response)
def metrics(request: Request, backend: Serving) -> Response:
    if backend.metrics_token:
        given = bearer_token(request).encode()
        is_allowed = secrets.compare_digest(given, backend.metrics_token.encode())
    else:
        is_allowed = caller(request) in ("127.0.0.1", "::1") and not _PASSED_ON & set(
            request.headers
        )
    if not is_allowed:
        raise ApiError("unauthorized", "Metrics need SAYMAIL_METRICS_TOKEN, or a call on loopback.")
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
