"""The server: the routes of /v1, the web app, and the work that runs beside them."""

import asyncio
import socket
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import uvicorn
from fastapi import FastAPI, WebSocket

from voice_api import devices, files, health, preferences, rest, web_app
from voice_api.backend import Backend
from voice_api.duties import on_duty
from voice_api.session import serve_voice

# A frame over uvicorn's limit ends the connection, so it leaves room to refuse a file politely.
_FRAME_HEADROOM_BYTES = 50_000_000


def create_app(backend: Backend) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with on_duty(backend):
            closing = asyncio.create_task(backend.access.close_revoked())
            yield
            closing.cancel()

    app = FastAPI(title="Saymail", lifespan=lifespan, openapi_url=None)
    app.state.backend = backend
    for module in (rest, health, devices, preferences, files, web_app):
        app.include_router(module.router)

    @app.get("/v1/health")
    async def alive() -> dict[str, str]:
        return {"status": "ok"}

    @app.websocket("/v1/voice")
    async def voice(websocket: WebSocket) -> None:
        await serve_voice(websocket, backend)

    return app


def create_server(
    backend: Backend, certificate: Path | None = None, key: Path | None = None
) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            create_app(backend),
            log_level="warning",
            log_config=None,
            access_log=False,  # a query string can name a recipient
            ws_max_size=backend.audio_limits.size_bytes + _FRAME_HEADROOM_BYTES,
            ws_per_message_deflate=False,
            ssl_certfile=certificate,
            ssl_keyfile=key,
            timeout_graceful_shutdown=15,
        )
    )


@contextmanager
def serving_in_thread(backend: Backend) -> Iterator[str]:
    """Serves on a free loopback port, and gives its host:port."""
    server = create_server(backend)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
