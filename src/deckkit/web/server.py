"""Serving over HTTP: the socket, and the page with its files."""

import gc
import socket
import sys
from pathlib import Path

import uvicorn
import websockets  # noqa: F401  Without it, Uvicorn would start and then refuse every player.
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

# Uvicorn drops the connection past this; the app refuses far smaller messages, with a reason.
_LARGEST_FRAME = 2**16


def listen(host: str, port: int) -> socket.socket:
    """Open the socket ahead of the server, so that its port is known before it starts."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def tune_for_latency() -> None:
    """Shorten the pauses of a process that does nothing but serve."""
    # A step makes thousands of objects that die at once. Collecting among them moves them to the
    # oldest generation, and a full collection holds up every table.
    gc.freeze()
    gc.set_threshold(20_000)
    sys.setswitchinterval(0.001)  # The disk's thread need not wait for a whole step to end.


def server_for(app: Starlette) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws="websockets-sansio",
        ws_max_size=_LARGEST_FRAME,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


# Not the system's table of types: some Windows machines call a script text/plain, and a browser
# then refuses to run it.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


class PageFiles(StaticFiles):
    """Serves the ``static`` folder, with the same headers on every system."""

    def __init__(self) -> None:
        super().__init__(directory=Path(__file__).with_name("static"))

    async def page(self, request: Request) -> Response:
        return await self.get_response("index.html", request.scope)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if media_type := _MEDIA_TYPES.get(Path(path).suffix):
            response.headers["content-type"] = f"{media_type}; charset=utf-8"
        # A browser checks its copy each time, so it never mixes the scripts of two releases.
        response.headers["cache-control"] = "no-cache"
        return response
