"""Refusing requests that another site's page made the browser send."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guard:
    """Middleware that checks each request's host and origin, and adds security headers."""

    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        self._app = app
        self._names = {"localhost", *map(str.lower, names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        fault = None if scope["type"] == "lifespan" else self._fault(Headers(scope=scope))
        if fault is None:
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": WS_1008_POLICY_VIOLATION})
        else:
            await PlainTextResponse(fault, 403)(scope, receive, send)

    def _fault(self, headers: Headers) -> str | None:
        """Say why a request is refused, if it is."""
        host = headers.get("host", "").lower()
        origin = headers.get("origin")
        if not self._is_ours(host):
            return "Unknown host name. Start deckkit serve with --allow-host to use it."
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return "Requests from other sites are refused."
        return None

    def _is_ours(self, host: str) -> bool:
        """Whether a host is one of our names, or a bare address: DNS rebinding needs a name."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False
