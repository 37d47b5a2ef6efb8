"""Running the app on a socket."""

import socket

import uvicorn
import websockets  # noqa: F401  Without it, Uvicorn would start and then refuse every player.
from starlette.applications import Starlette

# Uvicorn drops the connection past this; the app refuses far smaller messages, with a reason.
_LARGEST_FRAME = 2**16


def listen(host: str, port: int) -> socket.socket:
    """Open the socket ahead of the server, so that its port is known before it starts."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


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
